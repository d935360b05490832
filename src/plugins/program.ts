import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { delimiter } from 'node:path';
import { Failure, recordError, UserError } from '../core/support/errors.js';
import { packageFile } from '../data/files.js';
import { encodeMessage, type Message, MessageDecoder } from './messages.js';

export const PROTOCOL_VERSION = 1;

/** Standard error is passed on after each answer, or when this much has gathered; the rest goes into an error. */
const HELD_CHARACTERS = 4000;
/** How long a program may take to leave after its input has ended. */
const EXIT_MS = 5000;
/** How long the last of its output may take once it has failed. */
const DRAIN_MS = 200;

/** A minute and 10 ms for each row, unless the user set a limit. Timers count to 24 days. */
function secondsAllowed(rows: number): number {
  const text = process.env.WESCATTER_LEARNER_TIMEOUT;
  const seconds = text ? Number(text) : Math.round(60 + rows / 100);
  if (seconds > 0) return Math.min(seconds, 2e6);
  throw new UserError(`WESCATTER_LEARNER_TIMEOUT cannot be "${text}".`, 'a number of seconds above 0');
}

function environment(): NodeJS.ProcessEnv {
  const PYTHONPATH = [process.env.PYTHONPATH, packageFile('python')].filter(Boolean).join(delimiter);
  return { PYTHONHASHSEED: '0', ...process.env, PYTHONPATH, WESCATTER_PROTOCOL: String(PROTOCOL_VERSION) };
}

/** A learner's process, which answers one message with one message. */
export class Program {
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly ended: Promise<unknown>;
  private readonly decoder = new MessageDecoder();
  private readonly inbox: Message[] = [];
  private stderr = '';
  private step = 'at its start';
  /** Why it will never answer again. */
  private trouble?: () => Failure;
  private wake = (): void => {};
  private readonly kill = (): void => void this.child.kill('SIGKILL');

  constructor(
    private readonly name: string,
    [command, ...args]: string[],
  ) {
    const child = spawn(command, args, { env: environment() });
    this.child = child;
    this.ended = new Promise((finish) => child.on('close', finish));
    process.once('exit', this.kill);
    child.on('error', (error) => {
      const remedy = 'check the name of the program; it is started without a shell';
      this.giveUp(() => new UserError(`Cannot start ${name}: ${error.message}.`, remedy));
    });
    child.on('exit', (code, signal) => {
      const how = signal ? `was killed by ${signal}` : `ended with exit code ${code}`;
      void this.endedWithin(DRAIN_MS).then(() => this.giveUp(() => this.failure(how)));
    });
    // A broken pipe only repeats what the exit says.
    child.stdin.on('error', () => {});
    child.stdout.on('data', (bytes: Buffer) => this.read(bytes));
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.stderr += text;
      if (this.stderr.length > 2 * HELD_CHARACTERS) this.passOnStderr(HELD_CHARACTERS);
    });
  }

  /** Sends a message and waits for the answer. `step` is for errors, and `rows` sets the time allowed. */
  async exchange(message: Message, step: string, rows = 0): Promise<Message> {
    this.passOnStderr();
    this.step = step;
    const seconds = secondsAllowed(rows);
    const remedy = 'if it is only slow, WESCATTER_LEARNER_TIMEOUT=SECONDS; a program must flush each answer';
    const late = (): Failure => this.failure(`gave no answer within ${seconds} s`, remedy);
    const timer = setTimeout(() => this.giveUp(late), seconds * 1000);
    this.write(message);
    while (this.inbox.length === 0 && !this.trouble) {
      await new Promise<void>((wake) => {
        this.wake = wake;
      });
    }
    clearTimeout(timer);
    return this.inbox.shift() ?? this.fail();
  }

  /** Stops a program whose answer was wrong, and throws. */
  reject(what: string): Promise<never> {
    this.giveUp(() => this.failure(what));
    return this.fail();
  }

  async close(): Promise<void> {
    this.child.stdin.end();
    await this.endedWithin(this.trouble ? 0 : EXIT_MS);
    this.kill();
    process.off('exit', this.kill);
    // Processes that it started may hold the pipes open.
    for (const stream of this.child.stdio) stream?.destroy();
    this.passOnStderr();
  }

  private write(message: Message): void {
    const { stdin } = this.child;
    stdin.cork();
    for (const piece of encodeMessage(message)) stdin.write(piece);
    stdin.uncork();
  }

  private read(bytes: Buffer): void {
    if (this.trouble) return;
    try {
      this.inbox.push(...this.decoder.push(bytes));
      this.wake();
    } catch (error) {
      const remedy = 'print to standard error; standard output is for messages';
      this.giveUp(() => this.failure(`printed noise (${recordError(error).message})`, remedy));
    }
  }

  private giveUp(trouble: () => Failure): void {
    this.trouble ??= trouble;
    this.wake();
  }

  private async fail(): Promise<never> {
    this.kill();
    await this.endedWithin(DRAIN_MS);
    throw this.trouble?.();
  }

  private failure(what: string, remedy?: string): Failure {
    const stderr = this.stderr.trimEnd();
    this.stderr = '';
    const words = stderr === '' ? '' : ` Its standard error:\n${stderr.replace(/^/gm, '  ')}`;
    return new Failure(`The learner ${this.name} ${what} ${this.step}.${words}`, remedy);
  }

  private async endedWithin(milliseconds: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const patience = new Promise((finish) => {
      timer = setTimeout(finish, milliseconds);
    });
    await Promise.race([this.ended, patience]);
    clearTimeout(timer);
  }

  private passOnStderr(kept = 0): void {
    const end = this.stderr.length - kept;
    if (end > 0) process.stderr.write(this.stderr.slice(0, end));
    this.stderr = this.stderr.slice(end);
  }
}
