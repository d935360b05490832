import { appendFileSync, closeSync, openSync, writeSync } from 'node:fs';
import { addToChecksum, CHECKSUM_BYTES, startChecksum } from '../../kernels/reading/checksum.js';
import { writing } from '../../system/files.js';

/** Writes all of `values` at byte `position` of an open file. An error, such as a full disk, names `path`. */
export function writeAt(descriptor: number, path: string, values: NodeJS.ArrayBufferView, position: number): void {
  writing(path, () => {
    for (let done = 0; done < values.byteLength; ) {
      done += writeSync(descriptor, values, done, values.byteLength - done, position + done);
    }
  });
}

/** Adds to the end of a file, which is made if it is not there. */
export function appendTo(path: string, values: ArrayBufferView | string): void {
  const data =
    typeof values === 'string' ? values : new Uint8Array(values.buffer, values.byteOffset, values.byteLength);
  writing(path, () => appendFileSync(path, data));
}

/** As `writeAt`, for a file that is not open. */
export function writeTo(path: string, values: NodeJS.ArrayBufferView, position: number): void {
  const file = openSync(path, 'r+');
  try {
    writeAt(file, path, values, position);
  } finally {
    closeSync(file);
  }
}

/** The end of a feature file that is being written. Threads share it, and only one at a time may move it. */
export interface FeatureTail {
  path: string;
  /** One number: how many values come before it. */
  values: Float64Array;
  /** Of those values. */
  checksum: Uint8Array;
}

export function emptyTail(path: string): FeatureTail {
  const checksum = new Uint8Array(new SharedArrayBuffer(CHECKSUM_BYTES));
  startChecksum(checksum);
  return { path, values: new Float64Array(new SharedArrayBuffer(Float64Array.BYTES_PER_ELEMENT)), checksum };
}

/** Moves the tail past these features, and returns the byte at which they are to be written. */
export function claim({ values, checksum }: FeatureTail, features: Float32Array | Uint32Array): number {
  const position = values[0] * features.BYTES_PER_ELEMENT;
  values[0] += features.length;
  addToChecksum(checksum, features);
  return position;
}
