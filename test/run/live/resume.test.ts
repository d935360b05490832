import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { noSeenLines, REMEMBERED_LINES, ReplayWatch } from '../../../src/run/live/replay.js';
import { tryLock } from '../../../src/system/locks.js';
import { csv, predictedText } from '../../store/support.js';
import { scratchFolder, stable } from '../../support/cli.js';
import { changingOrders, inWorkspace, jsonLines, live } from './support.js';

const named = { id: 'id', time: 'at', target: 'outcome' };
const learnerOf = ({ name, options }) => ({ name, options: options.members ? { members: 3 } : {} });

/** Runs each text in a process of its own, on one model file. */
async function inTurns(texts, request) {
  const saveModel = join(scratchFolder(), 'orders.model');
  const turns = [];
  for (const [at, text] of texts.entries()) {
    const isStopped = request.isStopped && at < texts.length - 1;
    turns.push(await live(text, { ...request, saveModel, resume: true, isStopped }));
  }
  return { run: turns.at(-1).run, lines: turns.flatMap(({ lines }) => lines), saveModel };
}

async function expectUnbroken(lines, cuts, request) {
  const ends = [0, ...cuts.toSorted((a, b) => a - b), lines.length];
  const pieces = ends.slice(1).map((end, at) => jsonLines(lines.slice(ends[at], end)));
  const unbroken = await live(jsonLines(lines), { ...request, isStopped: false });
  const resumed = await inTurns(pieces, request);
  expect(resumed.lines).toEqual(unbroken.lines);
  expect(stable(resumed.run)).toEqual(stable(unbroken.run));
}

describe('a stop and a resume give the predictions and the result of an unbroken run', () => {
  test('for late classes, late categories and late labels, cut at random points', async () => {
    const protocols = fc.constantFrom(
      { batchSize: 20 },
      { batchSize: 1, warmup: 20, labels: 0.5 },
      { batchSize: 7, warmup: 25, delay: 2, labels: 0.4, query: 'margin' },
      { batchSize: 10, warmup: 20, delayRows: 13, labels: 0.3, query: 'coverage' },
      { batchSeconds: 36_000, warmup: 25, delaySeconds: 50_000 },
    );
    const cases = fc.record({
      seed: fc.nat(1000),
      lag: fc.constantFrom(0, 3, 40),
      cuts: fc.array(fc.integer({ min: 8, max: 150 }), { minLength: 1, maxLength: 3 }),
      name: fc.constantFrom('linear', 'knn', 'naive-bayes', 'boost', 'wescatternet'),
      protocol: protocols,
      ask: fc.boolean(),
      isStopped: fc.boolean(),
      longest: fc.constantFrom(50, 1e6),
    });
    const property = fc.asyncProperty(cases, ({ seed, lag, cuts, name, ...request }) =>
      expectUnbroken(changingOrders(seed, 160, lag), cuts, { stream: named, learner: { name }, ...request }),
    );
    await fc.assert(property, { seed: 1, numRuns: 40, endOnFailure: true });
  });

  test.each(LEARNERS)('with $name', (definition) => {
    const request = { stream: named, learner: learnerOf(definition), protocol: { batchSize: 30 } };
    return expectUnbroken(changingOrders(1, 200, 20), [77, 190], request);
  });

  test('for CSV, whether or not the header comes again', async () => {
    const rows = changingOrders(2, 120);
    const request = { stream: { target: 'outcome', ignore: ['id', 'at'] }, protocol: { batchSize: 25 } };
    const unbroken = await live(csv(rows), request);
    const texts = [csv(rows.slice(0, 10)), csv(rows.slice(10, 60)), csv(rows.slice(60)).replace(/.*\n/, '')];
    const resumed = await inTurns(texts, request);
    expect(resumed.lines).toEqual(unbroken.lines);
    expect(stable(resumed.run)).toEqual(stable(unbroken.run));
  });
});

