import type { Job, Reply } from '../../core/engine.js';
import { recordError } from '../../core/support/errors.js';
import { HOST, type Host } from '../host/host.js';
import type { Perform } from '../inline.js';
import { Mailbox, type MailboxEnd } from './mailbox.js';

/** What the main thread asks of a host. Only `run` and `call` are answered, each with a `Reply`. */
export type Order =
  | { type: 'run'; jobs: Job[] }
  /** Creates the host's part of a group of residents. If that fails, the group's first call reports it. */
  | { type: 'keep'; group: number; kind: string; setups: unknown[] }
  | { type: 'call'; group: number; method: string; inputs: unknown[] }
  | { type: 'free'; group: number }
  | { type: 'leave' };

/** Smaller arrays are cheaper to copy than to move. */
const MOVED_BYTES = 16_384;

/** The buffers in a job's output that are moved to the caller. */
function largeBuffers(value: unknown, found = new Set<ArrayBuffer>()): Set<ArrayBuffer> {
  if (ArrayBuffer.isView(value)) {
    if (value.byteLength >= MOVED_BYTES && value.buffer instanceof ArrayBuffer) found.add(value.buffer);
  } else if (typeof value === 'object' && value !== null) {
    for (const item of Object.values(value)) largeBuffers(item, found);
  }
  return found;
}

/** What the default export of a worker's module gets: routines to answer with a `Reply`, or a mailbox to `serve`. */
export type Assignment = Job[] | MailboxEnd;

type Group = ReturnType<Host['createResident']>[] | { error: unknown };

function createGroup(host: Host, kind: string, setups: unknown[]): Group {
  try {
    return setups.map((setup) => host.createResident(kind, setup));
  } catch (error) {
    return { error };
  }
}

/** The life of a worker thread as a host: it says that it is ready, then obeys orders until it is told to leave. */
export function serve(host: Host, end: MailboxEnd): void {
  const mailbox = new Mailbox<Reply, Order>(end);
  const groups = new Map<number, Group>();

  function answer(order: Order & { type: 'run' | 'call' }): void {
    if (order.type === 'run') {
      const outputs = order.jobs.map((job) => host.run(job));
      mailbox.send({ outputs }, [...largeBuffers(outputs)]);
      return;
    }
    const group = groups.get(order.group) as Group;
    if ('error' in group) throw group.error;
    mailbox.send({ outputs: group.map((resident, at) => resident[order.method](order.inputs[at])) });
  }

  mailbox.send({ outputs: [] });
  for (;;) {
    const order = mailbox.receive(Number.POSITIVE_INFINITY);
    if (!order) continue;
    if (order.type === 'leave') break;
    if (order.type === 'keep') groups.set(order.group, createGroup(host, order.kind, order.setups));
    else if (order.type === 'free') groups.delete(order.group);
    else {
      try {
        answer(order);
      } catch (error) {
        mailbox.send({ error: recordError(error) });
      }
    }
  }
  mailbox.close();
}

/** What a pool thread does with an assignment. A host needs only the learners' tasks, so `load` waits for a routine. */
export async function work(assignment: Assignment, load: () => Promise<Perform>): Promise<unknown> {
  if (!Array.isArray(assignment)) return serve(HOST, assignment);
  const [{ move, transferableSymbol, valueSymbol }, { replyOf }, perform] = await Promise.all([
    import('piscina'),
    import('../inline.js'),
    load(),
  ]);
  const reply = await replyOf(perform(assignment));
  return move({ [transferableSymbol]: [...largeBuffers(reply)], [valueSymbol]: reply } as never);
}
