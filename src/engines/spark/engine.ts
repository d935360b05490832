import { serialize } from 'node:v8';
import { type Engine, type Job, outputsOf, type Reply } from '../../core/engine.js';
import { UserError } from '../../core/support/errors.js';
import { partitionRanges } from '../../core/task.js';
import { Driver } from './driver.js';
import { checkMaster } from './master.js';
import { deserialize } from './messages.js';
import { type SparkRequest, waitSeconds } from './settings.js';
import { Submission } from './submission.js';

/** Runs each call as one Spark job. Calls that overlap share the cluster. */
export class SparkEngine implements Engine {
  readonly name = 'spark';
  /** With `--engine spark`, even the smallest batch goes to Spark. */
  readonly smallestBatch = 0;

  /** Resolves once executors have answered, so that a broken set-up shows before any data is read. */
  static async start(request: SparkRequest, workers?: number): Promise<SparkEngine> {
    if (process.platform === 'win32') throw new UserError('--engine spark needs Linux or macOS.', 'run it in WSL');
    const patience = waitSeconds(request);
    await checkMaster(request.master);
    const engine = new SparkEngine(new Driver(await Submission.start(request), patience), workers);
    try {
      // The first job waits for an executor. The second starts Node on every core that has come by then.
      await engine.runShares([[]]);
      await engine.runShares(Array.from({ length: engine.workers }, () => []));
      return engine;
    } catch (error) {
      await engine.close();
      throw error;
    }
  }

  private constructor(
    private readonly driver: Driver,
    private readonly chosenWorkers?: number,
  ) {}

  /** By default the executors' cores, which may change during a run. */
  get workers(): number {
    return this.chosenWorkers ?? this.driver.cores;
  }

  get bytesThroughDriver(): number {
    return this.driver.bytesCarried;
  }

  /** One share for each worker: a task costs milliseconds, and a share's common model is sent once. */
  async run(jobs: Job[]): Promise<unknown[]> {
    const ranges = partitionRanges(jobs.length, this.workers);
    return ranges.length > 0 ? this.runShares(ranges.map(({ start, rows }) => jobs.slice(start, start + rows))) : [];
  }

  close(): Promise<void> {
    return this.driver.close();
  }

  /** One Spark task for each share. */
  async runShares(shares: Job[][]): Promise<unknown[]> {
    const replies = await this.driver.runJob(shares.map((share) => serialize(share)));
    return replies.flatMap((reply) => outputsOf(deserialize<Reply>(reply)));
  }
}
