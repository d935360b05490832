import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { homeFolder, makeFolder, removeAtExit, writing } from '../../system/files.js';
import { hasEnded, processTag } from '../../system/locks.js';

export function shortHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** The default home is private. In a chosen one the umask decides, as Spark's executors often run as another user. */
export function makeHomeFolder(folder: string): string {
  writing(folder, () => makeFolder(folder, process.env.WESCATTER_HOME ? 0o777 : 0o700));
  return folder;
}

const scratchRoot = (): string => join(homeFolder(), 'scratch');

export const isScratch = (path: string): boolean => dirname(path) === scratchRoot();

/** Removes the temporary folders of killed runs. Returns how many folders are left, which belong to live runs. */
export function sweepScratch(): number {
  for (const name of namesIn(scratchRoot()).filter(hasEnded)) remove(join(scratchRoot(), name));
  return namesIn(scratchRoot()).length;
}

/** A new folder that is removed at exit. It is on the cache's disk, since the system's own may be held in memory. */
export function scratchFolder(): string {
  sweepScratch();
  return removeAtExit(makeHomeFolder(join(scratchRoot(), processTag() + randomBytes(6).toString('hex'))));
}