test.each(LEARNERS)('with --classes, the rows after N change no prediction of $name up to N', async (definition) => {
  const stream = { ...named, classes: ['disputed', 'paid', 'refused'] };
  const request = { stream, learner: learnerOf(definition), protocol: { batchSize: 30 } };
  const rows = changingOrders(3, 150);
  const changed = rows.map((row, at) => (at < 100 ? row : { ...row, shop: `new${at}`, amount: 1e4, outcome: 'paid' }));
  const [usual, other] = [await live(jsonLines(rows), request), await live(jsonLines(changed), request)];
  expect(other.lines.slice(0, 70)).toEqual(usual.lines.slice(0, 70));
});

test('the model that a stop leaves has learned its last batch, as a model of run has', async () => {
  const rows = changingOrders(4, 70);
  const stream = { target: 'outcome', ignore: ['id', 'at'] };
  const [whole, short] = [70, 60].map((count) => csv(rows.slice(0, count)));
  const predicted = async (text) => {
    const { saveModel } = await inTurns([text], { stream, protocol: { batchSize: 30 } });
    return predictedText(saveModel, { source: inWorkspace().write('rows.csv', whole) });
  };
  expect(await predicted(whole)).not.toEqual(await predicted(short));
});

describe('lines that are sent again after a restart', () => {
  test.each([
    [{ id: 'id', ignore: ['at'] }, 10],
    [{ time: 'at', ignore: ['id'] }, 0],
  ])('are neither scored nor learned twice, with %j', async (options, lag) => {
    const lines = changingOrders(5, 150, lag);
    const request = { stream: { target: 'outcome', ...options }, protocol: { batchSize: 20 } };
    const unbroken = await live(jsonLines(lines), request);
    const sent = [lines.slice(0, 12), lines.slice(0, 90), lines.slice(55, 130), lines];
    const { run, lines: printed } = await inTurns(sent.map(jsonLines), request);
    expect(printed).toEqual(unbroken.lines);
    expect(run.summary).toEqual(unbroken.summary);
    expect(run.live).toEqual({ ...unbroken.live, rowsRepeated: 35 + 130 });
  });

  test('are not confused with equal rows of the same second', async () => {
    const rows = Array.from({ length: 80 }, (_, at) => ({
      at: `2024-01-01 00:00:0${at >> 4}`,
      x: at % 2,
      y: 'ab'[at % 2],
    }));
    await expectUnbroken(rows, [37], { stream: { time: 'at' }, protocol: { batchSize: 10 } });
  });

  test.each([0, 1000])('are recognised beyond what is remembered, from row %i on', (from) => {
    const rows = 2 * REMEMBERED_LINES + 5000;
    const times = Float64Array.from({ length: rows + 10 }, (_, row) => row);
    const part = { schema: { features: [] }, labels: new Int16Array(times.length), times, ownTimes: times };
    const seen = noSeenLines();
    const first = new ReplayWatch(seen, false);
    for (let row = 0; row < rows; row++) first.isRepeatedRow(part, row);
    const second = new ReplayWatch(seen, false);
    expect(times.subarray(from).filter((row) => !second.isRepeatedRow(part, row))).toEqual(times.subarray(rows));
  });
});

describe('a trained model', () => {
  const text = jsonLines(changingOrders(6, 60));
  const request = { stream: named, protocol: { batchSize: 20 } };

  test('is replaced only with --force', async () => {
    const { saveModel } = await inTurns([text], request);
    const before = readFileSync(saveModel);
    await expect(live(text, { ...request, saveModel })).rejects.toMatchObject({
      remedy: expect.stringMatching(/--resume.*--force/),
    });
    expect(readFileSync(saveModel).equals(before)).toBe(true);
    expect((await live(text, { ...request, saveModel, force: true })).lines).toHaveLength(40);
  });

  test('is not resumed by two processes at once', async () => {
    const { saveModel } = await inTurns([text], request);
    onTestFinished(await tryLock(saveModel));
    await expect(live(text, { ...request, saveModel, resume: true })).rejects.toThrow('Another wescatter');
  });

  test('is not resumed with other settings, and the remedy works', async () => {
    const { saveModel } = await inTurns([text], request);
    const other = { ...request, protocol: { batchSize: 10 }, saveModel };
    await expect(live(text, { ...other, resume: true })).rejects.toThrow('--batch-size was 20 and is now 10');
    expect((await live(text, { ...other, fromModel: saveModel })).lines).toHaveLength(60);
  });
});
