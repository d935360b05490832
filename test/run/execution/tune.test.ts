import { expect, test, vi } from 'vitest';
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
  expect(best.score).toBeCloseTo(
    untuned.windows.slice(0, 3).reduce((sum, { accuracy }) => sum + accuracy / 3, 0),
    12,
  );
});

test('changing the labels after the tuning part never changes the choice', async () => {
  const choice = async (text) => (await gridOn(text)).runs[0].learner.tuned;
  const usual = await choice(csvRows(800));
  for (const from of [200, 201, 500]) expect(await choice(flipped(csvRows(800), from))).toEqual(usual);
  expect(await choice(flipped(csvRows(800), 190))).not.toEqual(usual);
});

test('without a sweep each learner has its own grid, and all are scored on the same rows', async () => {
  const { runs } = await gridOn(csvRows(800), { sweep: {}, learners: [{ name: 'linear' }, { name: 'majority' }] });
  expect(runs.map(({ learner }) => learner.tuned.candidates.length > 1)).toEqual([true, false]);
  expect(runs.map(({ summary }) => summary.rowsTested)).toEqual([600, 600]);
});

test.each([
  [{ protocol: { tune: 0.05, warmup: 100 } }, 'all of those only train'],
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
