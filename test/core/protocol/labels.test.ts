import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { evaluateInMemory } from '../../../src/core/protocol/memory-source.js';
import { callsOf, numberedStream, observingSpy, purchasesOf, spy } from '../../support/spy.js';

const NEVER = Number.POSITIVE_INFINITY;
const DAY = 86_400_000;
const zeros = (rows) => numberedStream(Array(rows).fill(0));
const timed = (times, labelTimes = undefined) => ({
  ...zeros(times.length),
  times: Float64Array.from(times),
  labelTimes: labelTimes && Float64Array.from(labelTimes),
});

describe('a warm-up', () => {
  test('is cut by the batch size, comes with all its labels outside the budget, and every later row is scored', async () => {
    const learner = spy();
    const { summary } = await evaluateInMemory(zeros(9), learner, { batchSize: 2, warmup: 3, labels: 0.5 });
    expect(callsOf(learner).slice(0, 4)).toEqual(['learn 0,1', 'learn 2', 'predict 3,4', 'learn 3,4']);
    expect(summary).toMatchObject({ warmupLabels: 3, labelsUsed: 3, rowsTested: 6, rowsBeforeLabels: 0 });
  });

  test('without a budget is the initially labelled stream', async () => {
    const learner = spy();
    await evaluateInMemory(zeros(6), learner, { batchSize: 2, warmup: 2, labels: 0 });
    expect(purchasesOf(learner)).toEqual([[0, 1], [], []]);
  });

  test('ignores the delay', async () => {
    const learner = spy();
    await evaluateInMemory(zeros(5), learner, { batchSize: 1, warmup: 2, delay: 1 });
    expect(callsOf(learner).join('; ')).toBe('learn 0; learn 1; predict 2; predict 3; learn 2; predict 4; learn 3');
  });

  test('obeys label times, and its labels stay free when they come with others', async () => {
    const learner = spy();
    const stream = timed([0, 1, 2, 3, 4, 5], [3, 4, 4, 4, NEVER, NEVER]);
    const { summary } = await evaluateInMemory(stream, learner, { batchSize: 2, warmup: 2, labels: 0.5 });
    expect(callsOf(learner)).toEqual(['predict 2,3', 'learn 0,1,2,3', 'predict 4,5']);
    expect(purchasesOf(learner)).toEqual([[0, 1, expect.toBeOneOf([2, 3])]]);
    expect(summary).toMatchObject({ warmupLabels: 2, labelsUsed: 1, labelsNeverArrived: 1, rowsBeforeLabels: 2 });
  });

  test('cannot have its allowance spent on other rows', async () => {
    const learn = (_batch, oracle) => oracle.ask(Uint32Array.of(2, 3));
    const stream = timed([0, 1, 2, 3, 4], [3, 4, 4, 4, 9]);
    const run = evaluateInMemory(stream, { ...spy(), learn }, { batchSize: 2, warmup: 2, labels: 0.5 });
    await expect(run).rejects.toThrow('2 labels outside the warm-up');
  });
});

test('rows that are predicted before any label has arrived are counted', async () => {
  const { summary } = await evaluateInMemory(zeros(20), spy(), { batchSize: 2, delay: 3 });
  expect(summary.rowsBeforeLabels).toBe(6);
});

test('with a delay of four rows, a label is due before the row four later, and rows are observed on arrival', async () => {
  const learner = observingSpy();
  await evaluateInMemory(zeros(6), learner, { batchSize: 2, delayRows: 4 });
  expect(callsOf(learner).join('; ')).toBe(
    'observe 0,1; predict 2,3; observe 2,3; learn 0; predict 4,5; observe 4,5; learn 1,2',
  );
});

test('a count for each batch is bought whatever the size of the batch', async () => {
  const learner = spy();
  const { summary } = await evaluateInMemory(zeros(32), learner, { batchSize: 10, labelsPerBatch: 3, delay: 0 });
  expect(purchasesOf(learner).map(({ length }) => length)).toEqual([3, 3, 3, 2]);
  expect(summary.labelsUsed).toBe(11);
});

