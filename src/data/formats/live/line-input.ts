import { MAX_LINE_BYTES } from '../../table/limits.js';
import { afterLastLine, afterLine } from '../text/lines.js';

/** Stands for a line over the limit, which has been dropped. */
export const TOO_LONG = 'too long';

export type Lines = Buffer | typeof TOO_LONG;

/** Gives the whole lines as soon as a chunk completes any. */
async function* wholeLines(chunks: AsyncIterable<Buffer>): AsyncGenerator<Lines, undefined> {
  let held: Buffer[] = [];
  let heldBytes = 0;
  for await (let chunk of chunks) {
    if (heldBytes > MAX_LINE_BYTES) {
      held = [];
      if (afterLastLine(chunk) === 0) continue;
      [chunk, heldBytes] = [chunk.subarray(afterLine(chunk, 0)), 0];
      yield TOO_LONG;
    }
    const cut = afterLastLine(chunk);
    if (cut > 0) {
      const lines = Buffer.concat([...held, chunk.subarray(0, cut)]);
      [held, heldBytes] = [[], 0];
      yield lines;
    }
    held.push(Buffer.from(chunk.subarray(cut)));
    heldBytes += chunk.length - cut;
  }
  if (heldBytes > 0) yield heldBytes > MAX_LINE_BYTES ? TOO_LONG : Buffer.concat(held);
}

/** The lines of a pipe. They are kept, and can be gone through again, until the `last` pass. */
export class LineInput {
  private readonly source: AsyncGenerator<Lines, undefined>;
  private readonly kept: Lines[] = [];

  constructor(chunks: AsyncIterable<Buffer>) {
    this.source = wholeLines(chunks);
  }

  /** All lines from the start. */
  async *pass(last = false): AsyncGenerator<Lines> {
    yield* last ? this.kept.splice(0) : this.kept;
    for (let next = await this.source.next(); !next.done; next = await this.source.next()) {
      if (!last) this.kept.push(next.value);
      yield next.value;
    }
  }

  /** Waits for the first `count` lines, or for the end. A line over the limit is empty here. */
  async first(count: number): Promise<{ bytes: Buffer; ended: boolean }> {
    const parts: Buffer[] = [];
    let left = count;
    for await (const lines of this.pass()) {
      const bytes = lines === TOO_LONG ? Buffer.from('\n') : lines;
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
}
