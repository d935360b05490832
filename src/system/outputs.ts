/** The one rule for outputs: an output never replaces an input, and replaces a file of another kind only with --force. */
import { type BigIntStats, existsSync, fstatSync, lstatSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../core/support/errors.js';
import { bytesAt, draftOf, realPath, writing } from './files.js';
import { remove } from './leftovers.js';

const RECOGNISED_BYTES = 65_536;

/** What a flag writes. An existing file of that kind is an earlier output, and may be replaced. */
export interface OutputKind {
  /** As in "rows.csv is not a file of predictions". */
  name: string;
  /** `start` is the file's first 64 kB, with one character for each byte. */
  recognises(start: string, path: string): boolean;
}

export const MODEL: OutputKind = {
  name: 'a wescatter model',
  recognises: (start) => /^wescatter model \d/.test(start),
};
export const PREDICTIONS: OutputKind = {
  name: 'a file of predictions',
  recognises: (start) => start.startsWith('row,batch,predicted,actual,revealed,'),
};

/** Undefined where there is no file to look at. "-" is standard input, which may be redirected from a file. */
function statusOf(path: string): BigIntStats | undefined {
  try {
    return path === '-' ? fstatSync(0, { bigint: true }) : statSync(path, { bigint: true });
  } catch {
    return undefined;
  }
}

/** Files are compared by their place on the disk, so no link or other spelling hides one. */
function isSameFile(path: string, other: string): boolean {
  const [first, second] = [statusOf(path), statusOf(other)];
  return first !== undefined && first.dev === second?.dev && first.ino === second.ino;
}

/** `name` is what an error calls the place. */
function tryWriting(path: string, name: string): void {
  remove(draftOf(path, name));
}

/** Finds out before a run, and not after it, that its result cannot be saved. */
export function checkOutFolder(folder: string, flag = '--out'): void {
  if (existsSync(folder) && !statSync(folder).isDirectory()) {
    throw new UserError(`${flag} ${folder} is a file.`, 'the name of a folder');
  }
  tryWriting(join(folder, 'result'), `into ${folder}`);
}

/** The files that one command is going to write. Ask for each of them before the work starts. */
export class Outputs {
  private readonly flags = new Map<string, string>();

  /**
   * `inputs` has every file that the command reads, and "-" for standard input. `listParts` is for a stream that is a
   * folder or a pattern, and lists its files as they are now.
   */
  constructor(
    private readonly inputs: readonly string[],
    private readonly force = false,
    private readonly listParts?: () => string[],
  ) {}

  /** Where to write what `flag` asks for at `path`: the file itself, if that is a link. */
  file<Path extends string | undefined>(flag: string, path: Path, kind: OutputKind): Path {
    if (path === undefined) return path;
    if (path === '' || path === '-' || statusOf(path)?.isFile() === false) {
      throw new UserError(
        `${flag} "${path}" is not a file.`,
        'the name of a file, not of a folder, a pipe or a device',
      );
    }
    const real = writing(path, () => realPath(path));
    this.checkUnused(flag, path, real);
    this.checkKind(flag, path, kind);
    tryWriting(real, path);
    if (this.wouldBePart(real)) {
      throw new UserError(
        `${flag} ${path} would be among the stream's files, and the next run would read it as data.`,
        'a name in another folder',
      );
    }
    this.flags.set(real, flag);
    return (lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? real : path) as Path;
  }

  private checkUnused(flag: string, path: string, real: string): void {
    const input = this.inputs.find((other) => isSameFile(path, other));
    if (input !== undefined) {
      const name = input === '-' ? 'standard input' : input;
      const reading = name === path ? 'reads' : `reads as ${name}`;
      throw new UserError(`${flag} would replace ${path}, which this command ${reading}.`, 'another name');
    }
    const rival = this.flags.get(real);
    if (rival) throw new UserError(`${flag} would replace ${path}, which ${rival} also writes.`, 'another name');
  }

  /** Only the readers know which files they take, so they are shown an empty one. */
  private wouldBePart(path: string): boolean {
    if (!this.listParts || existsSync(path)) return false;
    writeFileSync(path, '', { flag: 'wx' });
    try {
      return this.listParts().some((part) => isSameFile(path, part));
    } finally {
      remove(path);
    }
  }

  private checkKind(flag: string, path: string, kind: OutputKind): void {
    if (this.force || !statusOf(path)?.size) return;
    if (kind.recognises(bytesAt(path, 0, RECOGNISED_BYTES).toString('latin1'), path)) return;
    throw new UserError(
      `${flag} would replace ${path}, which is not ${kind.name}.`,
      'another name, or --force to replace it',
    );
  }
}
