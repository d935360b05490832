import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { describeWith, shared } from '../support/available.js';
import { reader, refusal } from '../support/reading.js';

const FILES = [
  ['HIGGS.sample.csv.gz', 'first', 83_356, 28, 2],
  ['SUSY.head1000.csv.gz', 'first', 1000, 18, 2],
  ['kddcup.data_10_percent.gz', 'last', 494_021, 41, 23],
  ['poker-hand-training-true.data.gz', 'last', 25_010, 10, 10],
  ['poker-hand-testing.head.data.gz', 'last', 99_999, 10, 10],
  ['adult.data.gz', 'last', 32_561, 14, 2],
  ['adult.test.gz', 'last', 16_281, 14, 2],
  ['adult.parquet', 'last', 48_842, 14, 2],
  ['magic04.data.gz', 'last', 19_020, 10, 2],
  ['covtype.head20k.data.gz', 'last', 20_000, 54, 7],
  ['shuttle.trn.gz', 'last', 43_500, 9, 7],
  ['shuttle.tst.gz', 'last', 14_500, 9, 7],
  ['letter-recognition.data.gz', 'first', 20_000, 16, 26],
  ['elec.csv.gz', 'last', 45_312, 6, 2],
  ['electNormNew.arff.gz', 'last', 45_312, 8, 2],
  ['sea_big.csv.gz', 'last', 100_000, 3, 2],
  ['spam.libsvm.gz', 'first', 9324, 1, 2],
];

describeWith(shared('data'), 'real files', () => {
  test.each(FILES)('%s loads with all its rows', async (file, target, rows, features, classes) => {
    const { record } = await reader().open(shared('data', file), { target, shuffle: false });
    expect([record.rows, record.labelledRows, record.features, record.classes.length]).toEqual([
      rows,
      rows,
      features,
      classes,
    ]);
  });

  test.each([
    ['SUSY.head1000.csv.gz', 'first', ','],
    ['adult.data.gz', 'last', ','],
    ['magic04.data.gz', 'last', ','],
    ['shuttle.tst.gz', 'last', ' '],
  ])('every value of %s is the one that csv-parse reads', async (file, target, delimiter) => {
    const path = shared('data', file);
    const expected = parse(gunzipSync(readFileSync(path)), {
      delimiter,
      trim: delimiter === ',',
      skip_empty_lines: true,
    });
    const cellOf = (text) => (text === '?' ? null : Number.isNaN(Number(text)) ? text : Math.fround(Number(text)));
    const rows = expected.map((cells) => {
      const label = target === 'first' ? cells.shift() : cells.pop();
      return [...cells.map(cellOf), String(cellOf(label))];
    });
    expect(
      JSON.stringify((await reader().open(path, { target, shuffle: false })).rows()) === JSON.stringify(rows),
    ).toBe(true);
  });

  test('the Parquet copy of Adult has the features of the text files', async () => {
    const { open } = reader();
    const features = async (file) => (await open(shared('data', file))).rows().map((row) => row.slice(0, -1).join());
    const text = [...(await features('adult.test.gz')), ...(await features('adult.data.gz'))];
    expect((await features('adult.parquet')).filter((row, at) => row !== text[at])).toEqual([]);
  });

  test('files that are sorted or come in runs are named, and mixed ones are not', async () => {
    const { open } = reader();
    expect(await refusal(open(shared('data', 'magic04.data.gz')))).toMatch(/sorted by class.*--shuffle/);
    expect((await open(shared('data', 'magic04.data.gz'), { shuffle: true })).notices).toBe('');
    expect((await open(shared('data', 'adult.data.gz'))).notices).toBe('');
  });
});
