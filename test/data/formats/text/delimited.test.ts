import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lines, reader, refusal } from '../../../support/reading.js';

const ROWS = [
  [1.5, 1200, 'São Paulo', 'yes'],
  [-2.25, 35, 'Oslo', 'no'],
  [0.125, null, 'Oslo', 'yes'],
  [4, 7, 'São Paulo', 'no'],
];
const CLEAN = 'width,count,city,label\n1.5,1200,São Paulo,yes\n-2.25,35,Oslo,no\n0.125,,Oslo,yes\n4,7,São Paulo,no\n';
const eachField = (change, delimiter = ',') =>
  CLEAN.replace(/.+/g, (line) => line.split(',').map(change).join(delimiter));

test.each([
  ['nothing unusual', CLEAN],
  ['a byte-order mark and Windows line ends', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
  ['no last line end', CLEAN.trimEnd()],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['pipes', CLEAN.replaceAll(',', '|')],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replaceAll('.', ',')],
  ["Excel's separator hint", `sep=;\n${CLEAN.replaceAll(',', ';')}`],
  ['quotes around everything', eachField((field) => `"${field}"`)],
  ['blanks around fields', eachField((field) => ` ${field} `)],
  ['aligned columns', eachField((field) => (field.includes(' ') ? `"${field}"` : field || 'NA').padStart(13), ' ')],
  ['spaces, and quotes around everything', eachField((field) => `"${field}"`, ' ')],
  ['a delimiter after each row', CLEAN.replaceAll('\n', ',\n')],
  ['a title and empty rows', `Sales 2024,,,\n,,,\n${CLEAN.replace('-2.25', '\n,,,\n-2.25')}\n\n`],
  ['comments', `# made by hand\n${CLEAN}# the end\n`],
  ['a Markdown fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ['a row of units', CLEAN.replace('label\n', 'label\ncm,pieces,,\n')],
  ['the header again', CLEAN.replace('0.125', 'width,count,city,label\n0.125')],
  ['grouped thousands and a true minus', CLEAN.replace('1200', '"1,200"').replace('-', '\u2212')],
  ['decomposed letters', CLEAN.normalize('NFD')],
])('a file with %s gives the clean table', async (_, text) => {
  const { rows, names } = await reader().read(text);
  expect([names, rows()]).toEqual([['width', 'count', 'city'], ROWS]);
});

test.each([
  ['latin1', 'windows-1252', /line 2: the text is not UTF-8.*--encoding/],
  ['utf16le', 'utf-16', /line 1: .*--encoding utf-16/],
])('%s text is refused until --encoding names it', async (written, encoding, message) => {
  const { read, rows } = reader();
  expect(await refusal(read(Buffer.from(CLEAN, written)))).toMatch(message);
  expect(await rows(Buffer.from(CLEAN, written), { encoding })).toEqual(ROWS);
});

test.each([
  ['an empty file', '', /is empty/],
  ['a short row', '1,2,a\n3,4,b\n5,a\n6,7,b\n', /line 3: the row has 2 fields where 3/],
  ['a long row', '1,2,a\n3,4,b\n5,6,7,a\n', /line 3: the row has 4 fields where 3/],
  ['a short first row', '1,a\n3,4,b\n5,6,a\n7,8,b\n', /line 1: the row has 2 fields/],
  ['a quote that is never closed', 'x,y\n1,a\n2,"b\n3,a\n', /line 3: a quote opens here/],
  ['one column', 'a\nb\na\n', /no feature.*--delimiter/],
  ['an ambiguous number', 'x\ty\n1,234\ta\n5\tb\n', /line 2, column "x": it is unclear whether "1,234"/],
  ['a NUL byte', 'x,y\n1,a\n2,\0\n', /line 3: there is a NUL byte/],
  ['JSON', '[{"x": 1, "y": "a"}]', /is JSON/],
])('%s is refused with its cause', async (_, text, message) => {
  expect(await refusal(reader().read(text))).toMatch(message);
});

test('a missing file, a folder and a URL are each named as such', async () => {
  const { open, folder } = reader();
  expect(await refusal(open(join(folder, 'none.csv')))).toMatch(/none.csv: no such file.*higgs/);
  expect(await refusal(open(folder))).toMatch(/is a folder/);
  expect(await refusal(open('http://127.0.0.1/rows.csv'))).toMatch(/is a URL/);
});

test('--header and --no-header overrule the guess', async () => {
  const { read } = reader();
  expect((await read('10,20,30\n1,2,0\n3,4,1\n', { header: true })).names).toEqual(['10', '20']);
  expect((await read('red,small,a\nblue,big,b\nblue,big,b\n', { header: false })).record.rows).toBe(3);
});

test('a row of totals gets a notice, however long the file is', async () => {
  const { read } = reader();
  for (const rows of [30, 30_000]) {
    const text = `shop,sales,label\n${lines(rows, (row) => `s${row % 4},${(row * 7) % 50},${row % 2}`)}Total,999,\n`;
    expect((await read(text)).notices).toMatch(new RegExp(`row of totals.*--limit ${rows} `));
  }
});

test('a file that is cut off within its last label gets a notice', async () => {
  const text = lines(50, (row) => `${row % 7},${row % 2 ? 'normal' : 'attack'}`);
  expect((await reader().read(text.slice(0, -4))).notices).toMatch(/last row .* has the label "nor".*cut off/);
});

test('input past a limit is refused', async () => {
  const { read } = reader();
  expect(await refusal(read(lines(3, () => `${'1,'.repeat(100_000)}a`)))).toMatch(
    /100,001 columns. The limit is 100,000/,
  );
  expect(await refusal(read(`${lines(3000, (row) => `1,${row % 2}`)}${'7'.repeat(17 * 2 ** 20)},1\n`))).toMatch(
    /line 3001: .*limit of 16 MB/,
  );
  expect(await refusal(read(lines(9000, (row) => `1,c${row % 1001}`)))).toMatch(/over 1,000 distinct values.*--target/);
  expect(await refusal(read('1 1:1 2000000000:1\n0 2:1\n'))).toMatch(/line 1: .*limit of 16,777,216/);
});

test.each([
  ['the first line', '', 1],
  ['the first row below a header', 'x,y\n', 2],
])('%s is named when it is over the limit', async (_, before, line) => {
  const text = `${before}${'7'.repeat(17 * 2 ** 20)},1\n2,0\n`;
  expect(await refusal(reader().read(text))).toMatch(new RegExp(`line ${line}: .*limit of 16 MB`));
});

test('thousands of comment lines above the header change nothing', async () => {
  expect(await reader().rows(lines(3000, (row) => `# note ${row}, of many`) + CLEAN.replaceAll(',', '\t'))).toEqual(
    ROWS,
  );
});

test.each([' ', '\t', ','])("R's row names are left out between %j", async (delimiter) => {
  const text = '"a" "b" "y"\n"Fiat" 9 2 "q"\n"Volvo" 4 2 "p"\n"Lotus" 5 0 "q"\n'.replaceAll(' ', delimiter);
  const { names, rows } = await reader().read(text);
  expect([names, rows()[0]]).toEqual([
    ['a', 'b'],
    [9, 2, 'q'],
  ]);
});

const measurements = lines(60, (row) => `${(row * 7) % 10},${(row * 3) % 11},${(row * 5) % 13},${row % 2}`);

test.each(['2019,2020,2021,result', '1,2,3,y', '400,500,600,700', '5,1,7,Class', '5%,50%,95%,kind'])(
  '%s heads columns of numbers',
  async (row) => {
    expect((await reader().read(`${row}\n${measurements}`)).record).toMatchObject({ header: true, rows: 60 });
  },
);

test('a first row of ordinary numbers with a rare class stays a row, with a notice', async () => {
  const { record, notices } = await reader().read(`5,1,7,2\n${measurements}`);
  expect([record.rows, notices]).toEqual([61, expect.stringMatching(/Only the first row .* add --header/)]);
});

test('blanks within the fields of a tab-separated file do not split them', async () => {
  const read = await reader().read(
    `car model\tx\ty\n${lines(20, (row) => `series ${row % 3}\t${row % 7}\t${row % 2}`)}`,
  );
  expect([read.names, read.rows()[4]]).toEqual([
    ['car model', 'x'],
    ['series 1', 4, '0'],
  ]);
});

test.each([
  ['2019,2020,grade', (row) => `${(row * 997) % 5000},${(row * 613) % 5000},${'pq'[row % 2]}`],
  ['0,1,2,3', (row) => `${row % 5}.5,${row % 3}.25,${row % 7}.5,${row % 4}`],
])('the first row %s is a header', async (header, line) => {
  const { record, names } = await reader().read(`${header}\n${lines(40, line)}`);
  expect([record.rows, [...names, record.target].join()]).toEqual([40, header]);
});

test('a column of percentages may start empty', async () => {
  const rows = await reader().rows(
    `x,share,y\n${lines(2520, (row) => `${row % 3},${row < 2500 ? '' : `${row - 2500}%`},${row % 2}`)}`,
  );
  expect(rows.slice(2499).map((row) => row[1])).toEqual([null, ...Array(20).keys()]);
});

test('a second unit is an error at its own line', async () => {
  const text = `mass,y\n${lines(60, (row) => `${row + 1}${row === 40 ? 'g' : 'kg'},${row % 2}`)}`;
  expect(await refusal(reader().read(text))).toMatch(/line 42, column "mass": "41g" is not a number with .*"kg"/);
});

test('a decimal comma may first come late, unless it could stand between thousands', async () => {
  const start = `x;y\n${lines(2500, (row) => `${row % 3};${row % 2}`)}`;
  expect((await reader().rows(`${start}0,25;1\n`)).at(-1)).toEqual([0.25, '1']);
  expect(await refusal(reader().read(`${start}1,250;1\n`))).toMatch(/line 2502.*unclear whether "1,250"/);
  const withPoints = `x;y\n${lines(2500, (row) => `${row % 3}.5;${row % 2}`)}0,25;1\n`;
  expect(await refusal(reader().read(withPoints))).toMatch(/line 2502.*has a decimal comma, but the first rows do not/);
});
