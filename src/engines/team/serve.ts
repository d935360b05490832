import type { Reply } from '../../core/engine.js';
import { recordError } from '../../core/support/errors.js';
import type { Host } from '../host/host.js';
import { Mailbox, type MailboxEnd } from './mailbox.js';
import { largeBuffers, type Order } from './orders.js';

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