test('days are cut in UTC, an empty day makes no batch, and a week starts on Monday', async () => {
  const monday = Date.UTC(2024, 0, 1);
  const stream = timed([-1, 0, DAY - 1, 3 * DAY, 7 * DAY].map((offset) => monday + offset));
  const records = async (batchSeconds) =>
    (await evaluateInMemory(stream, spy(), { batchSeconds })).batches.map(
      ({ time, rows }) => `${time.slice(5, 13)} ${rows}`,
    );
  expect(await records(86_400)).toEqual(['12-31T00 1', '01-01T00 2', '01-04T00 1', '01-08T00 1']);
  expect(await records(7 * 86_400)).toEqual(['12-25T00 1', '01-01T00 3', '01-08T00 1']);
});

test("a label is due once the next batch's first row is no earlier", async () => {
  const learner = spy();
  await evaluateInMemory(timed([0, 1000, 2000, 2999, 3000]), learner, { batchSize: 1, delaySeconds: 2 });
  expect(callsOf(learner).join('; ')).toBe('predict 1; learn 0; predict 2; predict 3; learn 1; predict 4');
});

test('labels come in the order in which they fell due, and one that never comes is still scored', async () => {
  const learner = spy();
  const stream = timed([0, 1, 2, 3, 10], [9, NEVER, 4, 4, 11]);
  const { summary } = await evaluateInMemory(stream, learner, { batchSize: 2 });
  expect(callsOf(learner)).toEqual(['predict 2,3', 'learn 2,3,0', 'predict 4']);
  expect(summary).toMatchObject({ rowsTested: 1, rowsBeforeLabels: 2, labelsUsed: 3, labelsNeverArrived: 2 });
});

test('no label affects a prediction made before it was due, and observe sees none', async () => {
  const ROWS = 24;
  const delays = fc.oneof(
    fc.record({ delay: fc.nat(4) }),
    fc.record({ delayRows: fc.nat(12) }),
    fc.record({ delaySeconds: fc.nat(12) }),
  );
  const lags = fc.option(fc.array(fc.oneof(fc.nat(9), fc.constant(NEVER)), { minLength: ROWS, maxLength: ROWS }));
  const settings = fc.record({
    batchSize: fc.integer({ min: 1, max: 7 }),
    warmup: fc.nat(9),
    labels: fc.constantFrom(0.5, 1),
    query: fc.constantFrom('random', 'margin'),
  });
  const property = fc.asyncProperty(settings, delays, lags, fc.nat(ROWS - 1), async (common, delay, lag, changed) => {
    const { batchSize, warmup } = common;
    const times = Array.from({ length: ROWS }, (_, row) => 1000 * row);
    const stream = timed(
      times,
      lag?.map((seconds, row) => times[row] + 1000 * seconds),
    );
    /** Its scores reveal every label that it has been told, and whatever it can find in an observed batch. */
    const scoresWith = async (labels) => {
      const [scores, known] = [[], { sum: 0 }];
      const learner = {
        predict: (batch) => {
          for (const row of batch.features()) scores[row] = known.sum;
          return new Float32Array(2 * batch.rows).map((_, at) => (at % 2) * (known.sum + at));
        },
        observe: (...given) => {
          for (const letter of JSON.stringify(given)) known.sum += letter.charCodeAt(0);
        },
        learn: (_batch, oracle) => {
          for (const label of oracle.draw().labels) known.sum += label;
          return {};
        },
      };
      await evaluateInMemory({ ...stream, labels }, learner, { ...common, ...delay });
      return scores;
    };
    const batchEnd =
      changed < warmup
        ? Math.min(warmup, batchSize * (Math.floor(changed / batchSize) + 1))
        : warmup + batchSize * (Math.floor((changed - warmup) / batchSize) + 1);
    const byDelay =
      changed < warmup
        ? 0
        : Math.max(batchEnd + batchSize * (delay.delay ?? 0), changed + (delay.delayRows ?? delay.delaySeconds ?? 0));
    const dueAt = Math.max(batchEnd, byDelay, changed + (lag?.[changed] ?? 0));
    const [before, after] = [await scoresWith(stream.labels), await scoresWith(stream.labels.with(changed, 1))];
    expect(after.slice(0, dueAt)).toEqual(before.slice(0, dueAt));
    // Nor is a label withheld: with every label bought, it has its effect from the first batch that starts when it is due.
    if (common.labels === 1 && dueAt + batchSize < ROWS) expect(after.at(-1)).toBe(before.at(-1) + 1);
  });
  await fc.assert(property, { seed: 1, numRuns: 400 });
});
