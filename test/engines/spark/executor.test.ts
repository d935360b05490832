import { spawn } from 'node:child_process';
import { copyFileSync, mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serialize } from 'node:v8';
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { call, outputsOf } from '../../../src/core/engine.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { SILENT } from '../../../src/core/support/feedback.js';
import { openStream } from '../../../src/data/stream.js';
import { featureFile } from '../../../src/data/table/table.js';
import { inlineEngine } from '../../../src/engines/inline.js';
import { deserialize, MessageReader, writeMessage } from '../../../src/engines/spark/messages.js';
import { executorProgram } from '../../../src/engines/spark/submission.js';
import { performJobs } from '../../../src/run/engines.js';
import { chooseLearner, planRun } from '../../../src/run/execution/plan.js';
import { performRun } from '../../../src/run/execution/table-run.js';
import { wholeRun } from '../../../src/run/grid/whole-run.js';
import { stable } from '../../support/cli.js';

const folder = mkdtempSync(join(tmpdir(), 'wescatter-test-'));
const open = () => openStream({ source: 'agrawal', limit: 1500 }, inlineEngine(performJobs), SILENT);
let executor: ReturnType<typeof startExecutor>;

/** The bundle as an executor has it: alone in a folder, with no package in reach. */
function startExecutor() {
  copyFileSync(executorProgram(), join(folder, 'executor.mjs'));
  const child = spawn(process.execPath, ['executor.mjs', '3'], {
    cwd: folder,
    env: {},
    stdio: ['ignore', 'inherit', 'inherit', 'pipe'],
  });
  const reader = new MessageReader(child.stdio[3]);
  async function run(jobs) {
    writeMessage(child.stdio[3], [serialize(jobs)]);
    return outputsOf(deserialize((await reader.next())[0]));
  }
  return { name: 'spark', workers: 1, smallestBatch: 0, run, close: async () => void child.kill() };
}

beforeAll(() => {
  vi.stubEnv('WESCATTER_HOME', join(folder, 'home'));
  executor = startExecutor();
});

afterAll(async () => {
  await executor.close();
  vi.unstubAllEnvs();
  rmSync(folder, { recursive: true });
});

test.each(LEARNERS.map(({ name }) => name))('%s runs in the bundle, whole or by partitions', async (name) => {
  const stream = await open();
  onTestFinished(() => stream.close());
  const protocol = { seed: 1, batchSize: 500, partitions: 3, labels: 0.3 };
  const plan = await planRun(await stream.table(1), await chooseLearner({ name }), protocol);
  const expected = stable(await wholeRun.run(plan));
  expect(stable(await call(executor, wholeRun, plan))).toEqual(expected);
  const partitioned = await performRun(plan, { engine: executor });
  expect(stable(partitioned)).toEqual(expected);
});

test('an executor that runs as another user may read a table, if the umask allows it', async () => {
  const umask = process.umask(0o022);
  onTestFinished(() => void process.umask(umask));
  const stream = await open();
  onTestFinished(() => stream.close());
  const { table } = await stream.table(1);
  expect([table.folder, featureFile(table)].map((path) => statSync(path).mode & 0o777)).toEqual([0o755, 0o644]);
});
