import { availableParallelism } from 'node:os';
import { type Job, outputsOf, type Reply } from '../../core/engine.js';
import { andThen } from '../../core/task.js';
import type { ResidentKind, ResidentMethods, Residents, Workers } from '../../core/workers.js';
import type { Host } from '../host/host.js';
import { Mailbox, type MailboxEnd, mailboxEnds } from './mailbox.js';
import type { Order } from './serve.js';

/** After blocking this long, the main thread waits in its event loop, which is where the death of a thread shows. */
const BLOCKING_MS = 50;

/** Deals items out like cards: item `i` goes to hand `i % hands`. */
function deal<T>(items: T[], hands: number): T[][] {
  const dealt = Array.from({ length: hands }, (): T[] => []);
  for (let at = 0; at < items.length; at++) dealt[at % hands].push(items[at]);
  return dealt;
}

/** Undoes `deal`. */
function collect<T>(hands: T[][], items: number): T[] {
  return Array.from({ length: items }, (_, at) => hands[at % hands.length][Math.floor(at / hands.length)]);
}

/**
 * Hosts that work in rounds. Host 0 is this thread, and the others are worker threads that stay until `close`. In a
 * round each does its share, and this thread then waits for the others. A worker starts when a round first needs it.
 */
export class Team implements Workers {
  /** Set when a worker has died. Every later round fails with it. */
  failure?: unknown;
  /** Of hosts 1 and up. */
  private readonly mailboxes: Mailbox<Order, Reply>[] = [];
  private ready = 0;
  private groups = 0;
  /** The last round that is waiting in the event loop. A later one starts after it. */
  private waiting?: Promise<unknown>;

  /** `startThread` has a worker call `serve`, and rejects if that worker dies. */
  constructor(
    readonly count: number,
    private readonly host: Host,
    private readonly startThread: (end: MailboxEnd) => Promise<unknown>,
  ) {}

  /** Job `i` runs on host `i % count`. */
  run(jobs: Job[]): unknown[] | Promise<unknown[]> {
    const [own = [], ...others] = deal(jobs, Math.min(this.count, jobs.length));
    const orders = others.map((share): Order => ({ type: 'run', jobs: share }));
    return this.round(orders, () => own.map((job) => this.host.run(job)), jobs.length);
  }

  keep<Setup, R extends ResidentMethods<R>>(kind: ResidentKind<Setup, R>, setups: Setup[]): Residents<R> {
    const group = this.groups++;
    const hosts = Math.min(this.count, setups.length);
    const [ownSetups = [], ...others] = deal(setups, hosts);
    const mailboxes = this.recruit(others.length);
    for (const [at, share] of others.entries())
      mailboxes[at].send({ type: 'keep', group, kind: kind.name, setups: share });
    const residents = ownSetups.map((setup) => kind.create(setup));
    return {
      call: (method, input) => {
        const all = setups.map((_, at) => input(at));
        const [own, ...shares] = deal(all, hosts);
        const orders = shares.map((inputs): Order => ({ type: 'call', group, method: method as string, inputs }));
        const work = (): unknown[] => residents.map((resident, at) => resident[method](own[at] as never));
        return this.round(orders, work, setups.length) as never;
      },
      close: async () => {
        for (const mailbox of mailboxes) mailbox.send({ type: 'free', group });
      },
    };
  }

  close(): void {
    for (const mailbox of this.mailboxes) mailbox.send({ type: 'leave' });
  }

  /** The mailboxes of the first `workers` workers. */
  private recruit(workers: number): Mailbox<Order, Reply>[] {
    while (this.mailboxes.length < workers) {
      const [near, far] = mailboxEnds(this.count <= availableParallelism());
      this.mailboxes.push(new Mailbox(near));
      this.startThread(far).catch((error: unknown) => {
        this.failure ??= error;
        for (const mailbox of this.mailboxes) mailbox.wake();
      });
    }
    return this.mailboxes.slice(0, workers);
  }

  private round(orders: Order[], work: () => unknown[], items: number): unknown[] | Promise<unknown[]> {
    const mailboxes = this.recruit(orders.length);
    const start = (): unknown[] | Promise<unknown[]> =>
      andThen(this.allReady(), () => this.share(mailboxes, orders, work, items));
    const outcome = this.waiting ? this.waiting.then(start) : start();
    if (outcome instanceof Promise) {
      const done = (): void => {
        if (this.waiting === waiting) this.waiting = undefined;
      };
      const waiting = outcome.then(done, done);
      this.waiting = waiting;
    }
    return outcome;
  }

  /** A new worker first says that it is ready. Its start needs this thread's event loop, so that wait does not block. */
  private allReady(): unknown {
    if (this.failure) throw this.failure;
    const starting = this.mailboxes.slice(this.ready);
    this.ready = this.mailboxes.length;
    return starting.length > 0 && this.awaitReplies(starting, []);
  }

  /** Every reply is taken before an error is thrown, so that none is left for the next round. */
  private share(
    mailboxes: Mailbox<Order, Reply>[],
    orders: Order[],
    work: () => unknown[],
    items: number,
  ): unknown[] | Promise<unknown[]> {
    let sent = 0;
    let own: unknown[] | { error: unknown };
    try {
      for (; sent < orders.length; sent++) mailboxes[sent].send(orders[sent]);
      own = work();
    } catch (error) {
      own = { error };
    }
    return andThen(this.replies(mailboxes.slice(0, sent)), (replies) => {
      const others = replies.map(outputsOf);
      if ('error' in own) throw own.error;
      return collect([own, ...others], items);
    });
  }

  private replies(mailboxes: Mailbox<Order, Reply>[]): Reply[] | Promise<Reply[]> {
    const replies: Reply[] = [];
    for (const mailbox of mailboxes) {
      const reply = mailbox.receive(BLOCKING_MS);
      if (!reply) return this.awaitReplies(mailboxes, replies);
      replies.push(reply);
    }
    return replies;
  }

  /** Adds the replies that are still missing. */
  private async awaitReplies(mailboxes: Mailbox<Order, Reply>[], replies: Reply[]): Promise<Reply[]> {
    while (replies.length < mailboxes.length) {
      if (this.failure) throw this.failure;
      const mailbox = mailboxes[replies.length];
      const reply = mailbox.receive(0);
      if (reply) replies.push(reply);
      else await mailbox.arrival();
    }
    return replies;
  }
}
