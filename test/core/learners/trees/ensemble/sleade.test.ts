import { expect, test } from 'vitest';
import { MemoryBatch } from '../../../../../src/core/task.js';
import { countOf, create, lastScores, streamOf, teach } from '../support.js';

const NO_LABELS = { draw: () => ({ rows: new Uint32Array(0), labels: new Uint16Array(0) }) };

function showUnlabelled(learner, { features }, from, to) {
  const batch = new MemoryBatch(0, to - from, features.subarray(6 * from, 6 * to));
  learner.observe(batch);
  return learner.learn(batch, NO_LABELS);
}

const diagonal = streamOf(9000, 6, (x) => x[0] + x[1] + x[2] > x[3] + x[4] + x[5]);

test('rows without labels change the members, except in the variants that do not teach', async () => {
  const changes = async (options) => {
    const learner = create(diagonal, 'sleade', { detectDrift: false, ...options });
    await teach(learner, diagonal, 0, 200);
    const before = lastScores(learner, diagonal);
    showUnlabelled(learner, diagonal, 200, 2000);
    return lastScores(learner, diagonal).some((score, at) => score !== before[at]);
  };
  expect([await changes({}), await changes({ teach: false }), await changes({ unlabelled: false })]).toEqual([
    true,
    false,
    false,
  ]);
});

test('without teaching and drift detection it is srp without drift detection', async () => {
  const sleade = create(diagonal, 'sleade', { teach: false, detectDrift: false });
  const srp = create(diagonal, 'srp', { members: 10, detectDrift: false });
  for (const learner of [sleade, srp]) await teach(learner, diagonal, 0, 2000);
  expect(lastScores(sleade, diagonal)).toEqual(lastScores(srp, diagonal));
});

test('it detects a change of the inputs without any label, and not before', async () => {
  // Rows 1,000 to 6,000 lie far on one side of the boundary, which makes the ensemble easy to imitate.
  const easy = (value, at) => (at >= 6 * 1000 && at < 6 * 6000 ? value / 4 + 0.75 * +(at % 6 < 3) : value);
  const stream = { ...diagonal, features: diagonal.features.map(easy) };
  const learner = create(stream, 'sleade');
  await teach(learner, stream, 0, 1000, 1000);
  expect(countOf([showUnlabelled(learner, stream, 1000, 6000)], 'drifts')).toBe(0);
  expect(countOf([showUnlabelled(learner, stream, 6000, 9000)], 'drifts')).toBeGreaterThan(0);
});
