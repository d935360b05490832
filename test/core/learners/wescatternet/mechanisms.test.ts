import { expect, test } from 'vitest';
import { dropWeakMembers } from '../../../../src/core/learners/wescatternet/ensemble/voting.js';
import { dihedralAngle, groupRules } from '../../../../src/core/learners/wescatternet/fusion/merging.js';
import { wescatternetLearners } from '../../../../src/core/learners/wescatternet/index.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { Random } from '../../../../src/core/support/random.js';
import { unpack } from '../../../../src/core/support/snapshot.js';

const [definition] = wescatternetLearners;
const optionsWith = (given = {}) => resolveOptions('wescatternet', definition.options, given);
const WIDTH = 5;

/** Normal features, of which the last is moved by `shift(row)`, and a noisy linear class that `flipped(row)` inverts. */
function stream(rows, { shift = (_row) => 0, flipped = (_row) => false, threshold = (_row) => 0 } = {}) {
  const random = new Random(1, 'stream');
  const features = new Float32Array(rows * WIDTH).map(() => random.normal());
  const labels = new Int16Array(rows).map((_, row) => {
    features[row * WIDTH + 4] += shift(row);
    return +(features[row * WIDTH] + features[row * WIDTH + 1] + random.normal() / 4 > threshold(row) !== flipped(row));
  });
  return { schema: numericSchema(WIDTH, ['a', 'b']), features, labels };
}

async function run(rows, options = {}, settings = {}) {
  const learner = definition.create(rows.schema, optionsWith(options), 1);
  const outcome = await evaluateInMemory(rows, learner, { labels: 0.25, batchSize: 2000, ...settings });
  const count = (event) => outcome.batches.reduce((total, { events }) => total + (events[event] ?? 0), 0);
  return { ...outcome, count, state: unpack(1, await learner.snapshot()) };
}

/** The commoner class changes every 5,000 rows. */
const flipping = stream(40_000, { threshold: (row) => (Math.floor(row / 5000) % 2 === 1 ? 1.5 : -1.5) });

test('rules grow when the bias rises, up to the cap', async () => {
  expect((await run(flipping)).count('rulesGrown')).toBeGreaterThan(0);
  expect((await run(flipping, { growRules: false })).summary.rules).toBe(1);
  const capped = await run(flipping, { maxRules: 2, pruneRules: false });
  expect(Math.max(...capped.batches.map(({ rules }) => rules))).toBe(2);
});

test('rules are pruned when the variance rises', async () => {
  const [pruned, kept] = [await run(flipping, { z: 12 }), await run(flipping, { z: 12, pruneRules: false })];
  expect(pruned.count('rulesPruned')).toBeGreaterThan(0);
  expect(kept.count('rulesPruned')).toBe(0);
  expect(pruned.summary.rules).toBeLessThan(kept.summary.rules);
});

test('a shift in one feature adds a learner, in its batch, and a stationary stream adds none', async () => {
  const shifted = stream(12_000, { shift: (row) => 2 * +(row >= 7000) });
  expect((await run(shifted)).batches.map(({ models }) => models)).toEqual([1, 1, 1, 2, 2, 2]);
  expect((await run(shifted, { delta: 0 })).count('drifts')).toBe(0);
  expect((await run(stream(200_000))).count('drifts')).toBe(0);
});

test('batches of one row gather until they can show a drift', async () => {
  const { count, summary } = await run(stream(6000, { shift: (row) => 5 * +(row > 3000) }), {}, { batchSize: 1 });
  expect(count('drifts')).toBe(1);
  expect(summary.accuracy).toBeGreaterThan(0.9);
});

test('a learner a sample deviation below the mean weight is removed, but never the winner', () => {
  const kept = (weights, lags = [0, 0, 0]) =>
    dropWeakMembers(
      weights.map((votingWeight, id) => ({ id, votingWeight, lag: lags[id] })),
      optionsWith(),
    ).map(({ id }) => id);
  expect(kept([0.45, 0.1, 0.45])).toEqual([0, 2]);
  expect(kept([0.8, 0.1, 0.1])).toEqual([0, 1, 2]);
  expect(kept([0.25, 0.25, 0.25])).toEqual([0, 1, 2]);
  expect(kept([0.99, 0.01])).toEqual([0, 1]);
  expect(kept([0.45, 0.1, 0.45], [9, 0, 9])).toEqual([0, 1, 2]);
});

