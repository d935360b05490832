/** The hashes of the local files that a user's learner loads, by which a later run knows whether it is the same code. */
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { isFile } from './command.js';

/** In place of a hash. What the learner read is not known, so it equals no file. */
const EDITED = 'edited during the run';

function hashOfFile(path: string): string {
  return createHash('sha256').update(readFileSync(path)).digest('hex');
}

/** The files of one process. Each keeps the hash that it had when it was first named. */
export class LoadedFiles {
  private readonly startedAt = Date.now();
  private readonly hashes = new Map<string, string>();

  /** Gives all files so far, under their paths from the working folder. */
  add(paths: string[]): Record<string, string> {
    for (const path of paths) {
      const name = relative('.', path).replaceAll(sep, '/');
      if (this.hashes.has(name) || !isFile(path)) continue;
      const editedAt = Math.floor(statSync(path).mtimeMs);
      this.hashes.set(name, editedAt > this.startedAt && editedAt <= Date.now() ? EDITED : hashOfFile(path));
    }
    return Object.fromEntries([...this.hashes].sort(([a], [b]) => (a < b ? -1 : 1)));
  }
}

/** The first of the files that is gone or has another hash now. */
export function changedFile(files: Record<string, string>): string | undefined {
  return Object.keys(files).find((path) => !isFile(path) || hashOfFile(path) !== files[path]);
}
