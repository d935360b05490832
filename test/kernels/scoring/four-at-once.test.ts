import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { mergeHistograms, scoreHistogram } from '../../../src/kernels/scoring/index.js';

const EDGES = [0, -0, 1, -1, 0.5, 0.25, 0.75, 1e-30, 1 - 2 ** -24, 1 + 2 ** -23, 3e38, -3e38];

test.each([0, 1])('rows binned four at once get the keys of single rows, with positive class %i', (positive) => {
  const random = new Random(1, 'scores');
  const pairs = [
    ...EDGES.flatMap((first) => EDGES.flatMap((second) => [first, second])),
    ...Array.from({ length: 300 }, () => random.uniform() ** 9).flatMap((chance) => [chance, 1 - chance]),
    ...Array.from({ length: 600 }, () => random.normal()),
  ];
  const scores = Float32Array.from(pairs);
  const labels = Int16Array.from({ length: scores.length / 2 }, (_, row) => (row % 41 === 40 ? -1 : random.below(2)));
  const rules = { classes: 2, positive };
  const singles = [...labels.keys()].map((row) =>
    scoreHistogram(scores.subarray(2 * row, 2 * row + 2), labels.subarray(row, row + 1), rules, true),
  );
  const empty = { keys: new Uint32Array(0), counts: new Float64Array(0) };
  for (const exact of [true, false]) {
    const merged = singles.reduce((total, single) => mergeHistograms(total, single, exact), empty);
    expect(scoreHistogram(scores, labels, rules, exact)).toEqual(merged);
  }
});
