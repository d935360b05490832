/**
 * Locks between processes. Every holder makes a marker of its own beside the locked path, and then looks for other
 * markers. proper-lockfile keeps a marker fresh and removes it at exit. The marker's name tells its process, so the
 * lock of a killed run is free at once, and a busy run never loses its lock.
 */
import { createHash, randomBytes } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { makeFolder, writing } from './files.js';

/** A marker that has not been refreshed for this long is given up, such as one left by another machine. */
const STALE_MS = 10 * 60_000;
const REFRESH_MS = 20_000;
const ATTEMPTS = 5;
const LONGEST_PAUSE_MS = 60;

export type Release = () => void;

const digest = (text: string): string => createHash('sha256').update(JSON.stringify(text)).digest('hex').slice(0, 16);

/** Begins the name of whatever belongs to this process. The host is part of it because a folder may be shared. */
export function processTag(): string {
  return `${digest(hostname())}-${process.pid}-`;
}

/** Whether the process whose tag begins `name` is known to have ended. */
export function hasEnded(name: string): boolean {
  const [host, pid] = name.split('-');
  if (host !== digest(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

const markerPrefix = (path: string): string => `.lock-${digest(basename(path))}-`;

/** How many locks there are on `path`, this process's included. It removes the markers of ended processes. */
export function countLocks(path: string): number {
  const [folder, prefix] = [dirname(path), markerPrefix(path)];
  const names = existsSync(folder) ? readdirSync(folder).filter((name) => name.startsWith(prefix)) : [];
  return names.filter((name) => {
    const refreshed = statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0;
    const isLive = Date.now() - refreshed < STALE_MS && !hasEnded(name.slice(prefix.length));
    if (!isLive) rmSync(join(folder, name), { recursive: true, force: true });
    return isLive;
  }).length;
}

/** Takes a lock that any number of holders may have at once. `path` need not exist. */
export async function sharedLock(path: string): Promise<Release> {
  const { lockSync } = (await import('proper-lockfile')).default;
  // As the only listener, proper-lockfile would end the process at a file size limit, before the error is reported.
  if (process.listenerCount('SIGXFSZ') === 1) process.on('SIGXFSZ', () => {});
  const marker = join(dirname(path), markerPrefix(path) + processTag() + randomBytes(4).toString('hex'));
  let isHeld = true;
  const onCompromised = (): void => {
    isHeld = false;
  };
  const unlock = writing(path, () => {
    makeFolder(dirname(path));
    return lockSync(marker, {
      lockfilePath: marker,
      realpath: false,
      stale: STALE_MS,
      update: REFRESH_MS,
      onCompromised,
    });
  });
  return () => {
    if (isHeld) unlock();
    isHeld = false;
  };
}

/** Waits for a random time, so that two processes that collided do not collide again. */
export const pause = (): Promise<void> => setTimeout(Math.random() * LONGEST_PAUSE_MS);

/** Takes the only lock on `path`. Undefined if another holder has one. */
export async function tryLock(path: string): Promise<Release | undefined> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    if (countLocks(path) === 0) {
      const release = await sharedLock(path);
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
