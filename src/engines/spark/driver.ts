import { Failure } from '../../core/support/errors.js';
import { noExecutor, sparkFailure, type TaskReport, taskFailure } from './failures.js';
import { writeMessage } from './messages.js';
import type { Submission } from './submission.js';

/** The first part of a message from the Python driver. With `cores` it is a heartbeat. */
interface Header {
  cores?: number;
  call?: number;
  reports?: TaskReport[];
  /** Ends the call, or without one the application. */
  error?: string;
}

interface Call {
  resolve(replies: Buffer[]): void;
  reject(failure: Failure): void;
}

/** The conversation with the Python driver: a list of requests becomes one Spark job with a task for each. */
export class Driver {
  /** The cores of the executors in the latest heartbeat. */
  cores = 1;
  /** All that has passed through the driver, in both directions. */
  bytesCarried = 0;
  private readonly calls = new Map<number, Call>();
  private readonly watchdog: NodeJS.Timeout;
  private callsMade = 0;
  private secondsStarved = 0;
  private failure?: Failure;

  constructor(
    private readonly submission: Submission,
    waitSeconds: number,
  ) {
    // Counts ticks, not the clock, which also runs while this thread is too busy to read heartbeats.
    this.watchdog = setInterval(() => {
      this.secondsStarved = this.calls.size > 0 ? this.secondsStarved + 1 : 0;
      if (this.secondsStarved > waitSeconds) this.fail(noExecutor(waitSeconds));
    }, 1000);
    void submission.ended.then((failure) => this.fail(failure));
    // A broken channel ends the Python driver and then the JVM, whose log gives a better error.
    this.listen().catch(() => {});
  }

  runJob(requests: Buffer[]): Promise<Buffer[]> {
    if (this.failure) return Promise.reject(this.failure);
    const call = this.callsMade++;
    this.count(requests);
    void this.submission.channel.then(({ socket }) => writeMessage(socket, [Buffer.from(String(call)), ...requests]));
    return new Promise((resolve, reject) => this.calls.set(call, { resolve, reject }));
  }

  async close(): Promise<void> {
    clearInterval(this.watchdog);
    this.fail(new Failure('Spark was stopped.'));
    await this.submission.stop();
  }

  private async listen(): Promise<never> {
    const { reader } = await this.submission.channel;
    for (;;) {
      const [header, ...replies] = await reader.next();
      this.count(replies);
      this.receive(JSON.parse(header.toString()), replies);
    }
  }

  private receive({ cores, call, reports = [], error }: Header, replies: Buffer[]): void {
    if (cores) [this.cores, this.secondsStarved] = [cores, 0];
    if (call === undefined) {
      if (error !== undefined) this.fail(sparkFailure('Spark gave up', error));
      return;
    }
    const waiting = this.calls.get(call);
    this.calls.delete(call);
    const faulty = reports.find((report) => report.fault);
    for (const { log } of faulty ? [faulty] : reports) if (log) process.stderr.write(log);
    if (error !== undefined) waiting?.reject(sparkFailure('A Spark job failed', error));
    else if (faulty) waiting?.reject(taskFailure(faulty));
    else waiting?.resolve(replies);
  }

  private count(parts: Buffer[]): void {
    for (const part of parts) this.bytesCarried += part.length;
  }

  private fail(failure: Failure): void {
    this.failure ??= failure;
    for (const { reject } of this.calls.values()) reject(this.failure);
    this.calls.clear();
  }
}
