import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { LEARNERS } from '../../src/core/learners/registry.js';
import { readResult, runExperiment } from '../../src/index.js';
import { readStoredResult, toolVersion } from '../../src/store/results.js';
import { predictedText, resume } from '../store/support.js';
import { stable, workspace } from '../support/cli.js';
import { CHECKPOINTED_RUN, LIVE_LINES, LIVE_RUN, SAMPLES } from './samples.js';

const releases = readdirSync(SAMPLES).map((version) => {
  const folder = resolve(SAMPLES, version);
  return { version, folder, predictions: JSON.parse(readFileSync(join(folder, 'predictions.json'), 'utf8')) };
});

test('every learner has a stored model', () => {
  const stored = releases.flatMap(({ predictions }) => Object.keys(predictions));
  expect(stored).toEqual(expect.arrayContaining(LEARNERS.map(({ name }) => name)));
});

describe.each(releases)('the files of release $version', ({ version, folder, predictions }) => {
  function enterCopy() {
    const [space, before] = [workspace(), process.cwd()];
    cpSync(folder, space.folder, { recursive: true });
    vi.stubEnv('WESCATTER_HOME', space.home);
    process.chdir(space.folder);
    onTestFinished(() => process.chdir(before));
    return space;
  }

  test('the result is reported', async () => {
    const { code, stdout } = await enterCopy().run(['report', 'result.json', '--format', 'md']);
    const { runs } = await readResult('result.json');
    const [first, second] = runs.map(({ summary }) => summary.accuracy);
    expect(code).toBe(0);
    expect(stdout).toContain((50 * (first + second)).toFixed(2));
  });

  test('a result is run again on the same data, and beside a figure that has moved it is said that the release differs', async () => {
    const { code, stdout } = await enterCopy().run(['verify', 'result.json', 'unbroken.json']);
    expect(code).toBe(version === toolVersion() ? 0 : 3);
    if (code === 3) expect(stdout).toMatch(/Made by wescatter version.*recorded/s);
    expect(stdout).not.toMatch(/FAILED|stream\./);
  });

  test('the config describes the runs that it did', async () => {
    enterCopy();
    const outline = ({ runs }) =>
      runs.map(({ stream, learner, protocol: { labels, batchSize, seed } }) => [
        [stream.fingerprint, learner.name, learner.alias],
        [labels, batchSize, seed],
      ]);
    const again = await runExperiment('config.yaml', { workers: 1 });
    expect(outline(again)).toEqual(outline(await readResult('result.json')));
  });

  test('the checkpoint is resumed, with the batches that it had finished', async () => {
    enterCopy();
    const { result, notices } = await resume(CHECKPOINTED_RUN);
    const finished = ({ runs }) => stable(runs[0].batches.slice(0, 3));
    expect(notices).toContain('Resuming after batch 4.');
    expect(finished(result)).toEqual(finished(await readResult('unbroken.json')));
    const [unbroken] = (await readStoredResult('unbroken.json')).runs;
    const { summary } = result.runs[0];
    expect(summary).toMatchObject({ rowsTested: unbroken.summary.rowsTested, support: unbroken.summary.support });
    expect(Math.abs(summary.accuracy - unbroken.summary.accuracy)).toBeLessThan(0.02);
  });

  test.runIf(existsSync(join(folder, 'live.model')))('the stream of live goes on where it stopped', async () => {
    const { code, stdout, stderr } = await enterCopy().run([...LIVE_RUN, '--resume'], { input: LIVE_LINES[1] });
    expect(code).toBe(0);
    expect(stdout).toMatch(/^row,.*\n71,/);
    expect(stderr).toMatch(/100 rows, 80 scored.*0 lines skipped\n/);
  });

  test.each(Object.keys(predictions))('the model of %s predicts as it did', async (name) => {
    enterCopy();
    const cells = (text) => parse(text, { cast: true }).flat();
    const roughly = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 4) : cell);
    const text = await predictedText(join('models', `${name}.model`), { source: 'new.csv' });
    expect(cells(text)).toEqual(cells(predictions[name]).map(roughly));
  });
});

describe('the files of a time-stamped stream of release 0.2.0', () => {
  const folder = resolve(SAMPLES, '0.2.0', 'timed');
  const stored = (name) => readFileSync(join(folder, name), 'utf8');

  function copy() {
    const space = workspace();
    cpSync(folder, space.folder, { recursive: true });
    return space;
  }

  test('a checkpoint resumes with the budget, the positive class and the predictions that it had', async () => {
    const { json, folder: here } = copy();
    const stream = ['orders.csv', '--time', 'at', '--label-time', 'known', '--batch-size', 20];
    const files = ['--predictions', 'predictions.csv', '--out', '.', '--resume'];
    const [run] = (await json(['run', ...stream, '--learner', 'naive-bayes', ...files])).runs;
    const { accuracy, prAuc, labelsUsed, rowsTested } = JSON.parse(stored('unbroken.json')).runs[0].summary;
    expect(run.summary).toMatchObject({ accuracy, prAuc, labelsUsed, rowsTested });
    expect(run.stream.positiveClass).toBe('legit');
    expect(readFileSync(join(here, 'predictions.csv'), 'utf8')).toBe(stored('unbroken.csv'));
  });

  test('a model of live resumes, and predicts as it did', async () => {
    const { stdout } = await copy().run(['live', '--save-model', 'live.model', '--resume'], {
      input: stored('orders.csv'),
    });
    const roughly = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 3) : cell);
    const cells = (text) => parse(text, { cast: true, to: 21 }).flat();
    expect(cells(stdout)).toEqual(cells(stored('live.csv')).map(roughly));
  });
});
