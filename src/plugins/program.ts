import { Failure, recordError, UserError } from '../core/support/errors.js';
import { printableLines } from '../core/support/terminal.js';
import type { Command } from './command.js';
import { type Launched, launch } from './launch.js';
import { LoadedFiles } from './loaded-files.js';
import { encodeMessage, type Message, MessageDecoder } from './messages.js';
import { PeakMemory } from './peak-memory.js';

/** Standard error is passed on after each step, or when this much has gathered. The rest is quoted in an error. */
const HELD_CHARACTERS = 4000;
/** How long a program may take to exit after its input has ended. */
const EXIT_MS = 5000;
/** How long the last of its output may take once it has failed. */
const DRAIN_MS = 200;
/** Up to this size, copying a message into one buffer costs less than writing its pieces. */
const SMALL_MESSAGE_BYTES = 16_384;
const MOST_UNASKED_MESSAGES = 1000;
/** Timers count to 24 days. */
const LONGEST_SECONDS = 2e6;
/** The lines that Node adds to an error and that say nothing about the user's code. */
const NODE_INTERNALS = /^( +at .*node:internal.*|Node\.js v[\d.]+)(\n|$)/gm;

/** The user's limit on the time of a step, if there is one. */
function chosenSeconds(): number | undefined {
  const text = process.env.WESCATTER_LEARNER_TIMEOUT;
  if (!text) return undefined;
  if (Number(text) > 0) return Math.min(Number(text), LONGEST_SECONDS);
  throw new UserError(`WESCATTER_LEARNER_TIMEOUT cannot be "${text}".`, 'a number of seconds above 0');
}

export type Role = 'learner' | 'detector' | 'query';

/** The process of a user's code, which answers each message with one message. */
export class Program {
  readonly files = new LoadedFiles();
  readonly memory: PeakMemory;
  private readonly chosenSeconds = chosenSeconds();
  private readonly process: Launched;
  private readonly ended: Promise<unknown>;
  private readonly decoder = new MessageDecoder();
  private readonly inbox: Message[] = [];
  private stderr = '';
  private step = 'at its start';
  private exchangesInStep = 0;
  private deadline?: { seconds: number; timer: NodeJS.Timeout };
  /** Set once the program has failed, and makes the error to report. */
  private trouble?: () => Failure;
  /** Ends the exchange that is waiting for an answer. */
  private settle?: (answer: Message | Promise<never>) => void;

  constructor(
    readonly role: Role,
    readonly name: string,
    readonly command: Command,
  ) {
    this.process = launch(command.words);
    const { child } = this.process;
    this.memory = new PeakMemory(child.pid);
    this.ended = new Promise((finish) => child.on('close', finish));
    child.on('error', ({ code, message }: NodeJS.ErrnoException) => {
      const cause = code === 'ENOENT' ? `the program ${command.words[0]} was not found` : message;
      this.giveUp(() => new UserError(`Cannot start ${name}: ${cause}.`, command.remedy));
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

  /** Starts the clock for all the exchanges of one step: a minute, and 10 ms for each row. Errors quote `step`. */
  beginStep(step: string, rows = 0): void {
    // What it printed before the first step is kept, to be quoted if that step fails.
    if (this.deadline) this.passOnStderr();
    this.step = step;
    this.exchangesInStep = 0;
    const seconds = this.chosenSeconds ?? Math.min(Math.round(60 + rows / 100), LONGEST_SECONDS);
    if (this.deadline?.seconds === seconds) return void this.deadline.timer.refresh();
    clearTimeout(this.deadline?.timer);
    this.deadline = { seconds, timer: setTimeout(() => this.timeOut(seconds), seconds * 1000).unref() };
  }

  /** Sends a message and waits for the answer. */
  exchange(message: Message): Promise<Message> {
    this.exchangesInStep++;
    this.write(message);
    return new Promise((settle) => {
      this.settle = settle;
      this.deliver();
    });
  }

  /** Stops a program whose answer was wrong, and throws. */
  reject(what: string): Promise<never> {
    this.giveUp(() => this.failure(what));
    return this.fail();
  }

  endInput(): void {
    this.process.child.stdin.end();
  }

  async close(): Promise<void> {
    clearTimeout(this.deadline?.timer);
    this.memory.stop();
    this.endInput();
    await this.endedWithin(this.trouble ? 0 : EXIT_MS);
    this.process.kill();
    // Processes that it started may hold the pipes open.
    for (const stream of this.process.child.stdio) stream?.destroy();
    this.passOnStderr();
  }

  private write(message: Message): void {
    const { stdin } = this.process.child;
    const pieces = encodeMessage(message);
    const bytes = pieces.reduce((total, piece) => total + piece.length, 0);
    if (bytes <= SMALL_MESSAGE_BYTES) stdin.write(Buffer.concat(pieces, bytes));
    else for (const piece of pieces) stdin.write(piece);
  }

  private read(bytes: Buffer): void {
    if (this.trouble) return;
    try {
      for (const message of this.decoder.push(bytes)) this.accept(message);
      this.deliver();
    } catch (error) {
      const remedy = 'print to standard error; standard output is for messages';
      this.giveUp(() => this.failure(`printed noise (${recordError(error).message})`, remedy));
    }
  }

  /** With the message `error`, a program says that the user called it wrongly. */
  private accept(answer: Message): void {
    if (answer.type === 'error') {
      const remedy = typeof answer.remedy === 'string' ? answer.remedy : undefined;
      this.giveUp(() => new UserError(`${this.name}: ${answer.message}`, remedy));
    } else if (this.inbox.length < MOST_UNASKED_MESSAGES) this.inbox.push(answer);
    else this.giveUp(() => this.failure('sent message after message without waiting for answers'));
  }

  private deliver(): void {
    const { settle } = this;
    if (!settle || (this.inbox.length === 0 && !this.trouble)) return;
    this.settle = undefined;
    settle(this.inbox.shift() ?? this.fail());
  }

  private timeOut(seconds: number): void {
    if (!this.settle) return;
    const requests = this.exchangesInStep - 1;
    const what = `gave no answer within ${seconds} s${requests > 1 ? `, after ${requests} requests to the oracle,` : ''}`;
    const remedy = 'if it is only slow, WESCATTER_LEARNER_TIMEOUT=SECONDS; a program must flush each answer';
    this.giveUp(() => this.failure(what, remedy));
  }

  private giveUp(trouble: () => Failure): void {
    this.trouble ??= trouble;
    this.deliver();
  }

  private async fail(): Promise<never> {
    this.process.kill();
    await this.endedWithin(DRAIN_MS);
    throw this.trouble?.();
  }

  private failure(what: string, remedy?: string): Failure {
    const stderr = this.stderr.replace(NODE_INTERNALS, '').trimEnd();
    this.stderr = '';
    const quoted = stderr === '' ? '' : ` Its standard error:\n${stderr.replace(/^/gm, '  ')}`;
    return new Failure(`The ${this.role} ${this.name} ${what} ${this.step}.${quoted}`, remedy);
  }

  private async endedWithin(milliseconds: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    const elapsed = new Promise((finish) => {
      timer = setTimeout(finish, milliseconds);
    });
    await Promise.race([this.ended, elapsed]);
    clearTimeout(timer);
  }

  private passOnStderr(kept = 0): void {
    const end = this.stderr.length - kept;
    if (end <= 0) return;
    // A progress bar ends its lines with a carriage return.
    process.stderr.write(printableLines(this.stderr.slice(0, end).replace(/\r\n?/g, '\n')));
    this.stderr = this.stderr.slice(end);
  }
}
