import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runOurs } from '../../../../../bench/c45/sides.js';
import { MAX_DEPTH } from '../../../../../src/core/learners/dsesal/c45/grow.js';
import { extraErrors } from '../../../../../src/core/learners/dsesal/c45/prune.js';
import {
  emptySet,
  featureLayoutOf,
  withoutRows,
  withRows,
} from '../../../../../src/core/learners/dsesal/c45/training-set.js';
import { classify, trainTree, withClasses } from '../../../../../src/core/learners/dsesal/c45/tree.js';
import { numericSchema } from '../../../../../src/core/schema.js';
import { indices } from '../../../../../src/core/support/arrays.js';

const copies = (count, row) => Array(count).fill(row);

/** Rows are cells with spaces between them. Gives the leaves, and each question's probability of the first class. */
function ask(training, questions, options = {}) {
  const table = [...training, ...questions.map((row) => `${row} a`)].map((row) => row.split(' '));
  const { leaves, probabilities } = runOurs({ table, trainingRows: training.length, options });
  return { leaves, first: probabilities.map(([value]) => Number(value.toFixed(4))) };
}

test.for([
  [1, 0, 0.75],
  [6, 0, 1.237797],
  [16, 1, 1.475715],
  [14, 5, 1.76112],
])('a leaf of %d rows with %d errors is charged %d more', ([weight, errors, extra]) => {
  expect(extraErrors(0.25)(weight, errors)).toBeCloseTo(extra, 5);
});

test('a threshold is the last training value below the cut, not the midpoint', () => {
  expect(ask(['1 a', '2 a', '3 a', '10 b', '11 b', '12 b'], ['3', '3.5'])).toEqual({ leaves: 2, first: [1, 0] });
});

test('values are told apart however small they are', () => {
  expect(ask(['1e-9 a', '2e-9 a', '3e-9 b', '4e-9 b'], ['2e-9', '3e-9'])).toEqual({ leaves: 2, first: [1, 0] });
});

test('a missing value mixes the branches by their training shares', () => {
  expect(ask([...copies(6, '1 a'), ...copies(2, '5 b')], ['?']).first).toEqual([0.75]);
});

test('a training row without the value goes down every branch in part', () => {
  // The left leaf has 6 of class a and three quarters of the extra b.
  expect(ask([...copies(6, 'x a'), ...copies(2, 'y b'), '? b'], ['x', 'y']).first).toEqual([0.8889, 0]);
});

test('a category that no training row has answers as the node above it', () => {
  expect(ask([...copies(6, 'x a'), ...copies(4, 'y b')], ['z'])).toEqual({ leaves: 3, first: [0.6] });
});

test('a tree that is given a further class gives it 0, and the others what it gave', () => {
  const features = Float32Array.of(1, 2, 3, 10, 11, Number.NaN);
  const layout = featureLayoutOf(numericSchema(1, ['a', 'b']));
  const set = withRows(emptySet(layout), features, indices(5), Uint16Array.of(0, 0, 0, 1, 1));
  const tree = withClasses(trainTree(set, { prune: false, minLeaf: 2 }), 3);
  const { at, probabilities } = classify(tree, features, 6);
  const of = (row) => [...probabilities.subarray(at[row], at[row] + 3)];
  expect([of(0), of(4), of(5)]).toEqual([
    [1, 0, 0],
    [0, 1, 0],
    [Math.fround(0.6), Math.fround(0.4), 0],
  ]);
});

test('pruning removes a test that mends one error in twenty', () => {
  const rows = [...copies(6, 'x a'), ...copies(4, 'x b'), ...copies(5, 'y b'), ...copies(4, 'y a'), '? a'];
  expect([ask(rows, ['x'], { prune: false }).leaves, ask(rows, ['x']).leaves]).toEqual([2, 1]);
});

test('stripes that would make a tree of any depth stop at the limit', () => {
  const rows = Array.from({ length: 15_000 }, (_, row) => `${row} ${'ab'[Math.floor(row / 50) % 2]}`);
  // Each test cuts off one of the 300 stripes. The deepest mends no error, and collapses.
  expect(ask(rows, ['0'], { prune: false }).leaves).toBe(MAX_DEPTH);
});

test('a set stays sorted, with missing values last, as rows come and go', () => {
  const value = fc.oneof(fc.float(), fc.constantFrom(Number.NaN, 0, -0, 1));
  const property = fc.property(fc.array(value, { minLength: 2, maxLength: 40 }), fc.nat(), (values, cut) => {
    const [features, rows] = [new Float32Array(values), indices(values.length)];
    const add = (set, some) => withRows(set, features, some, new Uint16Array(some.length));
    const first = add(emptySet(featureLayoutOf(numericSchema(1, ['a']))), rows.slice(0, cut % rows.length));
    const { columns, sorted } = withoutRows(add(first, rows.slice(first.size)), [0]);
    expect(Array.from(sorted, (row) => columns[row] + 0)).toEqual(Array.from(features.slice(1).sort(), (x) => x + 0));
  });
  fc.assert(property, { seed: 1 });
});
