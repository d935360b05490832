import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { dataFile, SCRATCH } from './measure.js';

/** The lines of a gzipped file of real data. */
export function linesOf(name: string): string[] {
  return gunzipSync(readFileSync(dataFile(name)))
    .toString()
    .trim()
    .split(/\r?\n/);
}

/** A scratch file of `copies` times the same lines or bytes. Real rows repeated keep rule counts realistic. */
export function repeated(name: string, contents: string[] | Buffer, copies: number): string {
  const path = join(SCRATCH, name);
  const bytes = Array.isArray(contents) ? Buffer.from(`${contents.join('\n')}\n`) : contents;
  rmSync(path, { force: true });
  for (let copy = 0; copy < copies; copy++) appendFileSync(path, bytes);
  return path;
}
