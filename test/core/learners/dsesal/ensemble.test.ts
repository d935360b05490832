import { describe, expect, test } from 'vitest';
import { PROPERTIES } from '../../../../src/core/contract/properties.js';
import { AWKWARD_STREAMS, driftingStream } from '../../../../src/core/contract/streams.js';
import { trace } from '../../../../src/core/contract/trace.js';
import { hasFallen } from '../../../../src/core/learners/dsesal/guard.js';
import { dsesalLearners } from '../../../../src/core/learners/dsesal/index.js';
import { labelsAllowed } from '../../../../src/core/protocol/labels/budget.js';
import { BatchOracle, countLabelled } from '../../../../src/core/protocol/labels/oracle.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { findGenerator } from '../../../../src/data/generators/index.js';
import { workspace } from '../../../support/cli.js';

const NAMES = ['dsesal', 'sesal', 'mv', 'random-sampling', 'uncertainty-sampling'];
const PAPER = { labels: 0.1, batchSize: 500 };

function subject(name, given = {}) {
  const definition = dsesalLearners.find((known) => known.name === name);
  return { definition, options: resolveOptions(name, definition.options, given) };
}

function generated(name) {
  const { schema, blocks } = findGenerator(name);
  return { schema, ...[...blocks(1)][0] };
}

const fourClasses = generated('c4-I6k-d10-p5-N1000-t0.1-h0.2');
const total = (records, field) => records.reduce((sum, record) => sum + field(record), 0);

test.for(['validated', 'paper'])('with beta 0 and %s weights, sesal and dsesal equal mv', async (weights) => {
  const run = async (name, given) => (await trace(subject(name, { weights, ...given }), fourClasses, PAPER)).settled;
  const mv = await run('mv', {});
  expect(await run('sesal', { beta: 0 })).toEqual(mv);
  expect(await run('dsesal', { beta: 0 })).toEqual(mv);
  expect(await run('sesal', {})).not.toEqual(mv);
});

describe.for(NAMES)('%s', (name) => {
  test('spends exactly the budget after every batch', async () => {
    for (const stream of [driftingStream(), AWKWARD_STREAMS['a partly labelled stream'](driftingStream())]) {
      for (const [labels, batchSize] of [
        [0.1, 500],
        [0.013, 37],
        [0.29, 100],
        [0.95, 120],
        [1, 120],
        [0.3, 1],
      ]) {
        let [rows, bought] = [0, 0];
        for (const batch of (await trace(subject(name), stream, { labels, batchSize })).settled) {
          rows += countLabelled(batch.labels);
          bought += total(batch.revealed, Number);
          expect(labelsAllowed(labels, rows) - bought).toBeOneOf([0, 1]);
        }
      }
    }
  });

  test('learns from batches of 166,667 rows', async () => {
    const [{ blocks, schema }, rows] = [findGenerator('sea:rows=333334,drift=none,noise=0'), 333_334];
    const stream = { schema, features: new Float32Array(3 * rows), labels: new Int16Array(rows) };
    let start = 0;
    for (const { features, labels } of blocks(1)) {
      stream.features.set(features, 3 * start);
      stream.labels.set(labels, start);
      start += labels.length;
    }
    const { definition, options } = subject(name);
    const learner = definition.create(schema, options, 1);
    const { summary } = await evaluateInMemory(stream, learner, { labels: 0.1, batchSize: 166_667 });
    expect(summary.labelsUsed).toBe(33_333);
    expect(summary.accuracy).toBeGreaterThan(0.98);
  });
});

test('the ensemble holds the latest trees only, and so forgets a concept', async () => {
  const { records } = await trace(subject('mv', { trees: 3 }), driftingStream(1200), { labels: 0.5 });
  expect(records.map(({ models }) => models)).toEqual([1, 2, 3, 3, 3, 3, 3, 3, 3, 3]);
  expect(records[5].accuracy).toBeLessThan(0.5);
  expect(records[9].accuracy).toBeGreaterThan(0.8);
});

test.for([
  ['mv', {}],
  ['uncertainty-sampling', {}],
  ['uncertainty-sampling', { selection: 'ensemble-uncertainty' }],
])('%s %o buys the rows whose class is in doubt', async ([name, given]) => {
  // Below 0.5 every row is of class 0. Above it the classes are mixed, two to one.
  const { schema, features } = generated('hyperplane:features=1,rows=10000');
  const stream = { schema, features, labels: Int16Array.from(features, (x, row) => +(x > 0.5 && row % 3 > 0)) };
  const { settled } = await trace(subject(name, { ...given, seedShare: 0.1 }), stream, {
    labels: 0.15,
    batchSize: 1000,
  });
  const bought = settled.flatMap(({ start, revealed }) => [
    ...features.subarray(start, start + 1000).filter((_, row) => revealed[row]),
  ]);
  // Two thirds are the random seed, so chance gives a half and the most is two thirds.
  expect(bought.filter((x) => x > 0.5).length / bought.length).toBeGreaterThan(0.6);
});

