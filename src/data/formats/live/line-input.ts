import { faultAt } from '../../table/cells/fault.js';
import { MAX_LINE_BYTES } from '../../table/limits.js';
import { afterLastLine, afterLine, countLines, textOf } from '../text/lines.js';
import { lineTooLong } from '../text/parsing/pieces.js';

/** Stands for a line over the limit, which has been dropped. */
export const TOO_LONG = 'too long';

export type Lines = Buffer | typeof TOO_LONG;

const BYTE_ORDER_MARK = Buffer.from('\ufeff');
const LINE_END = Buffer.from('\n');

/** The chunks until `stop`. A read that is under way is abandoned, since on an idle pipe it may never return. */
export async function* untilStopped(chunks: AsyncIterable<Uint8Array>, stop?: AbortSignal): AsyncGenerator<Buffer> {
  const iterator = chunks[Symbol.asyncIterator]();
  let wake = (): void => {};
  stop?.addEventListener('abort', () => wake());
  try {
    while (!stop?.aborted) {
      // `Promise.race` with one promise for the stop would leak on every chunk.
      const next = await new Promise<IteratorResult<Uint8Array> | undefined>((resolve, reject) => {
        wake = () => resolve(undefined);
        iterator.next().then(resolve, reject);
      });
      if (!next || next.done) return;
      yield Buffer.from(next.value.buffer, next.value.byteOffset, next.value.length);
    }
  } finally {
    iterator.return?.().catch(() => {});
  }
}

/** Gives the whole lines as soon as a chunk completes any, and a line that is too long as soon as it is. */
async function* wholeLines(chunks: AsyncIterable<Buffer>, stop?: AbortSignal): AsyncGenerator<Lines> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (const arrived of chunks) {
    for (let at = 0; at < arrived.length; at += MAX_LINE_BYTES) {
      let chunk = arrived.subarray(at, at + MAX_LINE_BYTES);
      if (heldBytes + chunk.length > MAX_LINE_BYTES) {
        const hasEnd = afterLastLine(chunk) > 0;
        const length = hasEnd ? afterLine(chunk, 0) : chunk.length;
        if (heldBytes + length > MAX_LINE_BYTES) {
          if (heldBytes <= MAX_LINE_BYTES) yield TOO_LONG;
          held = [];
          heldBytes = hasEnd ? 0 : heldBytes + length;
          chunk = chunk.subarray(length);
        }
      }
      const cut = afterLastLine(chunk);
      if (cut > 0) {
        const lines = Buffer.concat([...held, chunk.subarray(0, cut)]);
        held = [];
        heldBytes = 0;
        yield lines;
      }
      if (cut < chunk.length) held.push(Buffer.from(chunk.subarray(cut)));
      heldBytes += chunk.length - cut;
    }
  }
  const isWhole = !stop?.aborted || held.at(-1)?.at(-1) === '\r'.charCodeAt(0);
  if (held.length > 0 && isWhole) yield Buffer.concat([...held, LINE_END]);
}

/** Drops the lines at the start that are among `earlier`, each as often as it is there. */
async function* withoutReplay(input: AsyncIterable<Lines>, earlier: Buffer): AsyncGenerator<Lines> {
  const counts = new Map<string, number>();
  for (const line of textOf(earlier).split('\n')) counts.set(line, (counts.get(line) ?? 0) + 1);
  for await (const lines of input) {
    let start = 0;
    while (lines !== TOO_LONG && counts.size > 0 && start < lines.length) {
      const end = afterLine(lines, start);
      const line = textOf(lines.subarray(start, end)).slice(0, -1);
      const count = counts.get(line) ?? 0;
      if (count === 0) counts.clear();
      else {
        counts.set(line, count - 1);
        start = end;
      }
    }
    if (lines === TOO_LONG) yield lines;
    else if (start < lines.length) yield lines.subarray(start);
  }
}

async function* withoutMark(input: AsyncIterable<Lines>): AsyncGenerator<Lines> {
  let isFirst = true;
  for await (const lines of input) {
    const hasMark = isFirst && lines !== TOO_LONG && BYTE_ORDER_MARK.equals(lines.subarray(0, BYTE_ORDER_MARK.length));
    isFirst = false;
    yield hasMark ? lines.subarray(BYTE_ORDER_MARK.length) : lines;
  }
}

export interface LineOptions {
  stop?: AbortSignal;
  /** Whole lines that come before the chunks. */
  earlierLines?: Uint8Array;
  /** Whether a line that repeats one of those is the same row again. */
  knowsReplays: boolean;
  /** Gets the lines that are kept. */
  onEarlyLines?(lines: Buffer): void;
}

/** The lines of a pipe. They are kept, and can be gone through again, until the `last` pass. */
export class LineInput {
  /** Whether a pass has come to the end of the input. */
  hasEnded = false;
  private readonly source: AsyncGenerator<Lines>;
  private readonly kept: Buffer[] = [];

  constructor(
    private readonly name: string,
    chunks: AsyncIterable<Buffer>,
    private readonly options: LineOptions,
  ) {
    const { stop, earlierLines = [], knowsReplays } = options;
    const lines = withoutMark(wholeLines(chunks, stop));
    const earlier = Buffer.from(earlierLines);
    this.source = earlier.length > 0 && knowsReplays ? withoutReplay(lines, earlier) : lines;
    if (earlier.length > 0) this.keep(earlier);
  }

  /** All lines from the start. Before the last pass, a line that is too long is an error. */
  async *pass(last = false): AsyncGenerator<Lines> {
    yield* last ? this.kept.splice(0) : this.kept;
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) {
      if (!last) this.keep(next.value);
      yield next.value;
    }
    this.hasEnded = true;
  }

  /** Waits for the first `count` lines, or for the end. */
  async first(count: number): Promise<{ bytes: Buffer; ended: boolean }> {
    const parts: Buffer[] = [];
    let left = count;
    for await (const bytes of this.pass() as AsyncGenerator<Buffer>) {
      let end = 0;
      for (; left > 0 && end < bytes.length; left--) end = afterLine(bytes, end);
      parts.push(bytes.subarray(0, end));
      if (left === 0) break;
    }
    return { bytes: Buffer.concat(parts), ended: left > 0 };
  }

  /** Does not wait, since a read from an idle pipe may never return. */
  close(): void {
    this.source.return(undefined).catch(() => {});
  }

  private keep(lines: Lines): void {
    if (lines === TOO_LONG) {
      throw faultAt(`${this.name}, line ${countLines(textOf(Buffer.concat(this.kept))) + 1}`, lineTooLong());
    }
    this.kept.push(lines);
    this.options.onEarlyLines?.(lines);
  }
}
