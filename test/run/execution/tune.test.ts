import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test, vi } from 'vitest';
import { stable, workspace } from '../../support/cli.js';
import { csvRows, smallGrid } from '../../support/runs.js';

function gridOn(text, request = {}) {
  const { write, home } = workspace();
  vi.stubEnv('WESCATTER_HOME', home);
  const protocol = { seed: 1, labels: 1, tune: 0.25, delay: 1, warmup: 50, window: 50 };
  const streams = [{ source: write('rows.csv', text) }];
  return smallGrid({ streams, batches: [50], protocol, sweep: { ridge: [1e6, 0.01] }, ...request });
}

/** The rows, with the other class from row `from` on. */
function flipped(text, from) {
  const other = (line) => line.replace(/no$|yes$/, (label) => (label === 'no' ? 'yes' : 'no'));
  return text
    .split('\n')
    .map((line, at) => (at > from ? other(line) : line))
    .join('\n');
}

test('the best candidate on the first part goes on, and only the rest is scored', async () => {
  const [run] = (await gridOn(csvRows(800))).runs;
  const { options, candidates, rows } = run.learner.tuned;
  const best = candidates.toSorted((a, b) => b.score - a.score)[0];
  expect([options, rows, run.learner.options.ridge]).toEqual([best.options, 200, best.options.ridge]);
  const protocol = { seed: 1, labels: 1, delay: 1, warmup: 50, window: 50 };
  const [untuned] = (await gridOn(csvRows(800), { protocol, sweep: {}, set: options })).runs;
  expect(stable(run.batches.slice(4))).toEqual(stable(untuned.batches.slice(4)));
  expect(run.windows).toEqual(untuned.windows.slice(3));
  expect(run.summary.rowsTested).toBe(600);
  // The labels of the tuning part's last batch were still delayed, so they were not bought.
  expect(best.score).toBeCloseTo((untuned.windows[0].accuracy + untuned.windows[1].accuracy) / 2, 12);
});

test('changing the labels after the tuning part never changes the choice', async () => {
  const choice = async (text) => (await gridOn(text)).runs[0].learner.tuned;
  const usual = await choice(csvRows(800));
  for (const from of [150, 200, 500]) expect(await choice(flipped(csvRows(800), from))).toEqual(usual);
  expect(await choice(flipped(csvRows(800), 140))).not.toEqual(usual);
});

test('without a sweep each learner has its own grid, and all are scored on the same rows', async () => {
  const { runs } = await gridOn(csvRows(800), { sweep: {}, learners: [{ name: 'linear' }, { name: 'majority' }] });
  expect(runs.map(({ learner }) => learner.tuned.candidates.length > 1)).toEqual([true, false]);
  expect(runs.map(({ summary }) => summary.rowsTested)).toEqual([600, 600]);
});

test.each([
  [{ protocol: { tune: 0.05, warmup: 50 } }, 'all of those only train'],
  [{ protocol: { tune: 0.99 } }, 'leaves none to score'],
  [{ view: { metric: 'train-time' } }, 'cannot choose by train-time'],
])('%j is refused', async (request, message) => {
  await expect(gridOn(csvRows(800), request)).rejects.toThrow(message);
});

test('verify replays the recorded choice, even one that would not be made again', async () => {
  const { json, run, write } = workspace();
  const args = [
    'compare',
    'sea:rows=2000',
    '--learners',
    'linear',
    '--no-controls',
    '--tune',
    '20%',
    '--batch-size',
    100,
  ];
  const result = await json([...args, '--set', 'ridge=1000000']);
  result.runs[0].learner.tuned.candidates.push({ options: { ridge: 0.01 }, score: 1 });
  expect(await run(['verify', write('tuned.json', JSON.stringify(result))])).toMatchObject({ code: 0 });
});

describe.each([
  ['linear', { ridge: [1e6, 1, 0.01] }, {}],
  ['linear', { ridge: [1e6, 1, 0.01] }, { query: 'margin', delay: 1, warmup: 100 }],
  ['dsesal', { trees: [1, 3] }, {}],
])('%s with %j and %j', (name, sweep, more) => {
  const protocol = { seed: 1, labels: 0.2, tune: 0.5, ...more };
  const tuning = async (text, own = {}) =>
    (await gridOn(text, { learners: [{ name }], sweep, protocol: { ...protocol, ...own } })).runs[0];

  /** The rows with the other class wherever the random draw does not buy the label. */
  async function scrambled(text) {
    const { run, write, folder } = workspace();
    const flags = ['--labels', 0.2, '--batch-size', 50, '--delay', more.delay ?? 0, '--warmup', more.warmup ?? 0];
    await run(['run', write('rows.csv', text), '--learner', 'majority', ...flags, '--predictions', 'p.csv']);
    const bought = parse(readFileSync(join(folder, 'p.csv')), { columns: true }).map((line) => line.revealed === '1');
    const other = flipped(text, 0).split('\n');
    return text
      .split('\n')
      .map((line, at) => (at === 0 || bought[at - 1] ? line : other[at]))
      .join('\n');
  }

  test('labels that were not bought change no score of a candidate, unless --tune-labels all', async () => {
    const texts = [csvRows(800), await scrambled(csvRows(800))];
    const [usual, other] = [await tuning(texts[0]), await tuning(texts[1])];
    expect(other.learner.tuned).toEqual(usual.learner.tuned);
    expect(usual.learner.tuned.candidates.map(({ score }) => score)).not.toContain(null);
    expect(usual.protocol.readsHiddenLabels).toBe(false);
    const leaky = await tuning(texts[1], { tuneLabels: 'all' });
    expect(leaky.protocol.readsHiddenLabels).toBe(true);
    expect(leaky.learner.tuned.candidates).not.toEqual(usual.learner.tuned.candidates);
  });
});
