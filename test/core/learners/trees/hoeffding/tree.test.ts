import jStat from 'jstat';
import { expect, test } from 'vitest';
import { newModel, predictRows } from '../../../../../src/core/learners/trees/hoeffding/model.js';
import { cellLayoutOf } from '../../../../../src/core/learners/trees/hoeffding/observations.js';
import { normalBelow } from '../../../../../src/core/learners/trees/hoeffding/splits.js';
import { HoeffdingTree, leafBytes } from '../../../../../src/core/learners/trees/hoeffding/tree.js';
import { TREE_OPTIONS } from '../../../../../src/core/learners/trees/options.js';
import { evaluateInMemory } from '../../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../../src/core/schema.js';
import { resolveOptions } from '../../../../../src/core/settings/options.js';
import { generated, learnerFor } from '../../../../support/generated.js';

const nominal = (name) => ({ name, kind: 'nominal', categories: ['a', 'b', 'c'] });

function treeFor(features, options = {}) {
  const layout = cellLayoutOf({ features, classes: ['no', 'yes'] });
  const tree = new HoeffdingTree(newModel(layout), resolveOptions('hoeffding-tree', TREE_OPTIONS, options));
  const chanceOfYes = (...row) =>
    predictRows(tree.model, options.leafPrediction ?? 'adaptive', Float32Array.from(row), 1)[1];
  return { tree, chanceOfYes, learn: (label, ...row) => tree.learn(Float32Array.from(row), 0, label) };
}

test("the normal distribution function agrees with jStat's", () => {
  for (let z = -6; z <= 6; z += 0.25) expect(normalBelow(z)).toBeCloseTo(jStat.normal.cdf(z, 0, 1), 6);
});

test('a leaf gives the hand-worked naive Bayes posterior, and skips a missing value', () => {
  const features = [...numericSchema(1, []).features, nominal('kind')];
  const { learn, chanceOfYes } = treeFor(features, { leafPrediction: 'naive-bayes' });
  for (const value of [1, 2, 3]) learn(0, value, 0);
  learn(1, 2, 0);
  learn(1, 6, 1);
  const no = 3 * jStat.normal.pdf(3, 2, 1) * (1 / 6);
  const yes = 2 * jStat.normal.pdf(3, 4, Math.sqrt(8)) * (2 / 5);
  expect(chanceOfYes(3, 1)).toBeCloseTo(yes / (no + yes), 6);
  expect(chanceOfYes(Number.NaN, 1)).toBeCloseTo(0.8 / (0.5 + 0.8), 6);
});

test('a clear winner splits the leaf at the end of the grace period, with a branch for each category', () => {
  const { tree, learn, chanceOfYes } = treeFor([nominal('noise'), nominal('cause')]);
  for (let row = 0; row < 200; row++) {
    expect(tree.leaves).toBe(1);
    learn(+(row % 3 === 1), row % 2, row % 3);
  }
  expect(tree.leaves).toBe(3);
  expect([0, 1, 2].map((cause) => chanceOfYes(0, cause))).toEqual([0, 1, 0]);
});

test('two equal features wait until the bound is under the tie threshold', () => {
  const { tree, learn } = treeFor([nominal('one'), nominal('twin')]);
  let rows = 0;
  for (; tree.leaves === 1 && rows < 10_000; rows++) learn(rows % 2, rows % 2, rows % 2);
  // ln(1e7) / (2 x 0.05^2) is 3,224, and attempts come every 200 labels.
  expect(rows).toBe(3400);
});

test('the tree stops growing at its memory limit', async () => {
  const stream = generated('agrawal:rows=50000,drift=none,concept=7');
  const leavesWith = async (options) =>
    (await evaluateInMemory(stream, await learnerFor(stream, 'hoeffding-tree', options))).batches.at(-1).rules;
  expect(await leavesWith({})).toBeGreaterThan(10);
  expect(await leavesWith({ megabytes: (5.5 * leafBytes(cellLayoutOf(stream.schema))) / 2 ** 20 })).toBe(5);
});
