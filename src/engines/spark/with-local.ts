import type { Engine, Job } from '../../core/engine.js';
import { SparkEngine } from './engine.js';
import type { SparkRequest } from './settings.js';

/** Below this many feature values, threads finish a batch in less time than Spark needs to schedule it. */
const SMALL_BATCH_VALUES = 1_000_000;

const NOTICES = {
  smallBatch:
    'Every step of a batch is a Spark job, and these batches are too small to be worth that cost. ' +
    'A larger --batch-size or --engine threads is faster.',
  ownLearner: 'Your own learners run on this machine, since the executors have neither their code nor its packages.',
  unused: 'Nothing was sent to Spark. For a learner that works row by row, Spark can only spread the runs of a grid.',
};

export interface SparkTerms {
  spark: SparkRequest;
  workers?: number;
  notice?(text: string): void;
  /** Whether a job starts the user's own learner. */
  runsOwnCode(job: Job): Promise<boolean>;
}

function isSmallBatch(jobs: Job[]): boolean {
  const last = jobs.at(-1)?.rows;
  return last?.batchStart === 0 && (last.part.start + last.part.rows) * last.width < SMALL_BATCH_VALUES;
}

/** Starts an engine that uses Spark for all it can run and `local` for the rest, and says where Spark is of no help. */
export async function withSpark<T>(
  { spark: request, workers, notice, runsOwnCode }: SparkTerms,
  local: Engine,
  use: (compute: Engine) => Promise<T>,
): Promise<T> {
  const spark = await SparkEngine.start(request, workers);
  const said = new Set<string>();
  let used = false;

  function sayOnce(text: string): void {
    if (!said.has(text)) notice?.(text);
    said.add(text);
  }

  async function run(jobs: Job[]): Promise<unknown[]> {
    used = true;
    if (isSmallBatch(jobs)) sayOnce(NOTICES.smallBatch);
    if (!(await Promise.all(jobs.map(runsOwnCode))).includes(true)) return spark.run(jobs);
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
