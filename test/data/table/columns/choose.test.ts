import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { lines, reader, refusal } from '../../../support/reading.js';

const noise = (row) => (row * 37) % 101;

test('ids and time stamps are left out with a notice, unless --nominal keeps them', async () => {
  const { read } = reader();
  const text = `id,when,x,y\n${lines(40, (row) => `u${row},2024-01-${10 + (row % 9)} 10:00,${noise(row)},${row % 2}`)}`;
  const { names, notices } = await read(text);
  expect(names).toEqual(['x']);
  expect(notices).toMatch(/Left out "when": dates.*\nLeft out "id": nearly every row has a value of its own/);
  expect((await read(text, { nominal: ['When'] })).names).toEqual(['when', 'x']);
});

test('a column that only rises is kept with a notice, and large numbers keep their differences', async () => {
  const { rows, notices } = await reader().read(
    `day,x,y\n${lines(20, (row) => `${20_240_101 + row},${noise(row)},${row % 2}`)}`,
  );
  expect(notices).toMatch(/^"day" only ever rises.*--ignore day, .*--time/);
  expect(rows().map(([day]) => day - 20_240_101)).toEqual([...new Array(20).keys()]);
});

test.each([3, 1500, 50_000])('a stray word in row %i of a numeric column is an error', async (stray) => {
  const text = `price,y\n${lines(stray + 30, (row) => `${row === stray ? 'n.a' : noise(row)},${row % 2}`)}`;
  const message = `line ${stray + 2}, column "price": "n.a" is not a number. Try this: --missing n.a, or --nominal price`;
  expect(await refusal(reader().read(text))).toContain(message);
});

test('a continuous label column is an error that names --target', async () => {
  const { read } = reader();
  const text = lines(200, (row) => `${row % 2},${noise(row) / 7}`);
  expect(await refusal(read(text))).toMatch(/looks continuous.*--target first/);
  expect((await read(text, { target: 'first' })).record.classes).toEqual(['0', '1']);
});

test('--missing and --unlabelled match numbers however they are spelled', async () => {
  const rows = await reader().rows('-999.0,a\n1,-1.0\n2,b\n-9.99e2,a\n', { missing: ['-999'], unlabelled: ['-1'] });
  expect(rows).toEqual([
    [null, 'a'],
    [1, null],
    [2, 'b'],
    [null, 'a'],
  ]);
});

test('--negative sets one label against the rest, and lists the labels if it is none', async () => {
  const { rows, read } = reader();
  const text = '1,ok\n2,worm\n3,scan\n4,ok\n';
  expect((await rows(text, { negative: 'ok' })).map(([, label]) => label)).toEqual(['ok', 'not ok', 'not ok', 'ok']);
  expect(await refusal(read(text, { negative: 'fine' }))).toMatch(/no such label.*"ok", "worm", "scan"/);
});

test('values that differ only in letter case are kept apart with a notice', async () => {
  const { record, notices } = await reader().read('1,yes\n2,no\n3,Yes\n1,no\n');
  expect([record.classes.length, notices]).toEqual([3, expect.stringMatching(/only in spelling: "yes", "Yes"/)]);
});

test('infinite and huge values are stored as finite or missing, with a notice', async () => {
  const { rows, notices } = await reader().read('1,a\n-inf,b\n1e300,a\n2,b\n');
  expect(rows().map(([value]) => value)).toEqual([1, null, 3.4028234663852886e38, 2]);
  expect(notices).toMatch(/Infinite values.*\nValues .* beyond 3.4e38/);
});

test("the flags for columns apply to a generator's rows too", async () => {
  const { open } = reader();
  const whole = await open('sea', { limit: 50 });
  const fewer = await open('sea', { limit: 50, ignore: ['1'] });
  expect(fewer.rows()).toEqual(whole.rows().map((row) => row.slice(1)));
});

