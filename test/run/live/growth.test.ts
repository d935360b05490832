import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { csv } from '../../store/support.js';
import { describeWith, shared } from '../../support/available.js';
import { workspace } from '../../support/cli.js';
import { changingOrders, HOUR, jsonLines, live } from './support.js';

const plain = { target: 'outcome', ignore: ['id', 'at'] };

test('a new class is first a mistake and is then learned, and the result orders the classes by name', async () => {
  const rows = changingOrders(1, 600);
  const { stream, summary, lines } = await live(csv(rows), { stream: plain, protocol: { batchSize: 20 } });
  const confusion = ['disputed', 'paid', 'refused'].map((actual, _, classes) =>
    classes.map(
      (name) => lines.filter(({ row, predicted }) => rows[row - 1].outcome === actual && predicted === name).length,
    ),
  );
  expect(stream.classes).toEqual(['disputed', 'paid', 'refused']);
  expect(summary.confusion).toEqual(confusion);
  expect(summary.rowsTested).toBe(580);
  expect(Object.keys(lines[0])).toEqual(['row', 'predicted', 'score_paid', 'score_refused']);
  expect(lines[rows.findIndex(({ outcome }) => outcome === 'disputed') - 20].predicted).not.toBe('disputed');
  expect(confusion[0][0]).toBeGreaterThan(0);
});

test('run --from-model and live --from-model take new classes and categories alike, and buy as they should', async () => {
  const { json, write, folder } = workspace();
  const rows = changingOrders(2, 400).map(({ id: _id, at: _at, ...row }) => row);
  const flags = ['--batch-size', 20, '--workers', 1];
  await json(['run', write('a.csv', csv(rows.slice(0, 100))), '--learner', 'knn', '--save-model', 'm', ...flags]);
  const later = ['run', write('b.csv', csv(rows.slice(100))), '--from-model', 'm', ...flags];
  const [run] = (await json([...later, '--labels', 1])).runs;
  const { summary, stream } = await live(csv(rows.slice(100)), {
    learner: {},
    fromModel: join(folder, 'm'),
    protocol: {},
  });
  expect(stream.classes).toEqual(run.stream.classes);
  expect(summary).toMatchObject({ labelsUsed: 300, confusion: run.summary.confusion });
  expect(run.summary.recall[0]).toBeGreaterThan(0);
});

test('an own learner that cannot grow takes new categories as missing, and stops at a new class', async () => {
  const { run, write } = workspace();
  write(
    'fixed.mjs',
    `import { create as made } from ${JSON.stringify(resolve('examples/centroids.mjs'))};
    export const create = (...start) => ({ ...made(...start), grow: undefined });`,
  );
  const input = csv(changingOrders(3, 200).map(({ id: _id, at: _at, ...row }) => row));
  const args = ['live', '--learner', './fixed.mjs', '--batch-size', 20];
  expect(await run(args, { input })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--classes paid,refused,disputed'),
  });
  expect(await run([...args, '--classes', 'paid,refused,disputed'], { input })).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('are read as missing'),
  });
});

describe('--ask', () => {
  const request = { stream: { id: 'id', target: 'outcome', ignore: ['at'] }, ask: true };

  test.each(['random', 'margin', 'coverage'])(
    'with %s keeps to the budget, and learns every answer and no other',
    async (query) => {
      const protocol = { batchSize: 20, labels: 0.2, query };
      const { lines, summary, live: counts } = await live(jsonLines(changingOrders(4, 420)), { ...request, protocol });
      let asked = 0;
      for (const [at, { ask }] of lines.entries()) {
        asked += Number(ask);
        expect(asked).toBeLessThanOrEqual(0.2 * (at + 1));
      }
      expect(asked).toBeGreaterThan(60);
      expect([summary.labelsUsed, counts.rowsAsked, summary.labelsNeverArrived]).toEqual([asked, asked, 0]);
    },
  );
});

