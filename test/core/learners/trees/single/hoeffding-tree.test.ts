import jStat from 'jstat';
import { expect, test } from 'vitest';
import { numericSchema } from '../../../../../src/core/schema.js';
import { MemoryBatch } from '../../../../../src/core/task.js';
import { create, teach } from '../support.js';

const nominal = (name) => ({ name, kind: 'nominal', categories: ['a', 'b', 'c'] });

/** Teaches rows of a label and then the values, one by one. */
async function taught(features, rows, options = {}) {
  const stream = {
    schema: { features, classes: ['no', 'yes'] },
    features: Float32Array.from(rows.flatMap((row) => row.slice(1))),
    labels: Int16Array.from(rows, ([label]) => label),
  };
  const tree = create(stream, 'hoeffding-tree', options);
  const leaves = (await teach(tree, stream, 0, rows.length, 1)).map(({ rules }) => rules);
  return { leaves, chanceOfYes: (...row) => tree.predict(new MemoryBatch(0, 1, Float32Array.from(row)))[1] };
}

test('a clear winner splits the leaf at the end of the grace period, with a branch for each category', async () => {
  const rows = Array.from({ length: 200 }, (_, row) => [+(row % 3 === 1), row % 2, row % 3]);
  const { leaves, chanceOfYes } = await taught([nominal('noise'), nominal('cause')], rows);
  expect(leaves.slice(-2)).toEqual([1, 3]);
  expect([0, 1, 2].map((cause) => chanceOfYes(0, cause))).toEqual([0, 1, 0]);
});

test('two equal features wait until the bound is under the tie threshold', async () => {
  const rows = Array.from({ length: 3600 }, (_, row) => [row % 2, row % 2, row % 2]);
  const { leaves } = await taught([nominal('one'), nominal('twin')], rows);
  // ln(1e7) / (2 x 0.05^2) is 3,224, and attempts come every 200 labels.
  expect(leaves.findIndex((count) => count > 1) + 1).toBe(3400);
});

test('with rankAllClasses, a row that fits no class gets the posterior of its other features', async () => {
  const rows = [...[1, 2, 3].map((value) => [0, 7, value]), ...[2, 6].map((value) => [1, 7, value])];
  const chance = async (rankAllClasses) =>
    (await taught(numericSchema(2, []).features, rows, { leafPrediction: 'naive-bayes', rankAllClasses })).chanceOfYes;
  const no = 3 * jStat.normal.pdf(3, 2, 1);
  const yes = 2 * jStat.normal.pdf(3, 4, Math.sqrt(8));
  expect((await chance(true))(8, 3)).toBeCloseTo(yes / (no + yes), 4);
  expect((await chance(true))(7, 500)).toBe(1);
  expect((await chance(false))(8, 3)).toBe(0.5);
  expect((await chance(false))(7, 500)).toBe(0.5);
});
