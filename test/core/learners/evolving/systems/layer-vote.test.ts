import { expect, test } from 'vitest';
import { NEW_LAYER_WEIGHT, updateVoters, vote } from '../../../../../src/core/learners/evolving/systems/layer-vote.js';
import { near } from '../support.js';

function judged(disputedOnly, ...mistakes) {
  const voters = mistakes.map(() => ({ ...NEW_LAYER_WEIGHT }));
  updateVoters(voters, mistakes, 0.1, disputedOnly);
  return voters.flatMap(({ weight, trust }) => [weight, trust]);
}

test('mistakes cost more and more weight, and a right answer wins some back, up to 1', () => {
  expect(judged(false, [1, 1, 0], [0, 0, 0])).toEqual(near([0.4 * 0.3 * 1.4, 0.4, 1, 0.8]));
});

test('rows on which all layers agree can be passed over', () => {
  expect(judged(true, [1, 1, 0], [1, 0, 0])).toEqual(near([0.4, 0.4, 1, 0.6]));
});

test('a long run of mistakes does not retire a layer', () => {
  expect(judged(false, Array(5000).fill(1))[0]).toBeGreaterThan(0);
});

test('two light layers outvote a heavier and surer one, and a retired layer has no say', () => {
  const voters = [0.4, 0.3, 0.3, 0].map((weight) => ({ weight }));
  const outputs = [1, 0.49, 0.49, 1].map((first) => Float32Array.of(first, 1 - first));
  expect([...vote(voters, outputs, 2)]).toEqual(near([0.4, 0.6], 2));
});
