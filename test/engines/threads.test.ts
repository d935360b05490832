import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { threadId } from 'node:worker_threads';
import { build } from 'esbuild';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { partitionRanges } from '../../src/core/task.js';
import { ThreadEngine } from '../../src/engines/threads.js';
import { counterKind, HOST } from './test-worker.js';

const folder = mkdtempSync(join(tmpdir(), 'wescatter-threads-'));
const [worker, file] = [join(folder, 'worker.mjs'), join(folder, 'features.f32')];

beforeAll(async () => {
  writeFileSync(
    file,
    Float32Array.from({ length: 14 }, (_, at) => at),
  );
  const entryPoints = [join(import.meta.dirname, 'test-worker.ts')];
  await build({ entryPoints, outfile: worker, bundle: true, platform: 'node', format: 'esm' });
});
afterAll(() => rmSync(folder, { recursive: true }));

function start(workers = 3) {
  const engine = new ThreadEngine(pathToFileURL(worker), workers, HOST);
  onTestFinished(() => engine.close());
  return {
    engine,
    routines: (inputs) => engine.run(inputs.map((input) => ({ name: 'any', input }))),
    /** One partition for each input, of 7 rows of 2 features. */
    partitions: (inputs) =>
      engine.run(
        partitionRanges(7, inputs.length).map((part) => ({
          name: 'sum',
          input: inputs[part.index],
          rows: { file, width: 2, batchStart: 0, part },
        })),
      ),
  };
}

const DIED = { message: expect.stringContaining('A worker thread died'), remedy: expect.stringContaining('--workers') };

test('routines answer in the order of the jobs, whichever ends first', async () => {
  expect(await start().routines([90, 60, 0, 30, 5])).toEqual([90, 60, 0, 30, 5]);
});

test.each(['exit', 'crash'])(
  'a routine that ends its thread by %s fails with a remedy, and the pool goes on',
  async (death) => {
    const { routines } = start(2);
    await expect(routines([1, death])).rejects.toMatchObject(DIED);
    expect(await routines([1, 2])).toEqual([1, 2]);
  },
);

test('each partition gets its own rows, and stays on its host from round to round', async () => {
  const { partitions } = start();
  const first = await partitions(Array(7).fill('work'));
  expect(first.map(({ sum }) => sum)).toEqual([1, 5, 9, 13, 17, 21, 25]);
  const [own, second, third] = first.map(({ thread }) => thread);
  expect(first.map(({ thread }) => thread)).toEqual([threadId, second, third, own, second, third, own]);
  expect(new Set([own, second, third]).size).toBe(3);
  expect(await partitions(Array(7).fill('work'))).toEqual(first);
});

test.each([0, 1])('an error on host %i keeps its remedy, and the next round gets its own replies', async (host) => {
  const { partitions } = start(2);
  await expect(partitions(['slow', 'slow'].with(host, 'throw'))).rejects.toMatchObject({
    message: 'It failed.',
    remedy: 'a remedy',
  });
  expect((await partitions(['work', 'work', 'work'])).map(({ sum }) => sum)).toEqual([6, 22, 63]);
});

test('a host that dies in a round fails it, and the next run gets new hosts', async () => {
  const { partitions } = start();
  await expect(partitions(['work', 'exit', 'slow'])).rejects.toMatchObject(DIED);
  expect((await partitions(['work', 'work', 'work'])).map(({ sum }) => sum)).toEqual([6, 22, 63]);
});

test('rounds that overlap get their own outputs', async () => {
  const { partitions } = start(2);
  const rounds = await Promise.all([partitions(['work', 'slow']), partitions(['work', 'work', 'work'])]);
  expect(rounds.map((round) => round.map(({ sum }) => sum))).toEqual([
    [15, 76],
    [6, 22, 63],
  ]);
});

test('residents keep their state between calls', async () => {
  const counters = start().engine.threads.keep(counterKind, [10, 20, 30, 40]);
  expect(await counters.call('add', (at) => at)).toEqual([10, 21, 32, 43]);
  expect(await counters.call('add', () => 1)).toEqual([11, 22, 33, 44]);
  await counters.close();
});

test('the residents of a call run at the same time, and share WebAssembly memory', async () => {
  const memory = new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
  const counters = start(5).engine.threads.keep(counterKind, [0, 0, 0, 0, 0]);
  expect(await counters.call('meet', () => ({ memory, expected: 5 }))).toEqual([5, 5, 5, 5, 5]);
});

test('a resident that cannot be created fails the first call', async () => {
  const counters = start(2).engine.threads.keep(counterKind, [0, -1]);
  await expect(async () => counters.call('add', () => 1)).rejects.toThrow('No counter starts at -1.');
});
