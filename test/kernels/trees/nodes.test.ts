import { expect, test } from 'vitest';
import { poissonQuantile } from '../../../src/core/learners/trees/tree/draws.js';
import { Random } from '../../../src/core/support/random.js';
import { ABOVE_THRESHOLD, BY_CATEGORY, COUNTS, FALLBACK, IS_CATEGORY } from '../../../src/kernels/trees/fields.js';
import { Nodes } from '../../../src/kernels/trees/nodes.js';
import { RowPiece, WHOLE_VOTE } from '../../../src/kernels/trees/rows.js';
import { treeShape } from '../../../src/kernels/trees/shape.js';
import { restoreTree, storeTree } from '../../../src/kernels/trees/stored.js';
import { bestSplit, posterior } from './plain.js';

const CATEGORIES = Int32Array.of(0, 3, 0, 0, 0, 9, 0, 0, 0);
const SEEDS = [1, 2, 3, 4, 5, 6];

/** Weighted rows with missing values, on very different scales. The last class never occurs. */
function randomRows(random, count, classes) {
  return Array.from({ length: count }, () => {
    const label = random.below(classes - 1);
    const values = Float32Array.from(CATEGORIES, (categories, feature) => {
      if (random.uniform() < 0.1) return Number.NaN;
      if (categories > 0) return random.uniform() < 0.3 ? label % categories : random.below(categories);
      return 10 ** (feature - 4) * (50 + random.normal() + 0.4 * label);
    });
    return { values, label, weight: 0.5 + random.below(6) };
  });
}

function load(piece, rows) {
  piece.load(Float32Array.from(rows.flatMap(({ values }) => [...values])), 0, rows.length);
}

/** One leaf that has learned 300 rows, on a random subset of the features. */
function trainedLeaf(seed) {
  const random = new Random(seed, 'test');
  const classes = 3 + (seed % 4);
  const features = [...random.shuffle(Uint32Array.from(CATEGORIES.keys()))].slice(0, 3 + seed);
  const nodes = new Nodes(treeShape(CATEGORIES, classes, features.length), 'naive-bayes', 10);
  const piece = new RowPiece(nodes);
  const leaf = nodes.newLeaves(1);
  nodes.addStatistics(leaf, features);
  const rows = randomRows(random, 300, classes);
  load(piece, rows);
  for (const [row, { label, weight }] of rows.entries()) nodes.kernels.learnRow(leaf, row, label, weight, 1e9);
  return { nodes, piece, leaf, rows, features, classes, queries: randomRows(random, 21, classes) };
}

function probabilities({ piece, classes, queries }, root) {
  const votes = new Int32Array(queries.length * classes);
  load(piece, queries);
  piece.clearVotes(queries.length);
  piece.addVotes(root, 0, queries.length, WHOLE_VOTE);
  piece.readVotes(votes, 0, queries.length);
  return [...votes].map((vote) => vote / WHOLE_VOTE);
}

test.each(SEEDS)("a leaf's naive Bayes equals the plain version (seed %i)", (seed) => {
  const trained = trainedLeaf(seed);
  const { rows, features, classes, queries, leaf } = trained;
  const expected = queries.flatMap(({ values }) => posterior(rows, CATEGORIES, features, classes, values));
  expect(probabilities(trained, leaf)).toEqual(expected.map((value) => expect.closeTo(value, 4)));
});

test.each(SEEDS)('gains and the branches of the best split equal the plain version (seed %i)', (seed) => {
  const { nodes, leaf, rows, features, classes } = trainedLeaf(seed);
  expect(nodes.searchSplits(leaf, 100)).toBe(classes - 1);
  const splits = features.map((_, position) => bestSplit(rows, CATEGORIES, nodes.featureAt(leaf, position), classes));
  expect(features.map((_, position) => nodes.gainAt(position))).toEqual(
    splits.map(({ gain }) => expect.closeTo(gain, 4)),
  );
  const [best, second] = splits.toSorted((a, b) => b.gain - a.gain);
  expect(nodes.bestGain - nodes.secondGain).toBeCloseTo(best.gain - second.gain, 4);

  nodes.split(leaf);
  const counts = best.branches.map((_, branch) => [...nodes.heap.f64(nodes.child(leaf, branch) + COUNTS, classes)]);
  expect(nodes.branches(leaf)).toBe(best.branches.length);
  expect(counts.flat()).toEqual(best.branches.flat().map((count) => expect.closeTo(count, 1)));
});

test('a stored leaf, and one that was refreshed after its rows, predict with the same bits', () => {
  const trained = trainedLeaf(6);
  const { nodes, piece, leaf, rows, features } = trained;
  const late = nodes.newLeaves(1);
  nodes.addStatistics(late, features);
  load(piece, rows);
  for (const [row, { label, weight }] of rows.entries()) nodes.kernels.accumulateRow(late, row, label, weight);
  nodes.kernels.refresh(late);
  expect(probabilities(trained, late)).toEqual(probabilities(trained, leaf));
  expect(probabilities(trained, restoreTree(nodes, storeTree(nodes, leaf))[0])).toEqual(probabilities(trained, leaf));
});

test('rows that are routed together reach the leaves that a plain walk finds', () => {
  const random = new Random(1, 'test');
  const { nodes, piece } = trainedLeaf(1);
  const rows = randomRows(random, 500, 3);
  const root = nodes.newLeaves(1);
  const leaves = [root];
  const rules = new Map();
  for (let split = 0; split < 60; split++) {
    const [node] = leaves.splice(random.below(Math.min(3, leaves.length)), 1);
    const feature = random.below(CATEGORIES.length);
    const kind = CATEGORIES[feature] === 0 ? ABOVE_THRESHOLD : [IS_CATEGORY, BY_CATEGORY][random.below(2)];
    const threshold = rows.find(({ values }, at) => at > split && !Number.isNaN(values[feature])).values[feature];
    const fallback = random.below(2);
    nodes.setTest(node, kind, feature, threshold);
    nodes.ints[(node + FALLBACK) >> 2] = fallback;
    rules.set(node, ({ [feature]: value }) => {
      if (Number.isNaN(value)) return fallback;
      return kind === BY_CATEGORY ? value : +(kind === IS_CATEGORY ? value !== threshold : value > threshold);
    });
    leaves.push(...nodes.subtree(node).slice(1));
  }
  const walk = (node, values) => (rules.has(node) ? walk(nodes.child(node, rules.get(node)(values)), values) : node);
  load(piece, rows);
  piece.route(root, 0, rows.length);
  const expected = rows.map(({ values }) => walk(root, values));
  expect(new Set(expected).size).toBeGreaterThan(20);
  expect(rows.map((_, row) => piece.leaf(row))).toEqual(expected);
  expect(rows.map((_, row) => nodes.kernels.leafFor(root, row))).toEqual(expected);
});

test('row weights have the mean and variance of a Poisson distribution, and two keys are uncorrelated', () => {
  const { piece } = trainedLeaf(1);
  const table = piece.weightTable((probability) => poissonQuantile(6, probability));
  const [first, second] = [1, 2].map((key) => {
    piece.drawWeights(table, key, 0, 0, 4000);
    return Array.from({ length: 4000 }, (_, row) => piece.weight(row) - 6);
  });
  const meanOf = (term) => first.reduce((sum, value, at) => sum + term(value, at), 0) / first.length;
  expect(Math.abs(meanOf((value) => value))).toBeLessThan(0.15);
  expect(Math.abs(meanOf((value) => value ** 2) - 6)).toBeLessThan(0.5);
  expect(Math.abs(meanOf((value, at) => value * second[at]))).toBeLessThan(0.35);
});
