import { createHash, randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { removeAtExit } from '../files.js';

export function homeFolder(): string {
  const { WESCATTER_HOME, XDG_CACHE_HOME } = process.env;
  return resolve(WESCATTER_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'wescatter'));
}

export function shortHash(value: unknown): string {
  return createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 16);
}

export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder).sort() : [];
}

export function remove(path: string): void {
  rmSync(path, { recursive: true, force: true });
}

/** Begins the name of whatever belongs to this process. The host is part of it because a home may be shared. */
export function ownerTag(): string {
  return `${shortHash(hostname())}-${process.pid}-`;
}

/** Whether the process whose tag begins `name` is known to have ended. */
export function isOrphan(name: string): boolean {
  const [host, pid] = name.split('-');
  if (host !== shortHash(hostname())) return false;
  try {
    process.kill(Number(pid), 0);
    return false;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

const scratchRoot = (): string => join(homeFolder(), 'scratch');

export const isScratch = (path: string): boolean => dirname(path) === scratchRoot();

/** Removes what killed runs have left behind. */
export function sweepScratch(): void {
  for (const name of namesIn(scratchRoot()).filter(isOrphan)) remove(join(scratchRoot(), name));
}

/** A new folder that goes when the process ends. It is on the cache's disk: the system's own may be held in memory. */
export function scratchFolder(): string {
  sweepScratch();
  const folder = join(scratchRoot(), ownerTag() + randomBytes(6).toString('hex'));
  // The default home is private. In a chosen one the umask decides, as Spark's executors often run as another user.
  mkdirSync(folder, { recursive: true, mode: process.env.WESCATTER_HOME ? 0o777 : 0o700 });
  return removeAtExit(folder);
}
