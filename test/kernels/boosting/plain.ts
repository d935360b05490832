import { sum } from '../../../src/core/support/arrays.js';

/** Gradient boosting by brute force in float64: no histograms, sampling or vectors. */

function binOf({ feature, nominal, table }, row) {
  const value = row[feature];
  if (Number.isNaN(value)) return 0;
  return nominal ? table[value] : 1 + table.filter((edge) => edge < value).length;
}

function softmax(scores) {
  const powers = scores.map(Math.exp);
  return powers.map((power) => power / sum(powers));
}

/** Every test that a split may use, as a function of a row's bins. */
function testsOf(columns) {
  return columns.flatMap(({ nominal, bins }, column) => {
    const all = Array.from({ length: bins }, (_, bin) => bin);
    const ranges = nominal ? all.map((bin) => [bin, bin]) : [0, 1].flatMap((low) => all.map((high) => [low, high]));
    return ranges.map((range) => (point) => point.bins[column] >= range[0] && point.bins[column] <= range[1]);
  });
}

/** The leaves of one tree, each as the points in it. */
function grow(points, tests, outputs, { leaves, l2, leafRows }) {
  const worth = (leaf) => {
    if (leaf.length < leafRows) return Number.NEGATIVE_INFINITY;
    const squares = sum(outputs.map((output) => sum(leaf.map(({ residuals }) => residuals[output])) ** 2));
    return squares / (l2 + sum(leaf.flatMap(({ curvatures }) => outputs.map((output) => curvatures[output]))));
  };
  const tree = [points];
  while (tree.length < leaves) {
    const splits = tree.flatMap((leaf, at) =>
      tests.map((test) => {
        const sides = [leaf.filter(test), leaf.filter((point) => !test(point))];
        return { at, sides, gain: worth(sides[0]) + worth(sides[1]) - worth(leaf) };
      }),
    );
    const best = splits.reduce((most, split) => (split.gain > most.gain ? split : most));
    if (best.gain <= 0.01) break;
    tree.splice(best.at, 1, ...best.sides);
  }
  return tree;
}

/** The probabilities that the forest gives to its training rows. */
export function plainBoosting(rows, labels, classes, columns, settings) {
  const all = Array.from({ length: classes }, (_, label) => label);
  const outputs = classes === 2 ? [1] : all;
  const start = all.map((label) => Math.log(labels.filter((own) => own === label).length + 1 / classes));
  const points = rows.map((row) => ({ bins: columns.map((column) => binOf(column, row)), scores: [...start] }));
  for (let round = 0; round < settings.rounds; round++) {
    points.forEach((point, row) => {
      const probabilities = softmax(point.scores);
      point.residuals = probabilities.map((probability, label) => +(label === labels[row]) - probability);
      point.curvatures = probabilities.map((probability) => probability * (1 - probability));
    });
    for (const leaf of grow(points, testsOf(columns), outputs, settings)) {
      for (const output of outputs) {
        const curvature = sum(leaf.map(({ curvatures }) => curvatures[output]));
        const step = sum(leaf.map(({ residuals }) => residuals[output])) / (curvature + settings.l2);
        for (const { scores } of leaf) scores[output] += settings.rate * Math.max(-8, Math.min(8, step));
      }
    }
  }
  return points.flatMap(({ scores }) => softmax(scores));
}
