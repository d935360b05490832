import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { SILENT } from '../../../src/core/support/feedback.js';
import { fileBytes } from '../../../src/data/formats/bytes/bytes.js';
import { streamFiles } from '../../../src/data/formats/files.js';
import { readFiles, readSeveral } from '../../../src/data/formats/read-files.js';
import { describeWith, PYTHON, shared } from '../../support/available.js';
import { ZIP, zipped } from '../../support/mirror.js';
import { lines, READING_ENGINE, reader, refusal, rowsOf } from '../../support/reading.js';

const CONTEXT = { engine: READING_ENGINE, feedback: SILENT };

function folderOf(files) {
  const folder = join(reader().folder, 'days [1]');
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  return folder;
}

const rowsIn = async (text, options = {}) => rowsOf((await readSeveral(text, options, CONTEXT)).table);

test('daily files are read in the order of their names, and matched by the names of their columns', async () => {
  const folder = folderOf({
    'day-0.csv': 'a,y\n',
    'day-1.csv': 'a,y\n1,p\n2,q\n',
    'day-2.csv.gz': gzipSync('y;a\nq;3,5\n'),
    'day-3.csv': '',
    'day-10.csv': 'a,y,risk\n4,p,7\n',
    'README.md': 'Notes',
    '.hidden': 'x',
  });
  const rows = [
    [1, null, 'p'],
    [2, null, 'q'],
    [3.5, null, 'q'],
    [4, 7, 'p'],
  ];
  expect(await rowsIn(folder)).toEqual(rows);
  expect(await rowsIn(`${folder}/*.csv`)).toEqual(rows.toSpliced(2, 1));
  expect(streamFiles(`${folder}/day-1*`)).toEqual([join(folder, 'day-1.csv'), join(folder, 'day-10.csv')]);
  expect(await refusal(rowsIn(`${folder}/*.tsv`))).toMatch(/No file matches/);
});

test('the parts of a file that was split lose no row', async () => {
  const folder = folderOf({
    aa: 'colour,size,y\nred,big,p\nred,big,q\n',
    ab: 'green,small,r\n',
    ac: 'colour,size,y\nred,big,p\n',
  });
  expect((await rowsIn(folder)).map(([colour]) => colour)).toEqual(['red', 'red', 'green', 'red']);
});

test.each([
  ['with other values', (text) => text.replaceAll('1', '2')],
  ['shorter', (text) => text.slice(0, 1000)],
])('a file that is written again %s while it is read is an error', async (_, change) => {
  const text = lines(40_000, (row) => `${row % 7},1,${'pq'[row % 2]}`);
  const path = reader().write(text);
  const progress = () => ({ update: () => writeFileSync(path, change(text)), finish() {} });
  expect(
    await refusal(readFiles([() => fileBytes('rows.csv', path)], {}, { ...CONTEXT, feedback: { progress } })),
  ).toMatch(/rows.csv changed while it was being read/);
});

describeWith(ZIP, 'a zip archive whose name does not say so', () => {
  test('is read by following the advice, also within another', async () => {
    const { open, write } = reader();
    const inner = zipped({ 'a.csv': '1,a\n2,b\n', 'b.csv': '5,a\n' });
    for (const path of [write(inner, 'data#1'), write(zipped({ inner, other: inner }), 'outer.bin')]) {
      let source = path;
      for (let layer = path.endsWith('.bin') ? 2 : 1; layer > 0; layer--) {
        [, source] = /as in '(.*)'$/.exec(await refusal(open(source)));
      }
      expect([(await open(source)).record.rows, streamFiles(source)]).toEqual([2, [path]]);
    }
  });
});

describeWith(PYTHON, 'arrays of NumPy and MATLAB', () => {
  test('are read by following the advice', async () => {
    const { open, folder, rows } = reader();
    const program = `import numpy, scipy.io
X, y = numpy.array([[1.5, 2], [3, 4], [5, 6]]), numpy.array([0, 1, 0])
numpy.save('a b.npy', numpy.column_stack([X, y]))
numpy.savez('a b.npz', y=y, X=X)
scipy.io.savemat('a b.mat', {'y': y, 'X': X})`;
    execFileSync(PYTHON, ['-c', program], { cwd: folder });
    for (const [ending, format] of Object.entries({ npy: 'NumPy', npz: 'NumPy', mat: 'MATLAB' })) {
      const message = await refusal(open(join(folder, `a b.${ending}`)));
      expect(message).toMatch(new RegExp(`${format}'s .${ending} format.*Python packages? numpy`));
      const [, command] = /python3 (.*) \| wescatter run -$/.exec(message);
      const text = execFileSync('sh', ['-c', `"$0" ${command}`, PYTHON]);
      expect(await rows(text)).toEqual([
        [1.5, 2, '0'],
        [3, 4, '1'],
        [5, 6, '0'],
      ]);
    }
  });
});

describeWith(shared('inputs'), 'the small files that people have', () => {
  const open = (name, options = {}) => reader().open(shared('inputs', name), options);

  test('cells of hashes are an error with their line, until they are declared missing', async () => {
    expect(await refusal(open('hash-cells.csv'))).toMatch(/line 7, column "amount".*--missing '########'/);
    const rows = (await open('hash-cells.csv', { missing: ['########'] })).rows();
    expect([rows.length, rows.filter(([amount]) => amount === null).length]).toEqual([200, 10]);
  });

  test('stray quotes between tabs are text', async () => {
    const rows = (await open('stray-quotes.tsv', { target: 'first', nominal: ['2'] })).rows();
    const written = readFileSync(shared('inputs', 'stray-quotes.tsv'), 'utf8').trimEnd().split('\n');
    expect(rows.map(([text, label]) => `${label}\t${text}`)).toEqual(written);
  });

  test('the SMS spam file has all its messages', async () => {
    const { record } = await reader().open(shared('data', 'sms-spam.tsv.gz'), { target: 'first', nominal: ['2'] });
    expect([record.rows, record.classes]).toEqual([5574, ['ham', 'spam']]);
  });

  test('a column that is added half way is missing at first', async () => {
    const { names, rows } = await open('added-column.csv');
    expect([names, rows().map(([, risk]) => risk === null)]).toEqual([
      ['a', 'risk'],
      Array.from({ length: 200 }, (_, row) => row < 100),
    ]);
  });

  test.each([{ target: 'outcome' }, {}])('label lines are the labels of their rows with %j', async (flags) => {
    const { record } = await open('label-lines.jsonl', { id: 'order', ...flags });
    expect(record).toMatchObject({ rows: 200, labelledRows: 195, features: 1, classes: ['fraud', 'paid'] });
  });

  test("Vowpal Wabbit's text has named features", async () => {
    const { record, names } = await open('named-features.vw');
    expect([record.rows, record.classes, names]).toEqual([200, ['-1', '1'], ['amount', 'items']]);
  });

  test("NumPy's archive is named as such", async () => {
    expect(await refusal(open('arrays.npz'))).toMatch(/NumPy's .npz format, with the arrays "X", "y".*Python package/);
  });
});
