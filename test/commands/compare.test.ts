import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { describeWith, shared } from '../support/available.js';
import { stable, workspace } from '../support/cli.js';
import { constantLearner, csvRows } from '../support/runs.js';

const SMALL = ['sea:rows=1200', '--batch-size', 300];
const columns = ({ runs }) =>
  runs.map(({ learner, protocol }) => `${learner.alias ?? learner.name} ${protocol.labels}`);

describe('compare', () => {
  test('adds the controls, gives all one budget, and lets one learner have its own', async () => {
    const result = await workspace().json([
      'compare',
      ...SMALL,
      '--learners',
      'mv,all=linear',
      '--set',
      'all.labels=100%',
    ]);
    expect(columns(result)).toEqual(['mv 0.25', 'all 1', 'linear 0.25', 'majority 0.25']);
  });

  test('gives the figures of run, on any number of workers', async () => {
    const { json } = workspace();
    const args = [...SMALL, '--shuffle', '--delay', 1, '--partitions', 2];
    const [one, three] = await Promise.all(
      [1, 3].map((workers) => json(['compare', ...args, '--seeds', 2, '--workers', workers])),
    );
    expect(stable(three)).toEqual(stable(one));
    expect(stable(one.runs[1])).toEqual(stable((await json(['run', ...args, '--seed', 2])).runs[0]));
    expect([one, three].map(({ runs }) => runs[0].timing.contended)).toEqual([false, true]);
  });

  test('reads a stream once, so a pipe serves every learner and seed', async () => {
    const { runs } = await workspace().json(['compare', '-', '--seeds', 2, '--shuffle', '--batch-size', 100], {
      input: csvRows(),
    });
    expect(runs.map(({ stream }) => stream.rows)).toEqual(Array(6).fill(600));
    expect(new Set(runs.map(({ stream }) => stream.fingerprint)).size).toBe(2);
  });

  test('has a run going on every worker', async () => {
    const { json, write } = workspace();
    const meet = `appendFileSync('here' + seed, ''); while (!existsSync('here' + (3 - seed))) await new Promise((go) => setTimeout(go, 20));`;
    write('meet.mjs', constantLearner(0, meet));
    const { runs } = await json([
      'compare',
      ...SMALL,
      '--learners',
      './meet.mjs',
      '--no-controls',
      '--seeds',
      2,
      '--workers',
      2,
    ]);
    expect(runs).toHaveLength(2);
  });

  test('reports one failed run, finishes the others, exits 1, and retries only that run', async () => {
    const { run, write, folder } = workspace();
    write('flaky.mjs', constantLearner(0, `if (seed === 2 && !existsSync('mended')) throw new Error('out of luck');`));
    const args = ['compare', ...SMALL, '--learners', './flaky.mjs', '--seeds', 3, '--workers', 2];
    const { code, stdout, stderr } = await run(args);
    expect(code).toBe(1);
    expect(stderr).toContain('1 of 9 runs failed');
    expect(stdout).toMatch(/Failed: .\/flaky.mjs on sea:rows=1200 \(batch 300, seed 2\).*out of luck/);
    expect(stdout).toContain('Over n = 2 of the 3 seeds');
    write('mended', '');
    write('started', '');
    expect((await run([...args, '--resume'])).code).toBe(0);
    expect(readFileSync(join(folder, 'started'), 'utf8')).toBe('2\n');
  });

  test('refuses a missing stream, or a result too large to save, before the first run', async () => {
    const { run, write, folder } = workspace();
    write('mine.mjs', constantLearner());
    const missing = await run(['compare', ...SMALL, 'absent.csv', '--learners', './mine.mjs']);
    const large = await run([
      'compare',
      'sea:rows=2000',
      '--batch-size',
      1,
      '--seeds',
      101,
      '--learners',
      './mine.mjs',
    ]);
    expect([missing.code, large.code]).toEqual([2, 2]);
    expect(missing.stderr).toContain('absent.csv');
    expect(large.stderr).toContain('limit is 600,000');
    expect(existsSync(join(folder, 'started'))).toBe(false);
  });
});

describe('--resume', () => {
  test.each(['SIGKILL', 'SIGINT'])('after %s does only the rest, and gives the same result', async (signal) => {
    const { start, json, write, folder } = workspace();
    const wait = `while (seed === 3 && existsSync('hold')) await new Promise((go) => setTimeout(go, 20));`;
    write('slow.mjs', constantLearner(0, wait));
    const started = () => readFileSync(join(folder, 'started'), 'utf8');
    const args = ['compare', ...SMALL, '--learners', 'wescatternet,./slow.mjs', '--seeds', 3, '--workers', 1];
    const hold = write('hold', '');
    const { child, done } = start(args);
    await vi.waitFor(() => expect(started()).toBe('1\n2\n3\n'), { timeout: 150_000 });
    child.kill(signal);
    rmSync(hold);
    await done;
    expect(readdirSync(join(folder, 'results'))).toEqual(['.runs']);
    write('started', '');
    const resumed = await json([...args, '--resume']);
    expect(started()).toBe('3\n');
    expect(stable(resumed)).toEqual(stable(await json(args)));
  });

  test('runs again what a changed script, changed data or a damaged file touches, and nothing else', async () => {
    const { run, write, folder } = workspace();
    const args = ['compare', 'rows.csv', ...SMALL, '--learners', './mine.mjs', '--resume'];
    const resumed = async () => /Resumed: (\d) of 6/.exec((await run(args)).stderr)?.[1];
    write('rows.csv', csvRows());
    write('mine.mjs', constantLearner(0));
    expect(await resumed()).toBeUndefined();
    const store = join(folder, 'results', '.runs');
    writeFileSync(join(store, readdirSync(store)[0]), '{"format": 1');
    expect(await resumed()).toBe('5');
    write('mine.mjs', constantLearner(1));
    expect(await resumed()).toBe('4');
    write('rows.csv', csvRows(601));
    expect(await resumed()).toBe('3');
  });
});

