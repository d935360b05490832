import { createRequire } from 'node:module';
import { pathToFileURL } from 'node:url';
import type { Piscina } from 'piscina';
import { packageFile } from '../../system/files.js';

/** The built entry of a pool thread. */
export function workerEntry(): URL {
  return pathToFileURL(packageFile('bin', 'worker.cjs'));
}

let startedEarly: { workerUrl: URL; pool: Piscina } | undefined;

function newPool(workerUrl: URL, threads: number): Piscina {
  const piscina: typeof import('piscina') = createRequire(import.meta.url)('piscina');
  const pool = new piscina.Piscina({
    filename: workerUrl.href,
    minThreads: 1,
    maxThreads: threads,
    idleTimeout: Number.POSITIVE_INFINITY,
    recordTiming: false,
  });
  // A worker that dies while idle is replaced; one that dies at work rejects its job.
  pool.on('error', () => {});
  return pool;
}

/** Starts the first thread of a pool that is likely to be needed, so that it loads while the program does. */
export function startPoolEarly(workerUrl: URL, threads: number): void {
  startedEarly = { workerUrl, pool: newPool(workerUrl, threads) };
}

/** A pool with one thread, which starts more as jobs come, up to `threads`. */
export function openPool(workerUrl: URL, threads: number): Piscina {
  const early = startedEarly;
  startedEarly = undefined;
  if (early?.workerUrl.href === workerUrl.href && early.pool.maxThreads === threads) return early.pool;
  void early?.pool.destroy();
  return newPool(workerUrl, threads);
}
