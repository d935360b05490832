import { describe, expect, test } from 'vitest';
import { numericSchema } from '../../../../src/core/schema.js';
import { Random } from '../../../../src/core/support/random.js';
import { unpack } from '../../../../src/core/support/snapshot.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { learnerFor } from '../../../support/generated.js';

const WIDTH = 3;
const ROWS = 9000;
const schema = numericSchema(WIDTH, ['a', 'b']);
const random = new Random(1, 'rows');
/** The last feature shifts in the middle of every 1,500 rows, which adds members. */
const features = new Float32Array(ROWS * WIDTH).map(
  (_, at) => random.normal() + (at % WIDTH === 2 && (at / WIDTH) % 1500 > 750 ? 4 : 0),
);
const labelOf = (row) => +(features[row * WIDTH] + features[row * WIDTH + 1] > 0);

const batchAt = (index, start, rows, partitions = 1) =>
  new MemoryBatch(index, rows, features.subarray(start * WIDTH, (start + rows) * WIDTH), partitions);

/** Sells the label of every fourth row of the stream. */
function oracleAt(start, count) {
  const rows = Uint32Array.from({ length: count }, (_, row) => row).filter((row) => (start + row) % 4 === 0);
  return { draw: () => ({ rows, labels: Uint16Array.from(rows, (row) => labelOf(start + row)) }) };
}

async function trained(name, options = {}) {
  const learner = learnerFor({ schema }, name, options);
  for (let index = 0; index < 4; index++) {
    await learner.learn(batchAt(index, 1500 * index, 1500, 3), oracleAt(1500 * index, 1500));
  }
  return learner;
}

describe.each(['wescatternet', 'scatternet', 'linear'])('%s', (name) => {
  test.each([[[1, 1, 1, 300, 2, 1, 1194]], [[700, 1, 799]], [[1, 7, 1, 1]]])(
    'predicts pieces of %j rows as it predicts them whole, and then learns the same',
    async (sizes) => {
      const [whole, inPieces] = [await trained(name), await trained(name)];
      const scores = [];
      let offset = 0;
      for (const rows of sizes) {
        scores.push(...(await inPieces.predict(Object.assign(batchAt(4, 6000 + offset, rows), { offset }))));
        offset += rows;
      }
      const batch = batchAt(4, 6000, offset);
      expect(scores).toEqual([...(await whole.predict(batch))]);
      expect(await inPieces.learn(batchAt(4, 6000, offset), oracleAt(6000, offset))).toEqual(
        await whole.learn(batch, oracleAt(6000, offset)),
      );
      expect(await inPieces.snapshot()).toEqual(await whole.snapshot());
    },
  );

  test('learns batches of any size the same way, whatever it predicted last', async () => {
    const [inStep, delayed] = [await trained(name), await trained(name)];
    let start = 6000;
    for (const [index, rows] of [1, 1, 40, 600, 1, 99, 100, 3, 1200, 1].entries()) {
      const batch = batchAt(index, start, rows, 2);
      await inStep.predict(batch);
      await delayed.predict(batchAt(index, 10 * index, [1, rows, 250][index % 3]));
      expect(await delayed.learn(batchAt(index, start, rows, 2), oracleAt(start, rows))).toEqual(
        await inStep.learn(batch, oracleAt(start, rows)),
      );
      start += rows;
    }
    expect(await delayed.snapshot()).toEqual(await inStep.snapshot());
    const scores = await delayed.predict(batchAt(10, start, 900));
    const right = Array.from(
      { length: 900 },
      (_, row) => +(scores[2 * row + 1] > scores[2 * row]) === labelOf(start + row),
    );
    expect(right.filter(Boolean).length).toBeGreaterThan(850);
  });
});

test('a partition learns at most 25 of its pseudo-labels, and all of them without the regulariser', async () => {
  const counts = async (options) => {
    const learner = await trained('wescatternet', options);
    const { pseudoLabels, pseudoLabelsLearned } = await learner.learn(batchAt(4, 6000, 1500, 2), oracleAt(6000, 1500));
    return { given: pseudoLabels.filter((label) => label >= 0).length, learned: pseudoLabelsLearned };
  };
  const [held, free] = [await counts({}), await counts({ regulariser: 'none' })];
  expect(held.given).toBeGreaterThan(500);
  expect(held.learned).toBeGreaterThan(0);
  expect(held.learned).toBeLessThanOrEqual(50);
  expect(free.learned).toBe(free.given);
});

test('a snapshot of version 1 has the declared layout', async () => {
  const state = unpack(1, await (await trained('wescatternet')).snapshot());
  const fieldsOf = (value) => Object.keys(value).sort().join(' ');
  const [member] = state.members;
  expect(state.members.length).toBeGreaterThan(1);
  expect(
    [
      state,
      state.buffer,
      state.sample,
      state.untested,
      member,
      member.rules[0],
      member.monitor,
      member.monitor.bias,
    ].map(fieldsOf),
  ).toEqual([
    'buffer labelsSeen labelsSinceReview members rounds sample scaler untested',
    'features labelledRows labels pseudoLabels',
    'features labels',
    'ranges segments',
    'lag monitor rules votingWeight',
    'age firing gained information support weights',
    'bias inputMean inputWeight rowsSinceChange variance',
    'count lowestDeviation lowestMean mean squares',
  ]);
});
