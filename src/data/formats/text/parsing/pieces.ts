import { closeSync, fstatSync, openSync, readSync } from 'node:fs';
import { RowFault } from '../../../table/cells/fault.js';
import { MAX_LINE_BYTES } from '../../../table/limits.js';
import { release } from '../../../table/release.js';
import type { Bytes } from '../../bytes/bytes.js';
import { afterLastLine } from '../lines.js';

/** Pieces double from the first size to the full one, so that a short file or a small `--limit` costs little. */
export const FIRST_PIECE_BYTES = 2 ** 17;
const PIECE_BYTES = 2 ** 21;
/** A range of a file takes no memory while it waits, and fewer pieces mean fewer messages. */
const FILE_PIECE_BYTES = 2 ** 23;
/** Each id of a parsed piece is a string in memory, so pieces are kept small enough to have about this many. */
const MOST_PIECE_STRINGS = 2 ** 15;
const PROBE_BYTES = 2 ** 14;

/** Whole lines, in memory that workers share or as a range of a file that they read themselves. */
export type Piece = { bytes: Uint8Array } | { file: string; start: number; end: number };

export const sizeOf = (piece: Piece): number => ('bytes' in piece ? piece.bytes.length : piece.end - piece.start);

/** Chooses the size of each next piece of one text. */
export class PieceSizes {
  private bytes = FIRST_PIECE_BYTES / 2;
  private limit = Number.POSITIVE_INFINITY;

  next(most: number): number {
    this.bytes = Math.min(2 * this.bytes, most, this.limit);
    return this.bytes;
  }

  /** Takes how many strings a piece has given. */
  note(bytes: number, strings: number): void {
    this.limit = Math.max(2 * FIRST_PIECE_BYTES, Math.floor((bytes * MOST_PIECE_STRINGS) / Math.max(1, strings)));
  }
}

export function lineTooLong(): RowFault {
  return new RowFault(
    `the line is longer than the limit of ${MAX_LINE_BYTES / 2 ** 20} MB.`,
    'a text file with one row on each line',
  );
}

async function* filePieces({ meter }: Bytes, file: string, from: number, sizes: PieceSizes): AsyncGenerator<Piece> {
  const handle = openSync(file, 'r');
  const { size } = fstatSync(handle);
  const window = Buffer.allocUnsafe(PROBE_BYTES);

  /** Looks back from `goal` for a line end and, if the line is longer than the piece, ahead. */
  function cutNear(start: number, goal: number): number {
    const cutBefore = (end: number): number => {
      const first = Math.max(start, end - PROBE_BYTES);
      const bytesRead = readSync(handle, window, 0, end - first, first);
      const cut = afterLastLine(window.subarray(0, bytesRead));
      return cut && first + cut;
    };
    let cut = goal >= size ? size : 0;
    for (let end = goal; cut === 0 && end > start; end -= PROBE_BYTES - 1) cut = cutBefore(end);
    for (let end = goal; cut === 0; end += PROBE_BYTES - 1) {
      if (end - start > MAX_LINE_BYTES) throw lineTooLong();
      cut = end >= size ? size : cutBefore(end);
    }
    return cut;
  }

  try {
    for (let start = from; start < size; ) {
      const end = cutNear(start, start + sizes.next(FILE_PIECE_BYTES));
      meter.done = end;
      yield { file, start, end };
      start = end;
    }
  } finally {
    closeSync(handle);
  }
}

/** Buffers that are used again in turn, so that gigabytes of text do not become garbage. */
function bufferRing(count: number): (index: number, size: number) => Buffer {
  const ring: SharedArrayBuffer[] = [];
  return (index, size) => {
    if (!(ring[index % count]?.byteLength >= size))
      ring[index % count] = new SharedArrayBuffer(Math.max(size, PIECE_BYTES));
    return Buffer.from(ring[index % count], 0, size);
  };
}

/**
 * Frees a chunk's memory as soon as a later chunk uses other memory. So a source must not use a buffer again after
 * it has left it. The first chunk is the head, which stays in use.
 */
async function* releasing(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  let head: ArrayBufferLike | undefined;
  let previous: ArrayBufferLike | undefined;
  for await (const chunk of chunks) {
    head ??= chunk.buffer;
    if (previous && previous !== head && previous !== chunk.buffer) release(previous);
    previous = chunk.buffer;
    yield chunk;
  }
}

/** A piece stays valid until `kept` more have been taken. If the bytes fail, the whole lines before come first. */
export async function* streamPieces(
  chunks: AsyncIterable<Buffer>,
  from: number,
  kept: number,
  sizes = new PieceSizes(),
): AsyncGenerator<{ bytes: Buffer }> {
  const bufferFor = bufferRing(kept + 2);
  let [index, filled, skipped] = [0, 0, 0];
  let buffer = bufferFor(index, sizes.next(PIECE_BYTES));
  try {
    for await (const chunk of releasing(chunks)) {
      let at = Math.min(chunk.length, from - skipped);
      skipped += at;
      while (at < chunk.length) {
        const copied = chunk.copy(buffer, filled, at);
        [at, filled] = [at + copied, filled + copied];
        if (filled < buffer.length) break;
        const [full, cut] = [buffer, afterLastLine(buffer)];
        if (cut === 0 && filled > MAX_LINE_BYTES) throw lineTooLong();
        if (cut > 0) index++;
        buffer = bufferFor(index, Math.max(sizes.next(PIECE_BYTES), Math.min(2 * (filled - cut), MAX_LINE_BYTES + 2)));
        filled = full.copy(buffer, 0, cut);
        if (cut > 0) yield { bytes: full.subarray(0, cut) };
      }
    }
  } catch (error) {
    yield { bytes: buffer.subarray(0, afterLastLine(buffer.subarray(0, filled))) };
    throw error;
  }
  yield { bytes: buffer.subarray(0, filled) };
}

/** Cuts text at line ends, from byte `from` on. */
export function piecesOf(bytes: Bytes, from: number, kept: number, sizes: PieceSizes): AsyncGenerator<Piece> {
  return bytes.file ? filePieces(bytes, bytes.file, from, sizes) : streamPieces(bytes, from, kept, sizes);
}
