import { expect, test } from 'vitest';
import { evaluateInMemory } from '../../../src/core/protocol/memory-source.js';
import { Random } from '../../../src/core/support/random.js';
import { callsOf, numberedStream, purchasesOf, spy } from '../../support/spy.js';

const zeros = (rows) => numberedStream(Array(rows).fill(0));

test('the first batch only trains, later ones are predicted and then learned, and a short last one counts', async () => {
  const learner = spy();
  const { summary } = await evaluateInMemory(zeros(5), learner, { batchSize: 2 });
  expect(callsOf(learner)).toEqual(['learn 0,1', 'predict 2,3', 'learn 2,3', 'predict 4', 'learn 4']);
  expect(summary).toMatchObject({ rowsTested: 3, labelsUsed: 5, batches: 3 });
});

test('with a delay of two, a batch is learned after the second batch behind it is predicted', async () => {
  const learner = spy();
  const { summary } = await evaluateInMemory(zeros(4), learner, { batchSize: 1, delay: 2 });
  expect(callsOf(learner)).toEqual(['predict 1', 'predict 2', 'learn 0', 'predict 3', 'learn 1']);
  expect(summary).toMatchObject({ rowsTested: 1, rowsBeforeLabels: 2, labelsUsed: 2, labelsNeverArrived: 2 });
});

test.each([
  [{}, 0],
  [{ delay: 3 }, 30],
  [{ delayRows: 25 }, 30],
  [{ delay: 3, warmup: 10 }, 0],
])(
  "with %j, %i rows are unscored until the first batch's labels are due, at any budget",
  async (settings, unscored) => {
    for (const labels of [0, 0.01, 1]) {
      const { summary } = await evaluateInMemory(zeros(100), spy(), { batchSize: 10, labels, ...settings });
      expect(summary).toMatchObject({ rowsBeforeLabels: unscored, rowsTested: 90 - unscored });
    }
  },
);

test('rows are unscored until some label has been due, if the stream starts without any', async () => {
  const { summary } = await evaluateInMemory(numberedStream([-1, -1, -1, 0, 0, 1]), spy(), { batchSize: 2 });
  expect(summary).toMatchObject({ rowsBeforeLabels: 1, rowsTested: 2 });
});

test('a budget that floats round down is still spent whole', async () => {
  const { summary } = await evaluateInMemory(zeros(100), spy(), { batchSize: 100, labels: 0.29 });
  expect(summary.labelsUsed).toBe(29);
});

test('rows without a label are neither sold, scored nor counted towards the budget', async () => {
  const learner = spy();
  const stream = numberedStream([0, -1, -1, 0, -1, 1, -1, 0]);
  const { summary } = await evaluateInMemory(stream, learner, { batchSize: 4, labels: 0.5 });
  expect(purchasesOf(learner)).toEqual([[expect.toBeOneOf([0, 3])], [expect.toBeOneOf([5, 7])]]);
  expect(summary).toMatchObject({ rowsTested: 2, accuracy: 0.5 });
});

test('a smaller budget buys some of the rows of a larger one, and another seed buys others', async () => {
  const rowsFor = async (settings) => {
    const learner = spy();
    await evaluateInMemory(zeros(400), learner, { batchSize: 100, ...settings });
    return purchasesOf(learner).flat();
  };
  const large = await rowsFor({ labels: 0.5 });
  expect(large).toEqual(expect.arrayContaining(await rowsFor({ labels: 0.1 })));
  expect(await rowsFor({ labels: 0.5, seed: 2 })).not.toEqual(large);
});

test('every row is as likely to be bought as any other', async () => {
  const learner = spy();
  await evaluateInMemory(zeros(40_000), learner, { batchSize: 10, labels: 0.3 });
  const counts = Array(10).fill(0);
  for (const row of purchasesOf(learner).flat()) counts[row % 10]++;
  // Binomial(4000, 0.3) has a deviation of 29.
  for (const count of counts) expect(Math.abs(count - 1200)).toBeLessThan(4 * 29);
});

test('asking again is free, overspending throws, and an oracle sells nothing after its batch', async () => {
  const oracles = [];
  const learn = async (_batch, oracle) => {
    for (const old of oracles) expect(() => old.ask(Uint32Array.of(0))).toThrow('0 left');
    expect([...oracle.ask(Uint32Array.of(3, 3, 1)).labels]).toEqual([1, 1, 0]);
    expect([...oracle.ask(Uint32Array.of(1)).labels]).toEqual([0]);
    expect(() => oracle.ask(Uint32Array.of(2))).toThrow('asked for 1 labels');
    expect(oracle.countCorrect).toBeUndefined();
    oracles.push(oracle);
    return {};
  };
  const stream = numberedStream([0, 0, 0, 1, 0, 0, 0, 1]);
  const { summary } = await evaluateInMemory(stream, { ...spy(), learn }, { batchSize: 4, labels: 0.5 });
  expect(summary.labelsUsed).toBe(4);
});

