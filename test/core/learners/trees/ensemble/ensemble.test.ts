import { describe, expect, test } from 'vitest';
import { DETECTORS } from '../../../../../src/core/learners/parts/detectors/index.js';
import { groupSetups } from '../../../../../src/core/learners/trees/ensemble/ensemble.js';
import { patchesPlan } from '../../../../../src/core/learners/trees/ensemble/forests.js';
import { MemberGroup } from '../../../../../src/core/learners/trees/ensemble/group.js';
import { SUBSET_OPTIONS } from '../../../../../src/core/learners/trees/ensemble/options.js';
import { firstSubsetSeeds } from '../../../../../src/core/learners/trees/ensemble/plan.js';
import { randomSubset } from '../../../../../src/core/learners/trees/tree/draws.js';
import { numericSchema } from '../../../../../src/core/schema.js';
import { resolveOptions } from '../../../../../src/core/settings/options.js';
import { THIS_THREAD } from '../../../../../src/core/workers.js';
import { countOf, create, lastAccuracy, lastScores, streamOf, teach } from '../support.js';

const planFor = (schema, options) => patchesPlan(schema, resolveOptions('srp', SUBSET_OPTIONS, options), 1);

describe.each(['arf', 'srp', 'leveraging-bagging'])('%s', (name) => {
  const recurring = streamOf(4000, 4, (x, row) => x[Math.floor(row / 900) % 2] > 0.5, 0.1);
  const options = { members: 7 };

  test('single rows, snapshots and any number of workers give the scores of one large batch', async () => {
    const whole = create(recurring, name, options);
    expect(countOf(await teach(whole, recurring, 0, 4000, 4000), 'drifts')).toBeGreaterThan(3);
    let broken = create(recurring, name, options);
    for (const [at, count] of [3, 1, 9, 2, 1, 5, 3, 2].entries()) {
      broken = create(recurring, name, options, {
        snapshot: await broken.snapshot(),
        workers: { ...THIS_THREAD, count },
      });
      await teach(broken, recurring, 500 * at, 500 * (at + 1), count === 1 ? 1 : 500);
    }
    expect(await lastScores(broken, recurring)).toEqual(await lastScores(whole, recurring));
  });

  test.each(Object.keys(DETECTORS))(
    'with %s it recovers from a change sooner than without a detector',
    async (detector) => {
      const stream = streamOf(7200, 3, (x, row) => x[0] > 0.5 !== row >= 6000, 0.1);
      const accuracyWith = async (given) => {
        const learner = create(stream, name, {
          members: 3,
          ...(name !== 'leveraging-bagging' && { features: 1 }),
          ...given,
        });
        await teach(learner, stream, 0, 6700);
        return lastAccuracy(learner, stream);
      };
      expect(await accuracyWith({ detector })).toBeGreaterThan((await accuracyWith({ detectDrift: false })) + 0.1);
    },
  );
});

test('the members of srp have different subsets until every subset is in use', () => {
  const plan = planFor(numericSchema(5, ['no', 'yes']), { members: 20 });
  const subsets = firstSubsetSeeds(plan).map((seed) => randomSubset(plan.shape, seed).join(''));
  // There are 10 ways to choose 3 features of 5.
  expect([new Set(subsets.slice(0, 10)).size, new Set(subsets.slice(10)).size]).toEqual([10, 10]);
  expect(subsets.every((subset) => /^[0-4]{3}$/.test(subset))).toBe(true);
});

test('the trees of arf start on one subset as in MOA, and on their own with independentSubsets', async () => {
  const stream = streamOf(10, 20, (x) => x[0] > 0.5);
  const rootSubsets = async (options) => {
    const learner = create(stream, 'arf', { members: 8, ...options });
    await teach(learner, stream, 0, 2);
    const { state, arrays } = await learner.snapshot();
    return new Set(state.members.map(({ tree }) => arrays[tree.nodes.structure.$array].slice(5, 17).join())).size;
  };
  expect([await rootSubsets({}), await rootSubsets({ independentSubsets: true })]).toEqual([1, 8]);
});

test('kernel memory stays within megabytes while trees grow, fill up and are replaced', () => {
  const stream = streamOf(30_000, 28, (x, row) => x[0] + x[1] > x[2] + x[3] !== row % 10_000 >= 5000, 0.2);
  const drift = { detector: 'adwin', settings: { drift: 1e-3, warning: 1e-2 }, background: 'weighted' };
  const grow = (megabytes) => {
    const group = new MemberGroup(groupSetups({ ...planFor(stream.schema, { members: 20, megabytes }), drift }, 1)[0]);
    const { heap } = MemberGroup.partsOf(group).workspace.nodes;
    const before = heap.top;
    const { drifts } = group.learn({
      features: stream.features,
      labels: Uint16Array.from(stream.labels),
      labelsBefore: 0,
    });
    expect(drifts).toBeGreaterThan(20);
    return (heap.top - before) / 2 ** 20;
  };
  // The memory grows in steps of 1 MB.
  expect(grow(640)).toBeGreaterThan(3);
  expect(grow(1)).toBeLessThanOrEqual(1);
});

test('an ensemble whose first leaves cannot fit is refused, with a remedy', () => {
  const stream = { schema: numericSchema(40_000, ['no', 'yes']) };
  expect(() => create(stream, 'arf', { members: 1000 })).toThrow(
    expect.objectContaining({
      exitCode: 2,
      message: expect.stringMatching(/40000 features/),
      remedy: expect.stringMatching(/members/),
    }),
  );
});

test('reaching the memory limit is not taken for a drift, and single rows still equal one large batch', async () => {
  const stream = streamOf(20_000, 28, (x) => x[0] + x[1] > x[2] + x[3], 0.6);
  const options = { members: 2, megabytes: 0.4 };
  const [whole, single] = [create(stream, 'srp', options), create(stream, 'srp', options)];
  const [report] = await teach(whole, stream, 0, 20_000, 20_000);
  await teach(single, stream, 0, 20_000, 1);
  expect(report.notices).toHaveLength(1);
  expect(countOf([report], 'drifts')).toBe(0);
  expect(lastScores(single, stream)).toEqual(lastScores(whole, stream));
});
