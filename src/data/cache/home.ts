import { existsSync, readdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { sum } from '../../core/support/arrays.js';
import { homeFolder, makeFolder, writing } from '../../system/files.js';
import { ownTag, removeAtExit, sweep } from '../../system/leftovers.js';

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export function bytesIn(folder: string): number {
  return sum(namesIn(folder).map((name) => statSync(join(folder, name), { throwIfNoEntry: false })?.size ?? 0));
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
  sweep(scratchRoot());
  return namesIn(scratchRoot()).length;
}

/** A new folder that is removed at exit. It is on the cache's disk, since the system's own may be held in memory. */
export function scratchFolder(): string {
  sweepScratch();
  return removeAtExit(makeHomeFolder(join(scratchRoot(), ownTag())));
}
