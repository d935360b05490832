import { closeSync, existsSync, lstatSync, openSync, realpathSync, rmSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UserError } from '../core/support/errors.js';
import { draftOf, writing } from './files.js';

/** Links are followed, so that two names of one file are equal, and writing the file does not replace the link. */
function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : resolve(path);
}

/** `name` is what an error calls the place. */
function tryWriting(path: string, name: string): void {
  writing(name, () => {
    const draft = draftOf(path);
    closeSync(openSync(draft, 'w'));
    rmSync(draft);
  });
}

/** Finds out before a run, and not after it, that its result cannot be saved. */
export function checkOutFolder(folder: string): void {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new UserError(`--out ${folder} is a file.`, 'the name of a folder');
  }
  tryWriting(join(folder, 'result'), `into ${folder}`);
}

/** Where to write. Finds out now, and not after the run, that it is impossible or would replace a needed file. */
export function outputPath(flag: string, path: string | undefined, needed: (string | undefined)[]): string | undefined {
  if (path === undefined) return undefined;
  if (path === '' || path === '-' || statSync(path, { throwIfNoEntry: false })?.isFile() === false) {
    throw new UserError(`${flag} "${path}" is not a file.`, 'the name of a file, not of a folder, a pipe or a device');
  }
  const real = realPath(path);
  if (needed.some((other) => other !== undefined && realPath(other) === real)) {
    throw new UserError(`${flag} would replace ${path}, which this run also uses.`, 'another name');
  }
  tryWriting(real, path);
  return lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? real : path;
}