test('with --label-deadline, a row without a label line is scored and learned as negative once its time is up', async () => {
  const lines = Array.from({ length: 300 }, (_, row) => [
    {
      id: `v${row}`,
      at: new Date(Date.UTC(2024, 0, 1) + row * HOUR).toISOString(),
      ad: row % 5 === 0 ? 'good' : 'dull',
    },
    ...(row % 5 === 2 ? [{ id: `v${row - 2}`, outcome: 'click' }] : []),
  ]).flat();
  const stream = {
    id: 'id',
    time: 'at',
    target: 'outcome',
    classes: ['click', 'none'],
    positive: 'click',
    labelDeadline: '6h',
  };
  const { summary, live: counts } = await live(jsonLines(lines), { stream, protocol: { batchSize: 10 } });
  // Of the last six rows, one has its click.
  expect(counts).toMatchObject({ labelsDelivered: 60, rowsWaiting: 5, rowsGivenUp: 0 });
  expect(summary).toMatchObject({ labelsUsed: 295, support: [58, 227] });
  expect(summary.accuracy).toBeGreaterThan(0.95);
});

test.each([
  [1, 0],
  [3, 2],
])('with %i of 200 lines skipped, everything is saved and the exit code is %i', async (bad, code) => {
  const { run, folder } = workspace();
  const rows = changingOrders(5, 200).map(({ amount, outcome }, at) => ({
    amount: at >= 200 - bad ? 'x' : amount,
    outcome,
  }));
  const ended = await run(['live', '--learner', 'linear', '--batch-size', 50, '--save-model', 'm'], {
    input: csv(rows),
  });
  expect(ended).toMatchObject({ code, stderr: expect.stringMatching(new RegExp(`; ${bad} lines? skipped\nSaved`)) });
  expect(readFileSync(join(folder, 'm'), 'latin1')).toMatch(/^wescatter model/);
});

test('escapes in a class name reach the terminal as text', async () => {
  const { run } = workspace();
  const input = csv(changingOrders(6, 60).map(({ amount, outcome }) => ({ amount, outcome: `\x1b[2J${outcome}` })));
  const { stdout, stderr } = await run(['live', '--learner', 'linear', '--batch-size', 20], { input });
  expect(stdout).toContain('\\u001b[2Jpaid');
  expect(stdout + stderr).not.toContain('\x1b');
});

describeWith(shared('inputs'), 'the small streams that change', () => {
  const input = (name) => readFileSync(shared('inputs', name), 'utf8');

  test('frauds after a warm-up without any are scored and learned', async () => {
    const { lines, summary, stream } = await live(input('class-after-warmup.csv'), {
      learner: { name: 'knn' },
      protocol: { batchSize: 100 },
    });
    expect([lines.length, summary.rowsTested, stream.positiveClass]).toEqual([200, 200, 'fraud']);
    expect(summary.support[stream.classes.indexOf('fraud')]).toBe(73);
    expect(summary.positiveRecall).toBeGreaterThan(0.3);
  });

  test('a new category is learned', async () => {
    const request = {
      learner: { name: 'boost' },
      stream: { positive: 'fraud' },
      protocol: { batchSize: 100, warmup: 500 },
    };
    expect((await live(input('new-category.csv'), request)).summary.accuracy).toBeGreaterThan(0.93);
  });

  test.each([
    ['one-future-time.csv', { time: 'created' }],
    ['one-second-late.csv', { time: 'created' }],
    ['added-column.csv', {}],
  ])('every row of %s after the first batch gets a prediction', async (name, stream) => {
    expect((await live(input(name), { stream, protocol: { batchSize: 20 } })).lines).toHaveLength(180);
  });
});

test('without a label in the warm-up, the figures are still about the rare class', async () => {
  const rows = changingOrders(7, 400).map(({ id, amount }, at) => ({
    id,
    amount,
    outcome: amount > 14 - (at % 7) ? 'fraud' : 'legit',
  }));
  const lines = rows.flatMap(({ id, amount }, at) => [
    { id, amount },
    ...(at < 50 ? [] : [{ id: rows[at - 50].id, outcome: rows[at - 50].outcome }]),
  ]);
  const run = (more) =>
    live(jsonLines(lines), {
      stream: { id: 'id', target: 'outcome', classes: ['fraud', 'legit'], ...more },
      learner: { name: 'naive-bayes' },
      protocol: { batchSize: 20 },
    });
  const [found, chosen] = [await run(), await run({ positive: 'fraud' })];
  expect(found.stream.positiveClass).toBe('fraud');
  for (const figure of ['precision', 'f1', 'rocAuc', 'prAuc', 'calibrationError']) {
    expect(found.summary[figure], figure).toBeCloseTo(chosen.summary[figure], 3);
  }
  expect(found.summary.noChange).toBeNull();
});
