/** Keeps `cache clear` from removing what a run is using. */
import { basename, dirname, join } from 'node:path';
import { Failure } from '../../core/support/errors.js';
import { homeFolder } from '../../system/files.js';
import { countLocks, pause, type Release, sharedLock, waitForLock } from '../../system/locks.js';
import { makeHomeFolder } from './home.js';

const lockPath = (name: string): string => join(homeFolder(), 'locks', name);
const lockOf = (folder: string): string => lockPath(`${basename(dirname(folder))}-${basename(folder)}`);
const CLEARING = 'clearing';
/** Whoever locks a folder also takes this lock, which shows that some run is going. */
const ANYTHING = 'anything';

async function clearingEnded(): Promise<void> {
  while (countLocks(lockPath(CLEARING)) > 0) await pause();
}

/** A run and a clearing each take their own lock before they look for the other's, so at least one sees the other. */
export async function markInUse(folder: string): Promise<Release> {
  try {
    makeHomeFolder(lockPath(''));
    const releases = [sharedLock(lockOf(folder)), sharedLock(lockPath(ANYTHING))];
    await clearingEnded();
    return () => {
      for (const release of releases) release();
    };
  } catch (error) {
    // A cache that is read-only or full can still be read.
    if (error instanceof Failure) return () => {};
    throw error;
  }
}

export const isInUse = (folder: string): boolean => countLocks(lockOf(folder)) > 0;
export const isCacheInUse = (): boolean => countLocks(lockPath(ANYTHING)) > 0;

/** Runs `clear` while no run can begin to use a folder. */
export async function whileClearing<T>(clear: () => T): Promise<T> {
  // On a full disk there is no room for a lock, but clearing must still work.
  const release = await waitForLock(lockPath(CLEARING)).catch(() => undefined);
  try {
    return clear();
  } finally {
    release?.();
  }
}

/** Runs `change` as the only user of a folder, such as that of a download. */
export async function asOnlyUser<T>(folder: string, change: () => Promise<T>, onWait?: () => void): Promise<T> {
  makeHomeFolder(lockPath(''));
  const release = await waitForLock(lockOf(folder), onWait);
  try {
    await clearingEnded();
    return await change();
  } finally {
    release();
  }
}