test('the summary of a hand-worked stream', async () => {
  const actual = [0, 0, 1, 2, /* scored: */ 0, 0, 1, 1, 1, 1, 2, 0, 2, 2];
  const guesses = [0, 0, 0, 0, /* scored: */ 0, 1, 1, 1, 1, 0, 2, 0, 0, 2];
  const learner = spy((row) => [0, 1, 2].map((label) => +(label === guesses[row])));
  const { summary } = await evaluateInMemory(numberedStream(actual, ['a', 'b', 'c']), learner, { batchSize: 4 });
  expect(summary.confusion).toEqual([
    [2, 1, 0],
    [1, 3, 0],
    [1, 0, 2],
  ]);
  // The majority guesses are a, a (of a tie) and a (of a tie), and right on 2, 1 and 0 rows.
  const expected = {
    accuracy: 0.7,
    accuracyStd: Math.sqrt(1 / 48),
    balancedAccuracy: (2 / 3 + 3 / 4 + 2 / 3) / 3,
    gMean: Math.cbrt(1 / 3),
    macroF1: (4 / 7 + 3 / 4 + 4 / 5) / 3,
    kappa: (0.7 - 0.34) / 0.66,
    majority: 0.3,
    noChange: 0.5,
    kappaM: 4 / 7,
    kappaT: 0.4,
  };
  for (const [name, value] of Object.entries(expected)) expect(summary[name], name).toBeCloseTo(value, 12);
  expect(summary.rocAuc).toBeNull();
});

test.each([
  ['margins near 0', (z) => z / 1000],
  ['probabilities near 0 and 1', (z) => Math.tanh(2 * z)],
  ['large margins', (z) => 1000 * z],
])('ROC-AUC and PR-AUC agree with their definitions, for %s', async (_name, marginOf) => {
  const random = new Random(1, 'auc');
  const labels = Array.from({ length: 2000 }, () => +(random.below(4) === 0));
  const margins = labels.map((label) => Math.fround(marginOf(random.normal() + label - 0.5)));
  const learner = spy((row) => [0, margins[row]]);
  const { summary } = await evaluateInMemory(numberedStream(labels), learner, { batchSize: 500 });
  const [negatives, positives] = [0, 1].map((label) => margins.filter((_, row) => row >= 500 && labels[row] === label));
  const meanOver = (values, of) => values.reduce((total, value) => total + of(value), 0) / values.length;
  const atLeast = (values, limit) => values.filter((value) => value >= limit).length;
  const rocAuc = meanOver(positives, (high) => meanOver(negatives, (low) => (1 + Math.sign(high - low)) / 2));
  const prAuc = meanOver(positives, (cut) => 1 / (1 + atLeast(negatives, cut) / atLeast(positives, cut)));
  expect(Math.abs(summary.rocAuc - rocAuc)).toBeLessThan(2e-4);
  expect(Math.abs(summary.prAuc - prAuc)).toBeLessThan(1e-3);
});

test('undefined figures are null', async () => {
  const { summary } = await evaluateInMemory(zeros(4), spy(), { batchSize: 2 });
  expect(summary).toMatchObject({ accuracy: 1, accuracyStd: null, kappa: null, kappaM: null, rocAuc: null });
});

test('a long run keeps at most 2,000 entries, and its summary stays exact', async () => {
  const labels = Array.from({ length: 4501 }, (_, row) => +(row % 3 === 0));
  const { summary, batches } = await evaluateInMemory(numberedStream(labels), spy(), { batchSize: 1 });
  expect(batches).toHaveLength(1501);
  expect(batches.reduce((rows, batch) => rows + batch.rows, 0)).toBe(4501);
  expect(summary.accuracy).toBe(2 / 3);
});

test('pseudo-labels are scored against the true labels', async () => {
  const learn = async () => ({ pseudoLabels: Int16Array.of(0, 0, 0, -1) });
  const stream = numberedStream([0, 1, -1, 1, 0, 0, 0, 0]);
  const { summary } = await evaluateInMemory(stream, { ...spy(), learn }, { batchSize: 4 });
  expect(summary).toMatchObject({ pseudoLabels: 6, pseudoLabelAccuracy: 0.8 });
});

test.each([
  [[Number.NaN, 0], 'not finite'],
  [[1], '2 scores for 2 rows of 2 classes'],
])('the scores %j stop the run', async (scores, message) => {
  const learner = spy(() => scores);
  await expect(evaluateInMemory(zeros(4), learner, { batchSize: 2 })).rejects.toThrow(message);
});

test('a warm-up may be a share of the rows, rounded down', async () => {
  const { summary } = await evaluateInMemory(zeros(119), spy(), { batchSize: 10, warmupPercent: 5 });
  expect(summary).toMatchObject({ warmupLabels: 5, rowsTested: 114 });
});
