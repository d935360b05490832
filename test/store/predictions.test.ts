import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PredictionLines } from '../../src/store/predictions/lines.js';
import { workspace } from '../support/cli.js';
import { csv, shopRows } from './support.js';

test('lines read back as the counts, names and float32 scores that were written', () => {
  const classes = ['plain', 'a, "b"\nc', 'é'.repeat(40_000)];
  const score = fc.float({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  const line = fc.tuple(fc.nat(), fc.integer({ min: -1, max: 2 }), score, score, score);
  const readsBack = (rows) => {
    const lines = new PredictionLines(['row', 'predicted'], classes);
    const pieces = [Buffer.from(lines.header)];
    for (const [count, label, ...scores] of rows) {
      const row = { start: count - 1, predicted: Int16Array.of(label), scores: Float32Array.from(scores), classes: 3 };
      lines.add(row, {}, 0, 1, (piece) => pieces.push(Buffer.from(piece)));
    }
    const [header, ...read] = parse(Buffer.concat([...pieces, lines.take()]));
    expect(header.slice(2)).toEqual(classes.map((name) => `score_${name}`));
    const values = ([count, name, ...scores]) => [+count, classes.indexOf(name), ...scores.map(Math.fround)];
    expect(read.map(values)).toEqual(rows);
  };
  fc.assert(fc.property(fc.array(line), readsBack), { seed: 1, numRuns: 20 });
});

test('--predictions has every source row once, and gives back the accuracy and the labels of the result', async () => {
  const { json, write, folder } = workspace();
  const source = shopRows(0, 3050).map((row, at) => (at % 7 === 0 ? { ...row, kind: '' } : row));
  write('shop.csv', csv(source));
  const settings = ['--shuffle', '--batch-size', 100, '--labels', 0.2, '--delay', 2];
  const [{ summary }] = (await json(['run', 'shop.csv', ...settings, '--predictions', 'p.csv'])).runs;
  const lines = parse(readFileSync(join(folder, 'p.csv')), { columns: true });
  expect(Object.keys(lines[0]).join()).toBe('row,batch,predicted,actual,revealed,score_big,score_sky,score_small');
  expect(lines.toSorted((a, b) => a.row - b.row).map(({ row, actual }) => [+row, actual])).toEqual(
    source.map(({ kind }, at) => [at + 1, kind]),
  );
  expect(lines.filter(({ predicted }) => predicted === '').map(({ batch }) => batch)).toEqual(
    ['1', '2', '3'].flatMap((batch) => Array(100).fill(batch)),
  );
  const tested = lines.filter(({ predicted, actual }) => predicted && actual);
  expect(tested.filter(({ predicted, actual }) => predicted === actual).length / tested.length).toBe(summary.accuracy);
  expect(lines.filter(({ revealed }) => revealed === '1')).toHaveLength(summary.labelsUsed);
});
