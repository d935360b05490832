import { availableParallelism } from 'node:os';
import type { Engine } from '../core/engine.js';
import { inlineEngine } from '../engines/inline.js';
import type { EngineRequest } from '../engines/request.js';
import { ThreadEngine } from '../engines/threads.js';
import { HOST } from './hosts/host.js';
import { performJobs } from './hosts/jobs.js';
import { workerUrl } from './hosts/worker-url.js';

export interface Engines {
  /** On this machine; reads the sources. */
  local: Engine;
  /** Runs the partitions of one run, or the runs of a grid. */
  compute: Engine;
}

function localEngine(workers: number): Engine {
  if (workers === 1) return inlineEngine(performJobs);
  return new ThreadEngine(workerUrl(), workers, HOST);
}

/** Starts the requested engines, and stops them when `use` is done. */
export async function withEngines<T>(request: EngineRequest, use: (engines: Engines) => Promise<T>): Promise<T> {
  const { spark, workers = availableParallelism() } = request;
  const local = localEngine(spark ? Math.min(workers, availableParallelism()) : workers);
  try {
    if (!spark) return await use({ local, compute: local });
    const { withSpark } = await import('./hosts/spark.js');
    return await withSpark({ ...request, spark }, local, (compute) => use({ local, compute }));
  } finally {
    await local.close();
  }
}