test('run --seeds repeats a run with consecutive seeds', async () => {
  const { json } = workspace();
  const args = ['run', ...SMALL, '--labels', '10%', '--set', 'gamma=2'];
  const { runs } = await json([...args, '--seed', 4, '--seeds', 2]);
  expect(runs.map(({ protocol }) => protocol.seed)).toEqual([4, 5]);
  expect(stable(runs[1])).toEqual(stable((await json([...args, '--seed', 5])).runs[0]));
});

test('label-sweep has four budgets, and spends each', async () => {
  const { runs } = await workspace().json(['label-sweep', ...SMALL]);
  expect(runs.map(({ summary }) => summary.labelsUsed)).toEqual([120, 300, 600, 900]);
});

describe('ablate', () => {
  test('runs every variant that a learner declares', async () => {
    const { runs } = await workspace().json(['ablate', ...SMALL, '--partitions', 2]);
    const of = Object.fromEntries(runs.map((run) => [run.learner.variant, run]));
    expect(Object.keys(of)).toEqual(
      expect.arrayContaining(['reg', 'no-reg', 'no-aug', 'single-node', 'no-pseudo', 'no-pull', 'printed-reg']),
    );
    expect([of.reg.protocol.partitions, of['single-node'].protocol.partitions]).toEqual([2, 1]);
    expect([of['no-aug'].summary.augmented, of['no-pseudo'].summary.pseudoLabels]).toEqual([0, 0]);
    expect(Math.min(of.reg.summary.augmented, of.reg.summary.pseudoLabels)).toBeGreaterThan(0);
  });

  test('times single-node alone', async () => {
    const { runs } = await workspace().json(['ablate', ...SMALL, '--variants', 'reg,single-node', '--workers', 2]);
    expect(runs.map(({ timing }) => timing.contended)).toEqual([false, false]);
  });

  test('names the learners that have variants', async () => {
    const { code, stderr } = await workspace().run(['ablate', '--learner', 'linear']);
    expect(code).toBe(2);
    expect(stderr).toMatch(/declares no variants.*\n.*wescatternet.*dsesal/);
  });
});

describeWith(shared('data/elec.csv.gz'), 'on Electricity', () => {
  test('the regulariser is worth at least 3 points', async () => {
    const args = ['ablate', shared('data/elec.csv.gz'), '--batch-size', 1000, '--variants', 'reg,no-reg'];
    const [full, without] = (await workspace().json(args)).runs.map(({ summary }) => summary.accuracy);
    expect(full - without).toBeGreaterThanOrEqual(0.03);
  });
});

describe('reproduce', () => {
  const offline = { WESCATTER_MIRROR: 'http://127.0.0.1:9' };

  test('smoke runs offline', async () => {
    expect((await workspace(offline).json(['reproduce', 'smoke'])).runs).toHaveLength(32);
  });

  test('--dry-run lists runs and downloads, and writes nothing', async () => {
    const { run, folder } = workspace(offline);
    const { stdout } = await run(['reproduce', 'wescatternet-table6', '--streams', 'higgs', '--dry-run']);
    expect(stdout).toMatch(/^Runs: 6\n {2}wescatternet\/reg on higgs \(batch large, seed 1\)\n/);
    expect(stdout).toMatch(/Downloads: 1\n {2}higgs: https:\S+ \(2.8 GB\)/);
    expect(readdirSync(folder).filter((name) => name !== 'home')).toEqual([]);
  });

  test('sweeps any option, and saves the chart that its config asks for', async () => {
    const { json, write, folder } = workspace();
    write(
      'study.yaml',
      'streams: sea:rows=1200\nlearners: wescatternet\nsweep: { gamma: [0.5, 2] }\nx: gamma\ncharts: [sweep]',
    );
    expect((await json(['reproduce', 'study.yaml'])).runs.map(({ learner }) => learner.options.gamma)).toEqual([
      0.5, 2,
    ]);
    const page = readdirSync(join(folder, 'results')).find((name) => name.endsWith('.html'));
    expect(readFileSync(join(folder, 'results', page), 'utf8')).toContain('Accuracy against gamma on sea:rows=1200');
  });
});