test('removing weak learners keeps the ensemble small on a stream that drifts in every batch', async () => {
  const restless = stream(40_000, { shift: (row) => 2 * +(row % 2000 >= 1000) });
  const [pruned, kept] = [await run(restless), await run(restless, { pruneLearners: false })];
  expect(pruned.count('learnersRemoved')).toBeGreaterThan(0);
  expect(kept.batches.at(-1).models).toBe(10);
  expect(pruned.summary.models).toBeLessThan(kept.summary.models);
});

test('a learner whose concept returns is found again by its few mistakes', async () => {
  const recurring = stream(60_000, {
    shift: (row) => 3 * +(row >= 3000),
    flipped: (row) => row >= 3000 && row < 40_000,
  });
  const accuracySoonAfter = async (options) => (await run(recurring, options)).batches.at(-8).accuracy;
  expect(await accuracySoonAfter({})).toBeGreaterThan((await accuracySoonAfter({ audit: 0 })) + 0.1);
});

test('the angle between hyperplanes, by hand', () => {
  const [rising, falling] = [Float64Array.of(1, 2), Float64Array.of(-1, 2)];
  expect(dihedralAngle(rising, falling, 2, 1)).toBeCloseTo(0.5, 12);
  expect(dihedralAngle(rising, Float64Array.of(1, 7), 2, 1)).toBeCloseTo(1, 6);
});

test('a rule joins the nearest dominant rule that is like it; an unlike one is dropped unless it is inherited', () => {
  const pooled = (slope, inherited = false) => ({ rule: { weights: Float64Array.of(slope, 1) }, inherited });
  const pool = [pooled(1), pooled(2), pooled(1.2), pooled(1.9), pooled(-3), pooled(30, true)];
  const distance = ([a], [b]) => Math.abs(a - b) / Math.hypot(a + b, 2);
  const slopes = (options) =>
    groupRules(pool, 2, { inputs: 2, numeric: 1 }, optionsWith(options), distance).map((group) =>
      group.map(({ weights }) => weights[0]),
    );
  expect(slopes({})).toEqual([
    [1, 1.2],
    [2, 1.9, 30],
  ]);
  expect(slopes({ k4: 0 })).toEqual([[1], [2, 30]]);
  expect(slopes({ k5: 1 })).toEqual([[1], [2, 30]]);
});

test("similar rules fuse, so eight partitions' rules become Z", async () => {
  const fused = (options) => run(stream(16_000), options, { partitions: 8, batchSize: 8000 });
  const [chosen, fixed, unfused] = [await fused({}), await fused({ z: 2 }), await fused({ z: 100 })];
  expect(chosen.count('rulesMerged')).toBeGreaterThan(0);
  expect([3, 5, 8, 10]).toContain(chosen.batches.at(-1).rules);
  expect(fixed.summary.rules).toBe(2);
  expect(unfused.batches.at(-1).rules).toBeGreaterThan(30);
  expect(chosen.summary.accuracy).toBeGreaterThan(0.92);
});

test('the regulariser protects against wrong pseudo-labels', async () => {
  const changed = stream(30_000, { flipped: (row) => row >= 4000 });
  const [held, free] = [await run(changed), await run(changed, { regulariser: 'none' })];
  expect(held.batches[2].pseudoLabelAccuracy).toBeLessThan(0.1);
  expect(held.batches.at(-1).accuracy).toBeGreaterThan(0.85);
  expect(free.batches.at(-1).accuracy).toBeLessThan(0.5);
});

test('each labelled row gets a noisy copy, and the first batch no pseudo-labels', async () => {
  const rows = stream(6000);
  const [full, plain] = [await run(rows), await run(rows, { augment: false, pseudo: false })];
  const rowsLearned = ({ state }) => Math.max(...state.members[0].rules.map(({ age }) => age));
  expect(full.batches.map(({ pseudoLabels }) => pseudoLabels > 1000)).toEqual([false, true, true]);
  expect([full.summary.augmented, plain.summary.augmented, plain.summary.pseudoLabels]).toEqual([1500, 0, 0]);
  expect([rowsLearned(full), rowsLearned(plain)]).toEqual([3000, 1500]);
});

test('the input mean forgets across a drift, and keeps its rows on a stationary stream', async () => {
  const monitor = async (rows, options) => (await run(rows, { delta: 0, ...options })).state.members[0].monitor;
  const shifted = stream(10_000, { shift: (row) => 3 * +(row >= 9000) });
  expect((await monitor(shifted)).inputMean[4]).toBeGreaterThan(2);
  expect((await monitor(shifted, { forgetting: 1 })).inputMean[4]).toBeLessThan(0.5);
  expect((await monitor(stream(10_000))).inputWeight).toBeGreaterThan(2500);
});
