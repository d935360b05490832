import { appendFileSync, writeSync } from 'node:fs';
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
