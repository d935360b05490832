import { readSync } from 'node:fs';
import { Failure } from '../../core/support/errors.js';

const MOST_BYTES_PER_CALL = 2 ** 30;

/** Fills the first `bytes` bytes of `target` from byte `position` of an open table file. */
export function readInto(
  descriptor: number,
  target: ArrayBufferView,
  position: number,
  bytes: number = target.byteLength,
): void {
  for (let done = 0; done < bytes; ) {
    const wanted = Math.min(bytes - done, MOST_BYTES_PER_CALL);
    const count = readSync(descriptor, target as Uint8Array, done, wanted, position + done);
    if (count === 0) throw new Failure('A stored table ends early.', 'wescatter cache clear');
    done += count;
  }
}
