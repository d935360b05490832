import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { call } from '../../../src/core/engine.js';
import { momentsTask } from '../../../src/core/features/scaler.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { SILENT } from '../../../src/core/support/feedback.js';
import { openStream } from '../../../src/data/stream.js';
import { featureFile } from '../../../src/data/table/table.js';
import { inlineEngine } from '../../../src/engines/inline.js';
import { SparkEngine } from '../../../src/engines/spark/engine.js';
import { performJobs } from '../../../src/run/engines.js';
import { chooseLearner, planRun } from '../../../src/run/execution/plan.js';
import { performRun } from '../../../src/run/execution/table-run.js';
import { wholeRun } from '../../../src/run/grid/whole-run.js';
import { describeWith, shared, TOOLS } from '../../support/available.js';
import { scratchFolder, stable, workspace } from '../../support/cli.js';
import { replayByPartitions, THREADED_REFERENCES } from '../../support/references.js';
import { descendantsOf, livingProcesses, SparkCluster, until, WORKERS } from '../../support/spark-cluster.js';

const SPARK = join(TOOLS, 'spark');
const HIGGS = shared('data', 'HIGGS.sample.csv.gz');
const WAIT = 'spark.wescatter.waitSeconds';
/** Long enough for a loaded machine. */
const WAIT_SECONDS = 300;
const WITH_TASKS = LEARNERS.filter(({ tasks }) => tasks?.length).map(({ name }) => name);
const isNode = ({ command }) => /wescatter-executor\.mjs \d+$/.test(command);
const isExecutor = ({ command }) => command.includes('CoarseGrainedExecutorBackend');
const isRemovingFolder = ({ command }) => /^rm -rf \S+\/executor-[\w-]+$/.test(command);

vi.setConfig({ testTimeout: 400_000, hookTimeout: 400_000 });

function signal(processes, name) {
  expect(processes).not.toEqual([]);
  for (const { pid } of processes) process.kill(pid, name);
}

/** A job over the first rows of a file with one feature. */
const moments = (file, rows) => ({
  name: momentsTask.name,
  input: null,
  rows: { file, width: 1, batchStart: 0, part: { index: 0, start: 0, rows } },
});

function allEnded(processes) {
  const pids = new Set(processes.map(({ pid }) => pid));
  return until('the processes to end', () => !livingProcesses().some(({ pid }) => pids.has(pid)));
}

