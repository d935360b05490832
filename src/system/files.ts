import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join, resolve, sep } from 'node:path';
import { Failure, UserError } from '../core/support/errors.js';

/** A file that ships with the package, such as `configs/smoke.yaml`. */
export function packageFile(...path: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve('wescatter/package.json')), ...path);
}

/** The folder of the cache and the datasets. */
export function homeFolder(): string {
  const { WESCATTER_HOME, XDG_CACHE_HOME } = process.env;
  return resolve(WESCATTER_HOME || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'wescatter'));
}

type Refusal = [cause: string, remedy: string, kind: typeof Failure];
const NO_ACCESS: Refusal = ['permission is denied', 'a path that you have access to', UserError];
const NO_FOLDER: Refusal = ['a part of the path is not a folder', 'check the path', UserError];

const WRITE_REFUSALS: Record<string, Refusal> = {
  ENOSPC: ['the disk is full', 'free some disk space', Failure],
  EDQUOT: ['your disk quota is used up', 'free some disk space', Failure],
  EFBIG: ['the file is larger than the system allows', 'raise the limit on file size', Failure],
  EROFS: ['the disk is read-only', 'a path that can be written to', UserError],
  EISDIR: ['it is a folder', 'the name of a file, not of a folder', UserError],
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  ENOTDIR: NO_FOLDER,
  EEXIST: NO_FOLDER,
  ENOENT: ['nothing can be made in that folder', 'a path that can be written to', UserError],
};

function writeError(path: string, error: unknown): unknown {
  const code = (error as NodeJS.ErrnoException | undefined)?.code ?? '';
  if (!Object.hasOwn(WRITE_REFUSALS, code)) return error;
  const [cause, remedy, Kind] = WRITE_REFUSALS[code];
  const otherwise = resolve(path).startsWith(homeFolder() + sep) ? ', or move the cache with WESCATTER_HOME' : '';
  return new Kind(`Cannot write ${path}: ${cause} (${code}).`, remedy + otherwise);
}

/** Runs `write`, which may return a promise. If the system refuses it, as on a full disk, the error names `path`. */
export function writing<T>(path: string, write: () => T): T {
  const fail = (error: unknown): never => {
    throw writeError(path, error);
  };
  try {
    const outcome = write();
    return outcome instanceof Promise ? (outcome.catch(fail) as T) : outcome;
  } catch (error) {
    return fail(error);
  }
}

/** Makes a folder and its parents. Node's recursive mkdir never returns where no name can be made, as in a deleted folder. */
export function makeFolder(path: string, mode?: number): void {
  const isFolder = (): boolean => existsSync(path) && statSync(path).isDirectory();
  if (isFolder()) return;
  if (dirname(path) !== path) makeFolder(dirname(path), mode);
  try {
    mkdirSync(path, { mode });
  } catch (error) {
    // Another run may have made it in the meantime.
    if (!isFolder()) throw error;
  }
}

const unfinished = new Set<string>();

/** Removes a file or folder when the process exits, unless it has been renamed by then. Returns the path. */
export function removeAtExit(path: string): string {
  if (!process.listeners('exit').includes(removeUnfinished)) process.once('exit', removeUnfinished);
  unfinished.add(path);
  return path;
}

function removeUnfinished(): void {
  for (const path of unfinished) rmSync(path, { recursive: true, force: true });
}

/** A temporary name beside `path`, used until the file is complete. No two calls get the same name. */
export function draftOf(path: string): string {
  writing(path, () => makeFolder(dirname(path)));
  return removeAtExit(`${path}.${randomBytes(4).toString('hex')}.tmp`);
}

/** Readers see the old file or the whole new one, never a part. A device or a pipe is written to, not replaced. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  writing(path, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return writeFileSync(path, contents);
    const draft = draftOf(path);
    try {
      writeFileSync(draft, contents);
      renameSync(draft, path);
    } finally {
      rmSync(draft, { force: true });
      unfinished.delete(draft);
    }
  });
}
