import { readFileSync, utimesSync } from 'node:fs';
import { expect, test } from 'vitest';
import { buildReport } from '../../src/report/build.js';
import { readResult, readStoredResult } from '../../src/store/results.js';
import { workspace } from '../support/cli.js';

const sample = (release) => `test/fixtures/formats/${release}/unbroken.json`;

function changedCopy(release, change) {
  const result = JSON.parse(readFileSync(sample(release), 'utf8'));
  change(result.runs[0]);
  const { write, folder } = workspace();
  write('old.json', JSON.stringify(result));
  return `${folder}/old.json`;
}

test('a result of 0.1.0 gets the counts that 0.2.0 recorded for the same run', async () => {
  const [first, second] = await Promise.all(['0.1.0', '0.2.0'].map((release) => readResult(sample(release))));
  const { batchesTested, batchesLearned, warmupBatches, warmupLabels, detection } = second.runs[0].summary;
  expect(first.runs[0].summary).toMatchObject({
    batchesTested,
    batchesLearned,
    warmupBatches,
    warmupLabels,
    detection,
  });
  expect(first.runs[0].summary).toMatchObject({ batchesTested: 5, f1: null, modelBytes: null });
  expect(first.runs[0].learner).toMatchObject({
    caveat: expect.stringMatching(/paper/),
    options: { scaling: 'frozen' },
  });
  expect((await readStoredResult(sample('0.1.0'))).runs[0].summary).not.toHaveProperty('f1');
});

test.each(['0.1.0', '0.2.0'])('a report of %s still says that an untrained model was scored', async (release) => {
  const result = await readResult(sample(release));
  expect(result.runs[0].summary.rowsBeforeLabels).toBe(0);
  expect((await buildReport(result)).warnings).toEqual([
    expect.stringMatching(/^50 of the 250 scored rows were predicted before any label/),
  ]);
});

test('an old tuned result is marked as reading hidden labels, and is repeated in the same way', async () => {
  const result = await readResult(changedCopy('0.2.0', ({ protocol }) => Object.assign(protocol, { tune: 0.2 })));
  const { tables, recipe } = await buildReport(result);
  expect(tables[0].rows[0][0].notes).toContainEqual(expect.stringContaining('hidden labels'));
  expect(recipe.listings[0].lines).toContain('tune-labels: all');
});

test('an alarm of 0.1.0 is placed at the last row that had arrived', async () => {
  // The second batch of 50 rows is learned after the third has arrived.
  const path = changedCopy('0.1.0', ({ batches }) => Object.assign(batches[1].events, { drifts: 1 }));
  expect((await readResult(path)).runs[0].summary.detection.alarms).toEqual([149]);
});

test("a result without a date has its file's", async () => {
  const path = changedCopy('0.2.0', () => {});
  utimesSync(path, 86_400, 86_400);
  expect((await readResult(path)).environment.date).toBe('1970-01-02T00:00:00.000Z');
});

test.each([
  ['runs[0].batches', (run) => Object.assign(run, { batches: 7 })],
  ['runs[0].summary.accuracy', (run) => delete run.summary.accuracy],
  ['runs[0].summary.kappa', (run) => Object.assign(run.summary, { kappa: 'high' })],
  ['runs[0].protocol.delay', (run) => Object.assign(run.protocol, { delay: 'late' })],
])('an old result with a damaged %s is refused', async (field, damage) => {
  await expect(readResult(changedCopy('0.1.0', damage))).rejects.toThrow(`is not a result: ${field}:`);
});
