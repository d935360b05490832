import { availableParallelism } from 'node:os';
import type { Engine, Job } from '../core/engine.js';
import { HOST } from './host/host.js';
import { inlineEngine, type Perform } from './inline.js';
import type { SparkRequest } from './spark/settings.js';
import { workerEntry } from './team/pool.js';
import { ThreadEngine } from './threads.js';

export interface EngineRequest {
  /** Threads, or Spark tasks at once. Default: one per core. */
  workers?: number;
  /** Without it, everything runs on this machine. */
  spark?: SparkRequest;
  notice?(text: string): void;
}

export interface Engines {
  /** On this machine; reads the sources. */
  local: Engine;
  /** Runs the partitions of one run, or the runs of a grid. */
  compute: Engine;
}

/** What engines must be told about jobs, since they do not know what a whole run is. */
export interface Work {
  perform: Perform;
  runsOwnCode(job: Job): Promise<boolean>;
}

/** Starts the requested engines, and stops them when `use` is done. */
export async function withRequested<T>(
  request: EngineRequest,
  { perform, runsOwnCode }: Work,
  use: (engines: Engines) => Promise<T>,
): Promise<T> {
  const { spark, workers = availableParallelism() } = request;
  const threads = spark ? Math.min(workers, availableParallelism()) : workers;
  const local = threads === 1 ? inlineEngine(perform) : new ThreadEngine(workerEntry(), threads, HOST);
  try {
    if (!spark) return await use({ local, compute: local });
    const { withSpark } = await import('./spark/with-local.js');
    return await withSpark({ ...request, spark, runsOwnCode }, local, (compute) => use({ local, compute }));
  } finally {
    await local.close();
  }
}
