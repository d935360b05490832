/**
 * Locks between processes. Every holder makes a marker of its own beside the locked path, and then looks for other
 * markers. The marker's name tells its process, so the lock of a killed run is free at once, and a busy or paused run
 * keeps its lock. A lock library would listen for signals, and Ctrl-C would then wait for the end of a batch.
 */
import { existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { makeFolder, writing } from './files.js';
import { ownerOf, ownTag, remove, removeAtExit, shortHash, sweep } from './leftovers.js';

/** The marker of a process on another machine is given up when it has not been refreshed for this long. */
const STALE_MS = 10 * 60_000;
const REFRESH_MS = 20_000;
const ATTEMPTS = 5;
const LONGEST_PAUSE_MS = 60;

export type Release = () => void;

const markerPrefix = (path: string): string => `.lock-${shortHash(basename(path))}-`;

function isHeld(marker: string): boolean {
  const owner = ownerOf(marker);
  if (owner !== 'unknown') return owner === 'alive';
  return Date.now() - (statSync(marker, { throwIfNoEntry: false })?.mtimeMs ?? 0) < STALE_MS;
}

/** How many locks there are on `path`, this process's included. It removes the markers that no longer hold. */
export function countLocks(path: string): number {
  const [folder, prefix] = [dirname(path), markerPrefix(path)];
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith(prefix)) : [];
  const givenUp = names.map((name) => join(folder, name)).filter((marker) => !isHeld(marker));
  for (const marker of givenUp) remove(marker);
  return names.length - givenUp.length;
}

/** Takes a lock that any number of holders may have at once. `path` need not exist. */
export function sharedLock(path: string): Release {
  const folder = dirname(path);
  const marker = join(folder, markerPrefix(path) + ownTag());
  sweep(folder);
  writing(path, () => {
    makeFolder(folder);
    writeFileSync(marker, '');
  });
  removeAtExit(marker);
  const refresh = setInterval(() => utimes(marker, new Date(), new Date()).catch(() => {}), REFRESH_MS).unref();
  return () => {
    clearInterval(refresh);
    remove(marker);
  };
}

/** Waits for a random time, so that two processes that collided do not collide again. */
export const pause = (): Promise<void> => setTimeout(Math.random() * LONGEST_PAUSE_MS);

/** Takes the only lock on `path`. Undefined if another holder has one. */
export async function tryLock(path: string): Promise<Release | undefined> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (countLocks(path) === 0) {
      const release = sharedLock(path);
      if (countLocks(path) === 1) return release;
      release();
    }
    await pause();
  }
  return undefined;
}

/** Takes the only lock on `path` as soon as it is free. `onWait` is called once if that takes time. */
export async function waitForLock(path: string, onWait?: () => void): Promise<Release> {
  let release = await tryLock(path);
  if (!release) onWait?.();
  while (!release) release = await tryLock(path);
  return release;
}
