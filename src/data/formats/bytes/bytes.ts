import { type BigIntStats, createReadStream, fstatSync, statSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { UserError } from '../../../core/support/errors.js';
import { writing } from '../../../system/files.js';
import { remove } from '../../../system/leftovers.js';
import { scratchFolder } from '../../cache/home.js';

export const CHUNK_BYTES = 2 ** 20;
export const STANDARD_INPUT = 'standard input';

export function damaged(name: string, reason: string): UserError {
  return new UserError(`${name} is damaged: ${reason}.`, 'download or copy the file again');
}

/** The progress of reading. For compressed data it may count the compressed bytes, since their total is known. */
export interface Meter {
  done: number;
  total?: number;
}

/** A stream of bytes whose start can be looked at before it is read. It is read once, and then closed. */
export class Bytes implements AsyncIterable<Buffer> {
  private readonly chunks: AsyncIterator<Buffer>;
  private head: Buffer = Buffer.alloc(0);
  private ended = false;
  /** An error met while peeking waits until the bytes before it have been read. */
  private failure?: unknown;
  /** Set for the bytes of a regular file. Throws if it has changed since it was opened. */
  checkUnchanged?: () => void;

  /** `file` is the path of a regular file that holds exactly these bytes, if there is one. */
  constructor(
    readonly name: string,
    chunks: AsyncIterable<Buffer>,
    readonly meter: Meter,
    readonly file?: string,
  ) {
    this.chunks = chunks[Symbol.asyncIterator]();
  }

  /** The first `count` bytes, or all if there are fewer. */
  async peek(count: number): Promise<Buffer> {
    const parts = [this.head];
    try {
      for (let held = this.head.length; held < count && !this.ended; ) {
        const { done, value } = await this.chunks.next();
        this.ended = done === true;
        if (!done) parts.push(value);
        if (!done) held += value.length;
      }
    } catch (error) {
      [this.ended, this.failure] = [true, error];
    }
    if (parts.length > 1) this.head = Buffer.concat(parts);
    if (this.failure && this.head.length === 0) throw this.failure;
    return this.head.subarray(0, count);
  }

  get failed(): boolean {
    return this.failure !== undefined;
  }

  /** Throws the error that `peek` met, if there was one. */
  checkWhole(): void {
    if (this.failure) throw this.failure;
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<Buffer> {
    yield this.head;
    this.checkWhole();
    for (let next = await this.chunks.next(); !next.done; next = await this.chunks.next()) yield next.value;
  }

  /** Does not wait, since a read from an idle pipe may never return. */
  close(): void {
    this.chunks.return?.().catch(() => {});
  }
}

export function meteredBytes(name: string, chunks: AsyncIterable<Buffer>, total?: number, file?: string): Bytes {
  const meter = { done: 0, total };
  async function* metered(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      meter.done += chunk.length;
      yield chunk;
    }
  }
  return new Bytes(name, metered(), meter, file);
}

/** Returns a check that throws if a regular file has been written, replaced or removed since this call. */
export function changeCheck(name: string, status: () => BigIntStats | undefined): () => void {
  function stamp(): string | undefined {
    const now = status();
    return now?.isFile() ? [now.size, now.mtimeNs, now.ctimeNs, now.ino].join() : undefined;
  }
  const first = stamp();
  return () => {
    if (stamp() !== first) throw changedWhileRead(name);
  };
}

export function changedWhileRead(name: string): UserError {
  return new UserError(
    `${name} changed while it was being read.`,
    'run again when it is complete, or read a copy; for a file that keeps growing, pipe it to wescatter live',
  );
}

export const statusOf = (path: string): BigIntStats | undefined =>
  statSync(path, { bigint: true, throwIfNoEntry: false });

export function fileBytes(name: string, path: string): Bytes {
  const checkUnchanged = changeCheck(name, () => statusOf(path));
  const status = statSync(path);
  // Opened at the first read, as bytes that are never read would stay open.
  const chunks = {
    [Symbol.asyncIterator]: () => createReadStream(path, { highWaterMark: CHUNK_BYTES })[Symbol.asyncIterator](),
  };
  const bytes = status.isFile() ? meteredBytes(name, chunks, status.size, path) : meteredBytes(name, chunks);
  return Object.assign(bytes, { checkUnchanged });
}

/** The shell may have connected it to a file. */
export function standardInput(): Bytes {
  const checkUnchanged = changeCheck(STANDARD_INPUT, () => fstatSync(0, { bigint: true }));
  return Object.assign(meteredBytes(STANDARD_INPUT, process.stdin), { checkUnchanged });
}

export interface HeldFile {
  path: string;
  release(): void;
}

/** Writes chunks to a temporary file. */
export async function spool(chunks: AsyncIterable<Buffer>): Promise<HeldFile> {
  const folder = scratchFolder();
  const path = join(folder, 'bytes');
  await writing(path, () => writeFile(path, chunks));
  return { path, release: () => remove(folder) };
}

/** The bytes as a file, for formats that are read from their end. */
export async function asFile(bytes: Bytes): Promise<HeldFile> {
  return bytes.file ? { path: bytes.file, release: () => {} } : spool(bytes);
}
