import { describe, expect, test } from 'vitest';
import { planColumns } from '../../../src/core/learners/boost/forests/columns.js';
import { numericSchema } from '../../../src/core/schema.js';
import { argmax, mean } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';
import { fitForest } from '../../../src/kernels/boosting/fit.js';
import { predictForest } from '../../../src/kernels/boosting/predict.js';
import { plainBoosting } from './plain.js';

const SETTINGS = {
  rounds: 3,
  leaves: 5,
  rate: 0.5,
  l2: 1,
  leafRows: 8,
  featureShare: 1,
  sampleBelow: 0,
  searchedRows: 1e6,
  seed: 1,
};

/** Four numeric features, one of them with gaps, and a nominal one. */
function problem(count, classes, bins = 8) {
  const random = new Random(classes, 'boosting');
  const rows = Array.from({ length: count }, () => [
    ...[0, 1, 2].map(() => Math.fround(random.uniform())),
    random.below(4) === 0 ? Number.NaN : Math.fround(random.uniform()),
    random.below(5),
  ]);
  const labels = rows.map(([first, second, , gappy, category]) => {
    const position = first + second * second + (gappy < 0.4 ? 0 : 0.7) + (category === 2 ? 0.8 : 0) + random.uniform();
    return Math.min(classes - 1, Math.floor((position * classes) / 4));
  });
  const schema = numericSchema(4, []);
  schema.features.push({ name: 'kind', kind: 'nominal', categories: [...'abcde'] });
  const features = Float32Array.from(rows.flat());
  const columns = planColumns(schema, features, bins);
  return { rows, labels, data: { features, labels: Uint16Array.from(labels), classes, columns } };
}

function probabilitiesOf(forest, features) {
  const mixture = new Float32Array((features.length / 5) * forest.classes);
  predictForest(forest, features, mixture);
  return mixture;
}

test('a stump takes the hand-worked Newton step', () => {
  const features = Float32Array.of(1, 2, 3, 4);
  const columns = planColumns(numericSchema(1, []), features, 8);
  const data = { features, labels: Uint16Array.of(0, 0, 1, 1), classes: 2, columns };
  const forest = fitForest(data, { ...SETTINGS, rounds: 1, leaves: 2, rate: 1, leafRows: 1 });
  const mixture = new Float32Array(4);
  predictForest(forest, Float32Array.of(2.4, 2.6), mixture);
  // Each side has residuals of 2 x 0.5 and a curvature of 2 x 0.25, so its step is 1 / (0.5 + 1).
  const sure = 1 / (1 + Math.exp(-2 / 3));
  expect([...mixture]).toEqual([sure, 1 - sure, 1 - sure, sure].map((value) => expect.closeTo(value, 5)));
});

describe.each([2, 3, 4, 7])('with %i classes', (classes) => {
  test('the forest is the one that brute force finds', () => {
    const { rows, labels, data } = problem(301, classes);
    const expected = plainBoosting(rows, labels, classes, data.columns, SETTINGS);
    const found = probabilitiesOf(fitForest(data, SETTINGS), data.features);
    expect(Math.max(...expected.map((value, at) => Math.abs(value - found[at])))).toBeLessThan(1e-4);
  });

  test('a class with weight 2 gives the forest of its rows taken twice', () => {
    const { rows, labels, data } = problem(301, classes);
    const settings = { ...SETTINGS, leafRows: 1, leaves: 3 };
    const twice = [...labels.keys(), ...[...labels.keys()].filter((row) => labels[row] === 1)];
    const doubled = {
      ...data,
      features: Float32Array.from(twice.flatMap((row) => rows[row])),
      labels: Uint16Array.from(twice, (row) => labels[row]),
    };
    const classWeights = Float32Array.from({ length: classes }, (_, label) => (label === 1 ? 2 : 1));
    const expected = probabilitiesOf(fitForest(doubled, settings), data.features);
    const found = probabilitiesOf(fitForest({ ...data, classWeights }, settings), data.features);
    expect(Math.max(...expected.map((value, at) => Math.abs(value - found[at])))).toBeLessThan(1e-4);
  });

  test('a row gets the same bits alone as in a batch, with the most bins and leaves', () => {
    const { data } = problem(2100, classes, 254);
    const forest = fitForest(data, { ...SETTINGS, leaves: 255, leafRows: 1 });
    const alone = Array.from(data.labels, (_, row) => [
      ...probabilitiesOf(forest, data.features.subarray(5 * row, 5 * row + 5)),
    ]);
    expect(Float32Array.from(alone.flat())).toEqual(probabilitiesOf(forest, data.features));
  });

  test('sampling rows and features changes the trees but hardly the loss', () => {
    const { data } = problem(4000, classes);
    const lossWith = (settings) => {
      const found = probabilitiesOf(fitForest(data, { ...SETTINGS, rounds: 40, ...settings }), data.features);
      return mean(Array.from(data.labels, (label, row) => -Math.log(found[row * classes + label])));
    };
    const [whole, sampled] = [lossWith({}), lossWith({ sampleBelow: 0.5, featureShare: 0.7 })];
    expect(sampled).not.toBe(whole);
    expect(sampled / whole).toBeLessThan(1.05);
    const thin = lossWith({ sampleBelow: 0.5, searchedRows: 600 });
    expect(thin).not.toBe(lossWith({ sampleBelow: 0.5 }));
    expect(thin / whole).toBeLessThan(1.15);
  });
});

test('a forest does not depend on what was fitted before it', () => {
  const { data } = problem(333, 3);
  const settings = { ...SETTINGS, sampleBelow: 0.5, featureShare: 0.5 };
  const first = fitForest(data, settings);
  fitForest(problem(5000, 7, 100).data, { ...settings, leaves: 40, seed: 9 });
  expect(fitForest(data, settings)).toEqual(first);
});

test('with 64 classes on a grid, the sketch of the residuals finds the splits that part them all', () => {
  const random = new Random(1, 'grid');
  const labels = Uint16Array.from({ length: 1500 }, () => random.below(64));
  const features = Float32Array.from([...labels].flatMap((label) => [label % 8, label >> 3, 0, 0, random.uniform()]));
  const data = { features, labels, classes: 64, columns: planColumns(numericSchema(5, []), features, 16) };
  const found = probabilitiesOf(fitForest(data, { ...SETTINGS, rounds: 1, leaves: 64, leafRows: 1 }), features);
  const isRight = Array.from(labels, (label, row) => +(argmax(found, row * 64, 64) === label));
  expect(mean(isRight)).toBeGreaterThan(0.95);
});
