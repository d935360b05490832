import {
  accessSync,
  chmodSync,
  chownSync,
  closeSync,
  constants,
  existsSync,
  lstatSync,
  mkdirSync,
  openSync,
  readlinkSync,
  readSync,
  realpathSync,
  renameSync,
  type Stats,
  statSync,
  writeFileSync,
} from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve, sep } from 'node:path';
import { Failure, UserError } from '../core/support/errors.js';
import { ownTag, remove, removeAtExit, sweep } from './leftovers.js';

/** A draft's name takes no more than this of its file's, as a name has at most 255 bytes. */
const DRAFT_NAME_CHARACTERS = 60;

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

/** The path without links, also of a file that does not exist yet. */
export function realPath(path: string): string {
  if (statSync(path, { throwIfNoEntry: false }) || dirname(path) === path) return realpathSync.native(path);
  const folder = realPath(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? realPath(resolve(folder, readlinkSync(path))) : join(folder, basename(path));
}

/** Opens a file for reading until `use` returns. */
export function withFile<T>(path: string, use: (descriptor: number) => T): T {
  const descriptor = openSync(path, 'r');
  try {
    return use(descriptor);
  } finally {
    closeSync(descriptor);
  }
}

/** Some bytes of a file, or fewer if it ends before. */
export function bytesAt(path: string, position: number, count: number): Buffer {
  const bytes = Buffer.alloc(count);
  return withFile(path, (descriptor) => bytes.subarray(0, readSync(descriptor, bytes, 0, count, position)));
}

const swept = new Set<string>();

/** Makes an empty file that has the permissions of the one that it will replace, and its owner where that is allowed. */
function createLike(draft: string, replaced: Stats | undefined): void {
  writeFileSync(draft, '', { flag: 'wx', mode: replaced && 0o600 });
  if (!replaced) return;
  try {
    chownSync(draft, process.getuid?.() === 0 ? replaced.uid : -1, replaced.gid);
  } catch {
    // This user is not in that group.
  }
  chmodSync(draft, replaced.mode);
}

/** A new empty file beside `path`, to be renamed when it is complete. `name` is what an error calls the file. */
export function draftOf(path: string, name = path): string {
  const folder = dirname(path);
  if (!swept.has(folder)) sweep(folder);
  swept.add(folder);
  return writing(name, () => {
    makeFolder(folder);
    const replaced = statSync(path, { throwIfNoEntry: false });
    if (replaced) accessSync(path, constants.W_OK);
    const draft = removeAtExit(join(folder, `${basename(path).slice(0, DRAFT_NAME_CHARACTERS)}.${ownTag()}.tmp`));
    createLike(draft, replaced);
    return draft;
  });
}

/** Readers see the old file or the whole new one, never a part. A link, a device or a pipe is written through. */
export function writeWhole(path: string, contents: string | Uint8Array): void {
  writing(path, () => {
    if (statSync(path, { throwIfNoEntry: false })?.isFile() === false) return writeFileSync(path, contents);
    const real = realPath(path);
    const draft = draftOf(real, path);
    try {
      writeFileSync(draft, contents);
      renameSync(draft, real);
    } finally {
      remove(draft);
    }
  });
}
