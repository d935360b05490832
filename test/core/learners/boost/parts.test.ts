import fc from 'fast-check';
import { expect, test } from 'vitest';
import { updateRunningScaling } from '../../../../src/core/features/running.js';
import { planColumns, quantileEdges } from '../../../../src/core/learners/boost/forests/columns.js';
import { RowStore } from '../../../../src/core/learners/boost/forests/store.js';
import { newLogistic, predictLogistic, trainLogistic } from '../../../../src/core/learners/boost/logistic.js';
import { reweigh } from '../../../../src/core/learners/boost/weights/exponential.js';
import {
  addOutcome,
  balancedWeights,
  labelWorth,
  newErrorRuns,
} from '../../../../src/core/learners/boost/weights/label-weights.js';
import { countLabels, newMixing, updateMixing } from '../../../../src/core/learners/boost/weights/mixing.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { Random } from '../../../../src/core/support/random.js';
import { generated } from '../../../support/generated.js';

test('few distinct values get a bin each, however rare they are', () => {
  expect(quantileEdges(Float32Array.of(0, 0, 0, 0, 0, 0, 1, 5), 4)).toEqual([0.5, 3]);
});

test('a column that is mostly 0 keeps its bins for the other values', () => {
  const sorted = Float32Array.from({ length: 1000 }, (_, at) => Math.max(0, at - 899));
  expect(quantileEdges(sorted, 20).length).toBeGreaterThan(10);
});

test('a constant column is dropped unless it has gaps', () => {
  const columns = planColumns(numericSchema(2, []), Float32Array.of(7, 7, 7, Number.NaN), 8);
  expect(columns.map(({ feature }) => feature)).toEqual([1]);
});

test('the store holds exactly the latest rows', () => {
  const property = fc.property(fc.integer({ min: 1, max: 30 }), fc.array(fc.nat(50)), (capacity, counts) => {
    const store = new RowStore(2, capacity);
    const all = [];
    for (const count of counts) {
      const labels = Array.from({ length: count }, (_, at) => all.length + at);
      all.push(...labels);
      store.add({ features: Float32Array.from(labels.flatMap((row) => [row, row])), labels: Uint16Array.from(labels) });
      expect([...store.latest().labels]).toEqual(all.slice(-capacity));
      expect([...store.latest().features]).toEqual(all.slice(-capacity).flatMap((row) => [row, row]));
    }
  });
  fc.assert(property, { seed: 1 });
});

test('one label moves the weights by the hand-worked factor', () => {
  const members = [{ weight: 0.5 }, { weight: 0.5 }];
  reweigh(members, [Float32Array.of(1, 0), Float32Array.of(0.5, 0.5)], Uint16Array.of(0), { errorRate: 0.3 });
  // The Brier losses are 0 and 0.25, the rate is 0.3, and the second member drifts 0.002 towards its prior.
  expect(members[1].weight / members[0].weight).toBeCloseTo(Math.exp(-0.3 * 0.25 - 0.002), 6);
});

test('a member that was always wrong takes over within 20 labels of becoming the only right one', () => {
  const members = [{ weight: 0.5 }, { weight: 0.5 }];
  for (const [label, count] of [
    [0, 250],
    [1, 20],
  ]) {
    const opinions = [0, 1].map((own) => Float32Array.from({ length: 2 * count }, (_, at) => +(at % 2 === own)));
    reweigh(members, opinions, new Uint16Array(count).fill(label), { errorRate: 0.3 });
    expect(members[label].weight).toBeGreaterThan(0.5);
  }
});

test('the linear member finds a slanted boundary through noise, and the share of that noise', () => {
  const noisy = generated('sea:rows=20000,drift=none,noise=0.1');
  const model = newLogistic(noisy.schema);
  updateRunningScaling(model, noisy.features);
  trainLogistic(model, noisy, 0.3);
  // A tenth of two classes flipped is a fifth drawn at random.
  expect(Math.abs(model.noise - 0.2)).toBeLessThan(0.1);
  const mixture = new Float32Array(8);
  predictLogistic(model, Float32Array.of(1, 6.3, 5, 1, 7.7, 5, 6.3, 1, 5, 7.7, 1, 5), mixture);
  expect([1, 3, 5, 7].map((at) => mixture[at] > 0.5)).toEqual([false, true, false, true]);
});

test('balanced weights give each class that was seen the same total', () => {
  // 30 x 0.5 + 10 x 1.5 = 30, and 30² / (30 x 0.25 + 10 x 2.25) = 30 too.
  expect([...balancedWeights(Float64Array.of(30, 0, 10))]).toEqual([0.5, 1, 1.5]);
});

test('a label counts in full with independent errors, nearly so across a drift, and far less in runs', () => {
  const random = new Random(1, 'runs');
  const worthOf = (mistakeAt) => {
    const runs = newErrorRuns();
    for (let row = 0, last = 0; row < 4000; row++) {
      last = mistakeAt(row, last);
      addOutcome(runs, last);
    }
    return labelWorth(runs);
  };
  expect(worthOf(() => +(random.uniform() < 0.2))).toBe(1);
  expect(worthOf((row) => +(random.uniform() < (row > 3500 ? 0.5 : 0.02)))).toBeGreaterThan(0.85);
  // Repeating the last outcome half of the time is a correlation of 0.5, for which the worth is 1/9.
  const inRuns = worthOf((_, last) => (random.uniform() < 0.5 ? last : +(random.uniform() < 0.2)));
  expect(inRuns).toBeGreaterThan(1 / 9);
  expect(inRuns).toBeLessThan(0.25);
});

test('one label moves the mixing weights by the hand-worked gradient', () => {
  const mixing = { weights: Float64Array.of(0.5, 0.5, 0, 0), labels: 0 };
  const [right, wrong] = [Float32Array.of(1, 0), Float32Array.of(0, 1)];
  updateMixing(mixing, [right, wrong, wrong, wrong], Uint16Array.of(0));
  // The mixture's error is (-0.5, 0.5), so the gradients are -0.5 and 0.5, and the rate is 0.8.
  expect(mixing.weights[0]).toBeCloseTo(0.998 / (1 + Math.exp(-0.8)) + 0.002 * newMixing().weights[0], 9);
});

test('the distance members lose weight as the forests get more labels than they can hold', () => {
  const mixing = newMixing();
  const first = 1 - mixing.weights[0];
  countLabels(mixing, 256);
  expect(1 - mixing.weights[0]).toBeCloseTo(first, 9);
  countLabels(mixing, 9 * 256);
  expect(1 - mixing.weights[0]).toBeCloseTo(first / 10, 9);
});

test('rewritten weights give the same outputs under moments that have moved, and an outlier rewrites nothing', () => {
  const model = newLogistic(numericSchema(1, ['a', 'b']));
  // The mean is 1 and the deviation 1, so the second class scores 0.5 + 3 (x - 1).
  updateRunningScaling(model, Float32Array.of(0, 2));
  model.weights.set([0, 0.5, 0, 3]);
  // The mean is now 2, and the variance 2.
  updateRunningScaling(model, Float32Array.of(2, 4), model.weights);
  const rewritten = [0, expect.closeTo(3.5), 0, expect.closeTo(3 * Math.SQRT2)];
  expect([...model.weights]).toEqual(rewritten);
  updateRunningScaling(model, Float32Array.of(1e6), model.weights);
  expect([...model.weights]).toEqual(rewritten);
});