const withFirst = (name, value, options = {}, rows = 150) =>
  reader().read(`${name},x,y\n${lines(rows, (row) => `${value(row)},${noise(row)},${row % 2}`)}`, options);

test.each([
  ['n', (row) => row + 1],
  ['n', (row) => 5000 - row],
  ['n', (row) => 60 * row],
  ['n', (row) => row + Math.floor(row / 3)],
  ['id', (row) => (row * 37) % 150],
  ['', (row) => row % 75],
])('a column %j of %s is left out, and --numeric keeps it', async (name, value) => {
  const { names, notices } = await withFirst(name, value);
  expect([names, notices]).toEqual([['x'], expect.stringMatching(/a count or id of the rows.*--numeric/)]);
  for (const text of ['1', 'all']) expect((await withFirst(name, value, { numeric: [text] })).names).toHaveLength(2);
});

test.each([
  ['hour', (row) => row % 24],
  ['size', (row) => (row * 37) % 150],
  ['mileage', (row) => row * row],
  ['day', (row) => Math.floor(row / 2)],
  ['shop_id', (row) => row % 100],
])('a column %s of %s stays a feature', async (name, value) => {
  expect((await withFirst(name, value)).names).toEqual([name, 'x']);
});

const ofKinds = (header, kinds) => {
  const cell = {
    w: (row) => 'pq'[row % 2],
    b: (row) => row % 2,
    n: (row) => noise(row) % 16,
    f: (row) => noise(row) / 7,
  };
  return `${header}\n${lines(60, (row) => [...kinds].map((kind, at) => cell[kind](row + at)).join())}`;
};

test.each([
  ['Label,amount,country', 'bfw', 'Label'],
  ['class,amount,country', 'wfw', 'class'],
  ['label,target,country', 'bww', 'label'],
  ['class,amount,label', 'wfb', 'label'],
  ['class,amount,y', 'wfb', 'y'],
  ['x,y,z,activity', 'nnnw', 'activity'],
  ['target,amount,state', 'ffw', 'state'],
  ['colour,size,sold', 'wnb', 'sold'],
])('of the columns %s (%s) the label is %s', async (header, kinds, target) => {
  expect((await reader().read(ofKinds(header, kinds))).record.target).toBe(target);
});

test.each([
  ['label,amount,class', 'bfw', ['label', 'class']],
  ['outcome,class,country', 'wwn', ['outcome', 'class']],
  ['letter,width,height', 'wnn', ['letter', 'height']],
])(
  'among the columns %s (%s) the label is doubtful, and each candidate can be named',
  async (header, kinds, targets) => {
    const text = ofKinds(header, kinds);
    expect(await refusal(reader().read(text))).toContain(`--target ${targets[0]}, or --target ${targets[1]}`);
    for (const target of targets) expect((await reader().read(text, { target })).record.target).toBe(target);
  },
);

test('a last key that few rows have is doubtful only beside another that could hold classes', async () => {
  const text = (second) =>
    lines(60, (row) => JSON.stringify({ x: noise(row), kind: second(row), note: row % 5 ? undefined : 'ab'[row % 2] }));
  expect(await refusal(reader().read(text((row) => 'pq'[row % 2])))).toMatch(/--target kind, or --target note/);
  expect((await reader().read(text((row) => noise(row) / 3))).record.target).toBe('note');
});

test.each(['#'.repeat(300), "it's", '-x', 'a\u001bb', '$HOME `x`'])(
  'advice about the text %j works in a shell',
  async (stray) => {
    const text = `y,price\n${lines(40, (row) => `${row % 2},${row === 30 ? stray : noise(row)}`)}`;
    const [, advice] = /Try this: (.*), or --nominal/.exec(await refusal(reader().read(text)));
    const words = execFileSync('bash', ['-c', `printf '%s\\n' ${advice}`], { encoding: 'utf8' });
    expect(words.replace(/^--missing[=\n]/, '')).toBe(`${stray}\n`);
  },
);
