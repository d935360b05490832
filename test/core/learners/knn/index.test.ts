import { expect, test } from 'vitest';
import { numericSchema } from '../../../../src/core/schema.js';
import { indices } from '../../../../src/core/support/arrays.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { describeWith, shared } from '../../../support/available.js';
import { workspace } from '../../../support/cli.js';
import { learnerFor } from '../../../support/generated.js';

const batchOf = (rows) => new MemoryBatch(0, rows.length, Float32Array.from(rows.flat()));

function trained(options, ...batches) {
  const learner = learnerFor({ schema: numericSchema(2, ['a', 'b']) }, 'knn', options);
  for (const rows of batches) {
    const draw = () => ({ rows: indices(rows.length), labels: Uint16Array.from(rows, (row) => row[2]) });
    learner.learn(batchOf(rows.map((row) => row.slice(0, 2))), { draw });
  }
  return (...query) => [...learner.predict(batchOf([query]))];
}

test('features count by their range, not by their unit', () => {
  // Scaled, the query (0.4, 1) is 1.16 from the first row and 0.36 from the second.
  expect(
    trained({ k: 1 }, [
      [0, 0, 0],
      [1000, 1, 1],
    ])(400, 1),
  ).toEqual([0, 1]);
});

test('rows that tie with the last neighbour vote too', () => {
  expect(
    trained({ k: 1 }, [
      [0, 0, 0],
      [2, 0, 1],
      [2, 0, 1],
      [2, 0, 1],
      [8, 0, 0],
    ])(1, 0),
  ).toEqual([0.25, 0.75]);
});

test('the oldest rows leave the window, within a batch and between batches', () => {
  const [old, newer] = [
    [0, 0, 0],
    [9, 9, 1],
  ];
  expect(trained({ k: 1, window: 2 }, [old, newer, newer])(0, 0)).toEqual([0, 1]);
  expect(trained({ k: 1, window: 2 }, [old], [newer], [newer])(0, 0)).toEqual([0, 1]);
  expect(trained({ k: 1, window: 2 }, [newer], [old], [newer])(0, 0)).toEqual([1, 0]);
});

describeWith(shared('data'), 'on real data', () => {
  test.each([
    ['elec.csv.gz', 72.07],
    ['adult.data.gz', 81.22],
  ])("its accuracy on %s is within 0.3 points of MOA's %f", async (file, moa) => {
    const flags = ['--learner', 'knn', '--batch-size', 500, '--labels', 0.1];
    const { runs } = await workspace().json(['run', shared('data', file), ...flags]);
    expect(Math.abs(100 * runs[0].summary.accuracy - moa)).toBeLessThan(0.3);
  });
});
