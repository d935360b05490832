import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { mix } from '../../../src/kernels/evolving/mixture.js';

function plainMix(members, weights, classes, row) {
  const total = (term) => members.reduce((sum, member, at) => sum + term(member, weights[at], member.at[row]), 0);
  const votes = Array.from({ length: classes }, (_, label) =>
    total(({ probabilities }, weight, start) => weight * probabilities[start + label]),
  );
  const top = Math.max(...votes);
  const label = votes.indexOf(top);
  const squares = votes.reduce((sum, vote) => sum + vote * vote, 0);
  return [label, top, squares, total(({ losses }, weight, start) => weight * weight * losses[start + label])];
}

test.for([1, 2, 3, 4, 7, 26])('a mixture over %i classes equals the plain one, ties included', (classes) => {
  const random = new Random(classes, 'mixture');
  for (const count of [1, 2, 10]) {
    const members = Array.from({ length: count }, () => ({
      at: Int32Array.from({ length: 60 }, () => classes * random.below(9)),
      probabilities: Float32Array.from({ length: 9 * classes }, () => random.below(3) / 3),
      losses: Float64Array.from({ length: 9 * classes }, () => random.uniform()),
    }));
    const weights = members.map(() => random.uniform());
    const rows = Uint32Array.from({ length: 45 }, () => random.below(60));
    const { labels, tops, squares, losses } = mix(members, weights, classes, rows);
    expect(Array.from(rows, (_, at) => [labels[at], tops[at], squares[at], losses[at]])).toEqual(
      Array.from(rows, (row) => plainMix(members, weights, classes, row)),
    );
  }
});
