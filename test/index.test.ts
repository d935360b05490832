import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test, vi } from 'vitest';
import * as library from '../src/index.js';
import { stable, workspace } from './support/cli.js';

const { readResult, runExperiment } = library;
const EXPERIMENT = { streams: 'sea:rows=1000', learners: ['linear', 'majority'], labels: '10%', 'batch-size': 100 };

test('the library exports three functions and no more', () => {
  expect(Object.keys(library).sort()).toEqual(['evaluateLearner', 'readResult', 'runExperiment']);
});

test('an experiment has the runs of the command line, is read back, and resumes', async () => {
  const { json, folder, home } = workspace();
  vi.stubEnv('WESCATTER_HOME', home);
  const out = join(folder, 'out');
  const result = await runExperiment(EXPERIMENT, { workers: 1, out });
  const flags = ['--learners', 'linear,majority', '--labels', 0.1, '--batch-size', 100];
  expect(stable(result.runs)).toEqual(stable((await json(['compare', 'sea:rows=1000', ...flags])).runs));
  const [saved] = readdirSync(out).filter((name) => name.endsWith('.json'));
  expect((await readResult(join(out, saved))).runs).toEqual(result.runs);
  const onNotice = vi.fn();
  await runExperiment(EXPERIMENT, { workers: 1, out, resume: true, onNotice });
  expect(onNotice).toHaveBeenCalledWith(expect.stringContaining('2 of 2 runs'));
});

test('a wrong key or option is named', async () => {
  await expect(runExperiment({ ...EXPERIMENT, batchSise: 5 })).rejects.toThrow('batchSise');
  await expect(runExperiment(EXPERIMENT, { workers: 0 })).rejects.toThrow('workers');
  await expect(runExperiment(EXPERIMENT, { resume: true })).rejects.toThrow('needs out');
});

test('a one-line script runs an own learner on threads, prints nothing else, leaves no file, and ends', () => {
  const { folder, home } = workspace();
  const experiment = { ...EXPERIMENT, learners: [resolve('examples/centroids.mjs'), 'linear'] };
  const script = `import { runExperiment } from '${pathToFileURL('dist/index.js')}';
    const { runs } = await runExperiment(${JSON.stringify(experiment)}, { workers: 2 });
    process.stdout.write(runs.map(({ summary }) => summary.labelsUsed).join());`;
  const options = { cwd: folder, env: { ...process.env, WESCATTER_HOME: home }, encoding: 'utf8', timeout: 120_000 };
  expect(execFileSync(process.execPath, ['--input-type=module', '-e', script], options)).toBe('100,100');
  expect(readdirSync(folder).filter((name) => name !== 'home')).toEqual([]);
});
