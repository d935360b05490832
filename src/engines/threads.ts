import type { Piscina } from 'piscina';
import { type Engine, type Job, outputsOf, type Reply } from '../core/engine.js';
import { Failure, recordError } from '../core/support/errors.js';
import { partitionRanges } from '../core/task.js';
import type { Workers } from '../core/workers.js';
import type { Host } from './host/host.js';
import { openPool } from './team/pool.js';
import type { Assignment } from './team/serve.js';
import { Team } from './team/team.js';

/**
 * The threads of this machine. Routines go to a pool of `workers` threads. Partitions and residents go to a team of
 * `workers` hosts: this thread, and threads that it borrows from the pool. No thread starts before it is needed.
 */
export class ThreadEngine implements Engine {
  readonly name = 'threads';
  /** About a millisecond of work, which repays a round of the team. */
  readonly smallestBatch = 100_000;
  private pool?: Piscina;
  private team?: Team;

  constructor(
    private readonly workerUrl: URL,
    readonly workers: number,
    private readonly host: Host,
  ) {}

  get threads(): Workers {
    return this.liveTeam();
  }

  async run(jobs: Job[], transfer: ArrayBuffer[] = []): Promise<unknown[]> {
    if (jobs[0]?.rows) return this.liveTeam().run(jobs);
    const shares = partitionRanges(jobs.length, this.workers).map(({ start, rows }) => jobs.slice(start, start + rows));
    const replies = await Promise.all(shares.map((share) => this.assign(share, transfer)));
    return replies.flatMap(outputsOf);
  }

  async close(): Promise<void> {
    this.team?.close();
    await this.pool?.destroy();
  }

  /** The death of a worker fails the run that it was part of. The next run of a grid gets a new team. */
  private liveTeam(): Team {
    if (this.team && !this.team.failure) return this.team;
    this.team?.close();
    this.team = new Team(this.workers, this.host, (end) => this.assign(end, [end.port]));
    return this.team;
  }

  private assign(assignment: Assignment, transfer: unknown[]): Promise<Reply> {
    this.pool ??= openPool(this.workerUrl, this.workers);
    return this.pool.run(assignment, { transferList: transfer as never }).catch((error: unknown) => {
      throw new Failure(
        `A worker thread died: ${recordError(error).message}`,
        'if memory is short, fewer --workers or a smaller --batch-size',
      );
    });
  }
}