describeWith(SPARK, 'a standalone Spark cluster', () => {
  let cluster: SparkCluster;
  const onSpark = () => ['--engine', 'spark', '--master', cluster.url, '--conf', `${WAIT}=${WAIT_SECONDS}`];
  const startEngine = (conf = { [WAIT]: String(WAIT_SECONDS) }) =>
    SparkEngine.start({ master: cluster.url, conf }, WORKERS);

  beforeAll(async () => {
    cluster = new SparkCluster(SPARK);
    await cluster.start();
    for (const [name, value] of Object.entries(cluster.env)) vi.stubEnv(name, value);
    vi.stubEnv('WESCATTER_HOME', join(cluster.folder, 'home'));
  });

  afterAll(() => {
    vi.unstubAllEnvs();
    cluster?.stop();
  });

  describeWith(HIGGS, 'the HIGGS sample', () => {
    test('gives the same result as on threads, counts the real cores, and leaves no socket file', async () => {
      const { json, run, folder } = workspace();
      const sockets = ['--conf', `spark.python.unix.domain.socket.dir=${folder}`];
      const parallelism = ['--conf', 'spark.default.parallelism=50'];
      const args = ['run', HIGGS, '--target', 'first', '--batch-size', 10_000, '--partitions', 6];
      const { code, stdout, stderr } = await run([...args, ...onSpark(), ...sockets, ...parallelism, '--json']);
      expect(code, stderr).toBe(0);
      const result = JSON.parse(stdout);
      expect(stable(result)).toEqual(stable(await json(args)));
      expect(result.environment).toMatchObject({ engine: 'spark', workers: WORKERS });
      expect(result.runs[0].timing.parallelSeconds).toBeGreaterThan(0);
      expect(stderr.match(/batches are too small/g)).toHaveLength(1);
      expect(stderr).not.toMatch(/INFO|WARN/);
      await until('the sockets to be removed', () => !readdirSync(folder).some((name) => name.endsWith('.sock')));
    });
  });

  describe('the command line', () => {
    test('gives the same grid as on threads, with generated and shuffled tables and a learner of your own', async () => {
      const { json, run, write } = workspace();
      write('rows.csv', Array.from({ length: 900 }, (_, row) => `${row % 7},${row % 11},${row % 7 > 3}`).join('\n'));
      write('mine.mjs', readFileSync('examples/centroids.mjs'));
      const learners = ['--learners', 'wescatternet,boost,./mine.mjs', '--no-controls', '--seeds', 2];
      const args = ['compare', 'sea', 'rows.csv', ...learners, '--limit', 900, '--batch-size', 300, '--shuffle'];
      const { code, stdout, stderr } = await run([...args, ...onSpark(), '--json']);
      expect(code, stderr).toBe(0);
      const result = JSON.parse(stdout);
      expect(result.runs).toHaveLength(12);
      expect(stable(result)).toEqual(stable(await json([...args, '--out', 'threads'])));
      expect(stderr).toContain('Your own learners run on this machine');
      expect(stderr).not.toContain('Nothing was sent');
    });

    test('names the executor that has no Node', async () => {
      const { run, folder } = workspace();
      const node = join(folder, 'node');
      const { code, stderr } = await run(['run', ...onSpark(), '--conf', `spark.wescatter.node=${node}`]);
      expect(code).toBe(1);
      expect(stderr).toMatch(/^Error: The Spark executor on \S+ cannot start Node.*\nTry this: .*\n$/);
      expect(stderr).toContain(node);
    });

    test('shows the last words of a Node that keeps dying', async () => {
      const { run, write } = workspace();
      const node = write('node', '#!/bin/sh\necho "heap out of memory" >&2\nkill -9 $$\n');
      chmodSync(node, 0o755);
      const { code, stderr } = await run(['run', ...onSpark(), '--conf', `spark.wescatter.node=${node}`]);
      expect(code).toBe(1);
      expect(stderr).toMatch(/^heap out of memory\nError: Node died twice on the Spark executor on \S+ \(signal 9\)/);
    });

    test('gives up on a master that accepts calls and says nothing', async () => {
      const silent = createServer((socket) => socket.on('error', () => {}).resume()).listen(0, '127.0.0.1');
      await once(silent, 'listening');
      onTestFinished(() => void silent.close());
      const master = ['--master', `spark://127.0.0.1:${silent.address().port}`];
      const patience = ['--conf', `${WAIT}=8`];
      const { code, stderr } = await workspace().run(['run', '--engine', 'spark', ...master, ...patience]);
      expect(code).toBe(1);
      expect(stderr).toMatch(/^Error: Spark has had no executor for 8 s.\nTry this: check that the master is up/);
    });

    test.each([
      ['SIGINT', 'in the middle of a run', undefined],
      ['SIGKILL', 'while an executor is too busy to read a message', '#!/bin/sh\nsleep 600; true\n'],
    ])('leaves no process behind on %s %s', async (name, _moment, busyNode) => {
      await allEnded(cluster.processes());
      const { start, write } = workspace();
      const node = busyNode ? write('node', busyNode) : process.execPath;
      if (busyNode) chmodSync(node, 0o755);
      const longRun = ['run', 'sea', '--limit', 100_000, '--batch-size', 20];
      const { child, done } = start([...longRun, ...onSpark(), '--conf', `spark.wescatter.node=${node}`]);
      await until('Node on the executors', () => cluster.processes().filter(isNode).length >= (busyNode ? 1 : WORKERS));
      const started = [...descendantsOf(child.pid), ...cluster.processes()];
      expect(started.some(({ command }) => command.includes('SparkSubmit'))).toBe(true);
      child.kill(name);
      await done;
      expect(child.signalCode).toBe(name);
      await allEnded(started);
      const left = await until('Spark to remove its folders', () => {
        const processes = cluster.processes();
        return !processes.some(isRemovingFolder) && processes;
      });
      expect(left).toEqual([]);
    });
  });

  describe('the engine', () => {
    let engine: SparkEngine;
    let stream: Awaited<ReturnType<typeof openStream>>;

    const plan = async (batchSize, name = 'wescatternet', labels = undefined) =>
      planRun(await stream.table(1), await chooseLearner({ name }), { seed: 1, batchSize, partitions: 3, labels });

    beforeAll(async () => {
      stream = await openStream({ source: 'hyperplane:features=28,rows=100000' }, inlineEngine(performJobs), SILENT);
      engine = await startEngine();
    });

    afterAll(async () => {
      await engine?.close();
      await stream?.close();
    });

    test.each(WITH_TASKS)('gives the same result for %s as one thread does', async (name) => {
      const chosen = await plan(40_000, name, 0.005);
      const result = await performRun(chosen, { engine });
      expect(result.timing.parallelSeconds).toBeGreaterThan(0);
      expect(stable(result)).toEqual(stable(await performRun(chosen, {})));
    });

    test.each(THREADED_REFERENCES)('keeps every figure of the reference %s', async (name) => {
      const { differences, parallelSeconds } = await replayByPartitions(name, {
        local: inlineEngine(performJobs),
        compute: engine,
      });
      expect(differences).toEqual([]);
      expect(parallelSeconds).toBeGreaterThan(0);
    });

    test("carries less through the driver than the labelled rows' features alone would take", async () => {
      const chosen = await plan(50_000);
      const before = engine.bytesThroughDriver;
      await performRun(chosen, { engine });
      const carried = engine.bytesThroughDriver - before;
      expect(carried).toBeGreaterThan(0);
      expect(carried).toBeLessThan(statSync(featureFile(chosen.table)).size * chosen.protocol.labels);
    });

    test('finishes a later call while an earlier one still runs', async () => {
      const pipe = join(scratchFolder(), 'pipe');
      execFileSync('mkfifo', [pipe]);
      // Opening a pipe blocks until its other end is opened.
      const earlier = engine.run([moments(pipe, 0)]);
      const chosen = await plan(50_000);
      expect(stable(await call(engine, wholeRun, chosen))).toEqual(stable(await wholeRun.run(chosen)));
      await (await open(pipe, 'w')).close();
      expect(await earlier).toHaveLength(1);
    });

    test('says which table an executor cannot read, for a partition and for a whole run', async () => {
      const chosen = await plan(50_000);
      const table = { ...chosen.table, folder: join(cluster.folder, 'not-mounted') };
      const error = {
        message: expect.stringContaining(`cannot read the table ${featureFile(table)}`),
        remedy: expect.stringContaining('WESCATTER_HOME'),
      };
      await expect(engine.run([moments(featureFile(table), 1)])).rejects.toMatchObject(error);
      await expect(call(engine, wholeRun, { ...chosen, table })).rejects.toMatchObject(error);
    });

    test("passes on a task's own error", async () => {
      const job = moments(featureFile((await plan(50_000)).table), 1);
      await expect(engine.run([{ ...job, name: 'unheard-of' }])).rejects.toThrow('No task is registered');
    });

    test.each([
      ['Node child', isNode],
      ['executor', isExecutor],
    ])('gives the same result when every %s is killed at work', async (_victim, isVictim) => {
      const chosen = await plan(25_000);
      let killing: Promise<void>;
      // Frozen children hold the next job in flight until the kill.
      async function killAtWork() {
        const processes = cluster.processes();
        signal(processes.filter(isNode), 'SIGSTOP');
        await setTimeout(1000);
        signal(processes.filter(isVictim), 'SIGKILL');
        if (isVictim === isNode) return;
        // A child whose executor has died must go too, once it can take a signal.
        spawnSync('kill', ['-CONT', ...processes.filter(isNode).map(({ pid }) => String(pid))]);
        await allEnded(processes);
      }
      const betweenBatches = () => {
        killing ??= killAtWork();
      };
      const result = await performRun(chosen, { engine, observer: { betweenBatches } });
      await killing;
      expect(stable(result)).toEqual(stable(await performRun(chosen, {})));
    });
  });

  test('outlives its master while it has executors, and then gives up', async () => {
    vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const engine = await startEngine({});
    onTestFinished(() => engine.close());
    const file = workspace().write('features', Float32Array.of(1, 2, 6));
    const attempt = () => engine.run([moments(file, 3)]);
    cluster.killMaster();
    expect(await attempt()).toMatchObject([{ means: Float64Array.of(3) }]);

    signal(cluster.processes().filter(isExecutor), 'SIGKILL');
    let failure: Error;
    attempt().catch((error) => {
      failure = error;
    });
    // Slowly enough that the heartbeat of a live executor would keep the call waiting.
    await until('the error', () => vi.advanceTimersByTime(4000) && failure);
    expect(failure.message).toBe('Spark has had no executor for 120 s.');
  });
});
