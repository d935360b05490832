/// <reference lib="es2024.sharedmemory" />
import { MessageChannel, type MessagePort, receiveMessageOnPort } from 'node:worker_threads';

/** The two ends' counters lie in different cache lines. */
const COUNTER_SPACING = 32;
/**
 * A thread that has slept wakes slowly, so it stays awake through a wait this short. After a longer wait, as on a busy
 * machine, it sleeps at once until waits are short again.
 */
const SPIN_MS = 3;

/** One end of a mailbox, as it travels to a thread. */
export interface MailboxEnd {
  port: MessagePort;
  /** In shared memory: how many messages each end has been sent. */
  counters: Int32Array;
  side: 0 | 1;
  /** False when there are more threads than cores, so that a waiting thread gives up its core at once. */
  spins: boolean;
}

export function mailboxEnds(spins: boolean): [MailboxEnd, MailboxEnd] {
  const { port1, port2 } = new MessageChannel();
  const counters = new Int32Array(new SharedArrayBuffer(2 * COUNTER_SPACING * Int32Array.BYTES_PER_ELEMENT));
  return [
    { port: port1, counters, side: 0, spins },
    { port: port2, counters, side: 1, spins },
  ];
}

/** Returns when the counter has left `value`, or at the time `until`. */
function spin(counters: Int32Array, counter: number, value: number, until: number): void {
  while (Atomics.load(counters, counter) === value && performance.now() < until);
}

/** Messages between two threads, which wait for each other on shared counters and need no event loop. */
export class Mailbox<Out, In> {
  private readonly own: number;
  private readonly other: number;
  private received = 0;
  private waitsAreShort = false;

  constructor(private readonly end: MailboxEnd) {
    this.own = end.side * COUNTER_SPACING;
    this.other = COUNTER_SPACING - this.own;
  }

  /** Shared memory in the message passes by reference. */
  send(message: Out, transfer?: ArrayBuffer[]): void {
    const { port, counters } = this.end;
    port.postMessage(message, transfer);
    Atomics.add(counters, this.other, 1);
    Atomics.notify(counters, this.other);
  }

  /** Blocks until a message comes. Returns undefined if none came in time. */
  receive(timeoutMs: number): In | undefined {
    const { port, counters, spins } = this.end;
    const { own, received } = this;
    if (timeoutMs > 0) {
      const until = performance.now() + SPIN_MS;
      if (spins && this.waitsAreShort) spin(counters, own, received, until);
      Atomics.wait(counters, own, received, timeoutMs);
      this.waitsAreShort = performance.now() < until;
    }
    if (Atomics.load(counters, own) === received) return undefined;
    this.received = (received + 1) | 0;
    return receiveMessageOnPort(port)?.message;
  }

  /** Resolves when there is a message to receive, or on `wake`. The event loop runs meanwhile. */
  async arrival(): Promise<void> {
    await Atomics.waitAsync(this.end.counters, this.own, this.received).value;
  }

  wake(): void {
    Atomics.notify(this.end.counters, this.own);
  }

  close(): void {
    this.end.port.close();
  }
}