describe('self-training', () => {
  test('sesal fills its cap, less the seed where the listing is followed', async () => {
    const counts = async (given) =>
      new Set((await trace(subject('sesal', given), fourClasses, PAPER)).records.map((record) => record.pseudoLabels));
    expect(await counts({})).toEqual(new Set([50]));
    expect(await counts({ betaCountsSeed: true })).toEqual(new Set([37]));
  });

  test('the ensemble teaches better than the new tree, and the oracle without fault', async () => {
    const rightShare = async (teacher) => {
      const { records } = await trace(subject('sesal', { teacher }), fourClasses, PAPER);
      return total(records, (record) => record.pseudoLabelAccuracy) / records.length;
    };
    expect(await rightShare('ensemble')).toBeGreaterThan(await rightShare('tree'));
    expect(await rightShare('oracle')).toBe(1);
  });
});

describe('the guard', () => {
  test.for([
    ['never objects to the first round', [90, 10], false],
    ['lets equal scores pass', [50, 50, 50], false],
    ['objects to any fall when the first round changed nothing', [50, 50, 49], true],
    ['allows a fall of the tolerance', [50, 54, 50], false],
    ['objects to a fall beyond it', [50, 54, 49], true],
    ['allows half the tolerance over two rounds', [50, 54, 53, 52], false],
    ['objects to more over two rounds', [50, 54, 53, 51], true],
  ])('%s', ([, scores, expected]) => {
    expect(hasFallen(scores)).toBe(expected);
  });

  /** Learns one chunk from an oracle that gives the guard these scores in turn. */
  async function learnOnce(name, given, scores = []) {
    const { definition, options } = subject(name, given);
    const learner = definition.create(fourClasses.schema, options, 1);
    const batch = new MemoryBatch(0, 1000, fourClasses.features.slice(0, 10_000));
    const oracle = new BatchOracle(fourClasses.labels.slice(0, 1000), { allowance: 100, seed: 1, batch: 0 });
    oracle.countCorrect = () => scores.shift();
    const { pseudoLabels, events } = await learner.learn(batch, oracle);
    return { pseudoLabels, events, snapshot: await learner.snapshot(), scores: await learner.predict(batch) };
  }

  test('a rollback in round 4 leaves exactly what three rounds leave', async () => {
    const rolledBack = await learnOnce('dsesal', { guard: 'oracle' }, [500, 502, 502, 503, 480]);
    expect(countLabelled(rolledBack.pseudoLabels)).toBe(30);
    expect(rolledBack).toEqual({ ...(await learnOnce('sesal', { beta: 0.03 })), events: { rollbacks: 1 } });
  });

  test('without a fall dsesal equals sesal', async () => {
    const steady = await learnOnce('dsesal', { guard: 'oracle' }, Array(11).fill(500));
    expect(steady).toEqual({ ...(await learnOnce('sesal', {})), events: { rollbacks: 0 } });
  });

  test.for(['holdout', 'seed', 'agreement', 'oracle'])('guard=%s rolls back on a real stream', async (guard) => {
    const { records } = await trace(subject('dsesal', { guard }), fourClasses, { ...PAPER, batchSize: 1000 });
    expect(total(records, ({ events }) => events.rollbacks ?? 0)).toBeGreaterThan(0);
    for (const { events, pseudoLabels } of records) expect(pseudoLabels < 100).toBe(events.rollbacks === 1);
  });
});

describe('hidden labels', () => {
  const leakTest = PROPERTIES.find(({ name }) => name.startsWith('hidden labels'));

  test.for([
    { guard: 'seed' },
    { guard: 'agreement' },
    { teacher: 'ensemble' },
    { weights: 'paper' },
    { selection: 'ensemble-uncertainty' },
  ])('%o reads none', async (given) => {
    await expect(leakTest.check(subject('dsesal', given))).resolves.toBeUndefined();
  });

  test.for(['guard', 'teacher'])('%s=oracle does read them, and its table says so', async (key) => {
    await expect(leakTest.check(subject('dsesal', { [key]: 'oracle', seedShare: 0.1, beta: 0.5 }))).rejects.toThrow(
      /did not buy/,
    );
    const { stdout } = await workspace().run(['run', 'sea:rows=2000', '--learner', 'dsesal', '--set', `${key}=oracle`]);
    expect(stdout).toMatch(/hidden labels/);
  });
});

test("a run reports the paper's scores beside the prequential one", async () => {
  const call = 'run c4-I3k-d10-p5-N1000-t0.1-h0.2 --learner mv --set weights=paper --folds 10'.split(' ');
  const [{ summary, protocol }] = (await workspace().json(call)).runs;
  expect(protocol).toMatchObject({ ...PAPER, readsHiddenLabels: false });
  // Only the same-chunk score includes rows that the trees were trained on.
  for (const other of ['accuracy', 'unqueriedAccuracy', 'holdoutAccuracy']) {
    expect(summary[other]).toBeGreaterThan(0.25);
    expect(summary[other]).toBeLessThan(summary.sameChunkAccuracy);
  }
});
