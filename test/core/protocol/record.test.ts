import { expect, test } from 'vitest';
import { batchesOf } from '../../../src/core/protocol/batches.js';
import { Evaluation } from '../../../src/core/protocol/evaluate.js';
import { evaluateInMemory, memorySource, plainSettings } from '../../../src/core/protocol/memory-source.js';
import { stable } from '../../support/cli.js';
import { numberedStream, spy } from '../../support/spy.js';

const pattern = (rows) => numberedStream(Array.from({ length: rows }, (_, row) => +((row * row) % 7 < 2)));
const guessing = () => spy((row) => [0.5, ((row * 37) % 100) / 100]);

test('windows count scored rows, whatever the batch size', async () => {
  const stream = numberedStream([0, 0, /* scored: */ 0, -1, 1, 0, 0, -1, -1, 1]);
  for (const batchSize of [1, 3, 8]) {
    const { windows } = await evaluateInMemory(stream, spy(), { batchSize, warmup: 2, window: 2 });
    expect(windows).toMatchObject([
      { start: 2, rows: 2, accuracy: 0.5, noChange: 0.5, positiveRecall: 0, precision: null },
      { start: 5, rows: 2, accuracy: 1, noChange: 0.5, rocAuc: null },
      { start: 9, rows: 1, accuracy: 0, noChange: 0 },
    ]);
  }
});

test('the default gives about 100 windows, and the summary does not depend on their size', async () => {
  const run = (window) => evaluateInMemory(pattern(12_345), guessing(), { batchSize: 50, window });
  const [usual, tiny, huge] = [await run(undefined), await run(1), await run(1e6)];
  expect(usual.windows.length).toBeGreaterThanOrEqual(95);
  expect(usual.windows.length).toBeLessThanOrEqual(105);
  expect(tiny.windows.map(({ rows }) => rows).slice(0, 2)).toEqual([8, 8]);
  expect([tiny.summary, huge.summary]).toEqual([usual.summary, usual.summary]);
});

test('a stream of unknown length merges its batches and windows by doubling, and loses no row', async () => {
  const stream = pattern(9001);
  const settings = plainSettings(stream, { batchSize: 1, window: 2 });
  const source = memorySource({ ...stream, isEndless: true });
  const evaluation = new Evaluation(source, guessing(), settings);
  await evaluation.run(batchesOf(source, settings));
  const endless = evaluation.finish();
  const known = await evaluateInMemory(stream, guessing(), { batchSize: 1, window: 8 });
  expect(endless.summary).toEqual(known.summary);
  expect(endless.windows.map(({ start, accuracy }) => [start, accuracy])).toEqual(
    known.windows.map(({ start, accuracy }) => [start, accuracy]),
  );
  expect(endless.batches).toHaveLength(Math.ceil(9001 / 8));
  expect(stable(endless.batches[1])).toMatchObject({ batches: 8, rows: 8, rowsTested: 8, labels: 8 });
});

test('a threshold decides the positive class, and the best of the others takes the rest', async () => {
  const scores = [[], [0.7, 0.1, 0.2], [0.5, 0.3, 0.2], [0.1, 0.1, 0.8], [0.2, 0.7, 0.1]];
  const stream = { ...numberedStream([0, 0, 1, 1, 2], ['a', 'b', 'c']), positive: 1 };
  const { summary } = await evaluateInMemory(
    stream,
    spy((row) => scores[row]),
    { batchSize: 1, threshold: 0.3 },
  );
  expect(summary.confusion).toEqual([
    [1, 0, 0],
    [0, 1, 1],
    [0, 1, 0],
  ]);
  expect(summary).toMatchObject({ precision: 0.5, positiveRecall: 0.5, f1: 0.5, rocAuc: 0.375 });
});

test('alarms are dated to when they were raised, and the first after each drift detects it', async () => {
  const learn = (batch) => ({ events: { drifts: +[0, 2, 3, 7].includes(batch.index) } });
  const stream = { ...pattern(100), drifts: [25, 50, 60, 95] };
  const { summary, batches } = await evaluateInMemory(
    stream,
    { ...spy(), learn },
    { batchSize: 10, delay: 1, maxDelay: 30 },
  );
  expect(summary.detection).toEqual({
    alarms: [19, 39, 49, 89],
    f1: 0.5,
    delay: (14 + 29) / 2,
    missed: 2,
    falseAlarms: 2,
  });
  expect(batches.flatMap(({ events }, at) => (events.drifts ? at : []))).toEqual([0, 2, 3, 7]);
});

test('without known drifts, alarms are listed and not judged', async () => {
  const learn = () => ({ events: { drifts: 1 } });
  const { summary } = await evaluateInMemory(pattern(4), { ...spy(), learn }, { batchSize: 2 });
  expect(summary.detection).toEqual({ alarms: [1, 3], f1: null, delay: null, missed: null, falseAlarms: null });
});

test('pseudo-labels count as learned unless the learner says how many were', async () => {
  const pseudoLabels = Int16Array.of(0, 0, -1);
  const learner = {
    ...spy(),
    observe: () => ({ pseudoLabels }),
    learn: () => ({ pseudoLabels, pseudoLabelsLearned: 1 }),
  };
  const { summary } = await evaluateInMemory(pattern(6), learner, { batchSize: 3 });
  expect(summary).toMatchObject({ pseudoLabels: 8, pseudoLabelsLearned: 6 });
});

test('a learner that reuses its score array is scored, and queried, on what it predicted', async () => {
  const careful = guessing();
  const shared = new Float32Array(20);
  const reusing = guessing();
  const careless = {
    predict: async (batch) => {
      shared.set(await reusing.predict(batch));
      return shared;
    },
    learn: (batch, oracle) => {
      shared.fill(0);
      return reusing.learn(batch, oracle);
    },
  };
  const run = (learner) => evaluateInMemory(pattern(200), learner, { batchSize: 10, labels: 0.3, query: 'margin' });
  expect(stable(await run(careless))).toEqual(stable(await run(careful)));
  expect(reusing.calls).toEqual(careful.calls);
});
