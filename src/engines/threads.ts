import type { Piscina } from 'piscina';
import { Failure, recordError } from '../core/support/errors.js';
import { partitionRanges } from '../core/task.js';
import { type Engine, type Job, outputsOf, type Reply } from './engine.js';

/** A pool of worker threads, started when the first job comes. */
export class ThreadEngine implements Engine {
  readonly name = 'threads';
  /** About a millisecond of work, which is what a round trip to the pool costs. */
  readonly smallestBatch = 100_000;
  private pool?: Promise<Piscina>;

  /** The module at `workerUrl` exports a default function from a list of jobs to a `Reply`. */
  constructor(
    private readonly workerUrl: URL,
    readonly workers: number,
  ) {}

  /** Each worker gets its share of the jobs in one message, so what they have in common is copied once. */
  async run(jobs: Job[], transfer: ArrayBuffer[] = []): Promise<unknown[]> {
    this.pool ??= this.start();
    const pool = await this.pool;
    const shares = partitionRanges(jobs.length, this.workers).map(({ start, rows }) => jobs.slice(start, start + rows));
    const replies: Reply[] = await Promise.all(
      shares.map((share) => pool.run(share, { transferList: transfer as never })),
    ).catch((error: unknown) => {
      throw new Failure(
        `A worker thread died: ${recordError(error).message}`,
        'if memory is short, fewer --workers or a smaller --batch-size',
      );
    });
    return replies.flatMap(outputsOf);
  }

  async close(): Promise<void> {
    await (await this.pool)?.destroy();
  }

  private async start(): Promise<Piscina> {
    const { Piscina } = await import('piscina');
    const pool = new Piscina({
      filename: this.workerUrl.href,
      minThreads: this.workers,
      maxThreads: this.workers,
      recordTiming: false,
    });
    // A worker that dies while idle is replaced; one that dies at work rejects its job.
    pool.on('error', () => {});
    return pool;
  }
}
