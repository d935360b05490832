/** Tells whether a source has changed: since its table was made, or while it was read. */
import { statSync } from 'node:fs';
import { UserError } from '../../core/support/errors.js';
import { bytesAt } from '../../system/files.js';

const SAMPLES = 16;
const SAMPLE_BYTES = 1024;

/** Changes whenever a file is edited or replaced, even if its size and modification time are put back. */
export function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs, ino } = statSync(path, { bigint: true });
  return [size, mtimeNs, ctimeNs, ino].join();
}

/** Evenly spaced pieces of a file's first `size` bytes, from their start to their end. */
function samplesOf(path: string, size: number): Buffer {
  const length = Math.min(size, SAMPLE_BYTES);
  const starts = Array.from({ length: SAMPLES }, (_, at) => Math.floor((at * (size - length)) / (SAMPLES - 1)));
  return Buffer.concat(starts.map((start) => bytesAt(path, start, length)));
}

/**
 * Call it before reading a file, and what it returns afterwards. That throws if the rows may be a mix of two versions.
 * A log that has only grown meanwhile is fine.
 */
export function watchForRewrite(path: string): () => void {
  const before = statSync(path);
  const samples = samplesOf(path, before.size);
  return () => {
    const after = statSync(path, { throwIfNoEntry: false });
    // A file that is deleted after it was opened is read whole.
    if (!after) return;
    const isUntouched = after.size === before.size && after.mtimeMs === before.mtimeMs;
    const mayBeSame = after.ino === before.ino && (isUntouched || after.size > before.size);
    if (mayBeSame && samplesOf(path, before.size).equals(samples)) return;
    throw new UserError(`${path} changed while it was being read.`, 'run again when it is complete, or read a copy');
  };
}
