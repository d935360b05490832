import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, relative, resolve, sep } from 'node:path';
import { UserError } from '../../core/support/errors.js';
import { cachedReading } from '../cache/readings.js';
import { datasetNames } from '../datasets/definitions.js';
import { type Bytes, fileBytes, standardInput } from '../formats/bytes/bytes.js';
import { isSeveral, splitMember, streamFiles } from '../formats/files.js';
import { GENERATORS } from '../generators/index.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import type { ReadContext, Source } from './source.js';

/** Loads the parsers, which a table from the cache does without. */
export async function readBytes(files: (() => Bytes)[], options: ReadOptions, context: ReadContext): Promise<Reading> {
  return (await import('../formats/read-files.js')).readFiles(files, { ...options, known: context.known }, context);
}

function checkExists(path: string, otherwise = ''): void {
  if (/^\w+:\/\//.test(path))
    throw new UserError(`${path} is a URL.`, 'download it first, or pipe it to wescatter run -');
  if (!existsSync(path)) throw new UserError(`Cannot read ${path}: no such file.`, `check the path${otherwise}`);
}

export function checkFile(path: string): void {
  checkExists(path);
  if (statSync(path).isDirectory()) throw new UserError(`${path} is a folder.`, 'the name of a file in it');
}

/** A file that can be read more than once, as a pipe cannot. */
export function openFile(path: string): () => Bytes {
  checkFile(path);
  if (!statSync(path).isFile()) throw new UserError(`${path} is a pipe.`, 'save its text in a file first');
  return () => fileBytes(path, path);
}

/** Relative, so that a result holds nothing of this machine, and never mistaken for the name of a dataset or generator. */
export function addressOf(path: string): string {
  const address = relative('.', path).split(sep).join('/');
  return /^[^:]*[./]/.test(address) ? address : `./${address}`;
}

function pipeSource(open: () => Bytes, options: ReadOptions, context: ReadContext): Source {
  return {
    name: 'stdin',
    kind: 'stdin',
    address: '-',
    batchSizes: {},
    read: () => readBytes([open], options, context),
  };
}

/** A folder or a pattern. */
function severalSource(path: string, options: ReadOptions, context: ReadContext): Source {
  const name = existsSync(path)
    ? basename(resolve(path))
    : addressOf(path)
        .replace(/^(\.\.?\/)+/, '')
        .split('/')
        .slice(-2)
        .join('/');
  const read = async (): Promise<Reading> =>
    (await import('../formats/read-files.js')).readSeveral(path, { ...options, known: context.known }, context);
  const files = streamFiles(path).map((file) => realpathSync(file));
  return {
    name,
    kind: 'file',
    address: addressOf(path),
    batchSizes: {},
    read: () => cachedReading(name, files, [options, context.known, resolve(path)], read),
  };
}

/** `text` is the path of a file or a folder, a pattern, a path with "#" and the name of a member of that zip archive, or "-". */
export function fileSource(text: string, given: ReadOptions, context: ReadContext): Source {
  if (text === '-') return pipeSource(standardInput, given, context);
  if (isSeveral(text)) return severalSource(text, given, context);
  const { path, member } = splitMember(text);
  const names = [...datasetNames(), ...GENERATORS.map(({ name }) => name)];
  checkExists(path, `, or name a dataset or generator: ${names.join(', ')}`);
  const open = (): Bytes => fileBytes(path, path);
  const options = member === undefined ? given : { ...given, member };
  if (!statSync(path).isFile()) return pipeSource(open, options, context);
  const suffix = member === undefined ? '' : `#${member}`;
  const name = basename(path) + suffix;
  return {
    name,
    kind: 'file',
    address: addressOf(path) + suffix,
    batchSizes: {},
    read: () =>
      cachedReading(name, [realpathSync(path)], [options, context.known], () => readBytes([open], options, context)),
  };
}
