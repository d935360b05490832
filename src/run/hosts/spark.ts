import type { Engine, Job } from '../../core/engine.js';
import type { EngineRequest } from '../../engines/request.js';
import { SparkEngine } from '../../engines/spark/engine.js';
import type { SparkFiles, SparkRequest } from '../../engines/spark/settings.js';
import { packageFile } from '../../system/files.js';
import { ownCodeOf } from '../plan/learner.js';
import type { RunPlan } from '../plan.js';

/** Below this many feature values, threads finish a batch in less time than Spark needs to schedule it. */
const SMALL_BATCH_VALUES = 1_000_000;

const NOTICES = {
  smallBatch:
    'Every step of a batch is a Spark job, and these batches are too small to be worth that cost. ' +
    'A larger --batch-size or --engine threads is faster.',
  ownLearner: 'Your own learners run on this machine, since the executors have neither their code nor its packages.',
  unused: 'Nothing was sent to Spark. For a learner that works row by row, Spark can only spread the runs of a grid.',
};

export function sparkFiles(): SparkFiles {
  return {
    driver: packageFile('python', 'wescatter_spark_driver.py'),
    bundle: packageFile('dist', 'wescatter-executor.mjs'),
  };
}

async function runsOwnLearner(jobs: Job[]): Promise<boolean> {
  const ownCode = await Promise.all(jobs.map(({ rows, input }) => !rows && ownCodeOf((input as RunPlan).learner)));
  return ownCode.some(Boolean);
}

function isSmallBatch(jobs: Job[]): boolean {
  const last = jobs.at(-1)?.rows;
  return last?.batchStart === 0 && (last.part.start + last.part.rows) * last.width < SMALL_BATCH_VALUES;
}

/** Starts an engine that uses Spark for all it can run and `local` for the rest, and says where Spark is of no help. */
export async function withSpark<T>(
  { spark: request, workers, notice }: EngineRequest & { spark: SparkRequest },
  local: Engine,
  use: (compute: Engine) => Promise<T>,
): Promise<T> {
  const spark = await SparkEngine.start(request, sparkFiles(), workers);
  const said = new Set<string>();
  let used = false;

  function sayOnce(text: string): void {
    if (!said.has(text)) notice?.(text);
    said.add(text);
  }

  async function run(jobs: Job[]): Promise<unknown[]> {
    used = true;
    if (isSmallBatch(jobs)) sayOnce(NOTICES.smallBatch);
    if (!(await runsOwnLearner(jobs))) return spark.run(jobs);
    sayOnce(NOTICES.ownLearner);
    return local.run(jobs);
  }

  try {
    const outcome = await use({
      name: spark.name,
      smallestBatch: spark.smallestBatch,
      get threads() {
        return local.threads;
      },
      // Executors keep joining while the sources are read.
      get workers() {
        return spark.workers;
      },
      run,
      close: () => spark.close(),
    });
    if (!used) sayOnce(NOTICES.unused);
    return outcome;
  } finally {
    await spark.close();
  }
}
