/** Which files a STREAM argument stands for. */
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename, dirname, join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import type * as Tinyglobby from 'tinyglobby';
import { NO_DATA, splitsOf } from './bytes/members.js';

/** One file of a stream that may have several. */
export interface Part {
  /** For messages. */
  name: string;
  path: string;
  /** The columns that Spark and Hive write into the names of folders, as in year=2024. Null where one has no value. */
  partition: Map<string, string | null>;
}

const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';
/** Such as _SUCCESS and the checksums that Spark writes beside its parts, and the backups and locks of editors. */
const NO_PART = /^\.|^_[^=]*$|^~\$|~$/;

const isFile = (path: string): boolean => existsSync(path) && statSync(path).isFile();
const isFolder = (path: string): boolean => existsSync(path) && statSync(path).isDirectory();

export function isParquet({ path }: Part): boolean {
  if (/\.parquet$/i.test(path)) return true;
  const file = openSync(path, 'r');
  const start = Buffer.alloc(5);
  readSync(file, start);
  closeSync(file);
  return startsAsParquet(start);
}

export const startsAsParquet = (start: Buffer): boolean => /^PAR1[^ -~]/.test(start.toString('latin1'));

/** part-2 comes before part-10. */
function inOrder(names: string[]): string[] {
  const keyOf = (name: string): string => `${name.replace(/\d+/g, (digits) => digits.padStart(20, '0'))}\0${name}`;
  return names.toSorted((a, b) => (keyOf(a) < keyOf(b) ? -1 : 1));
}

function partsBelow(folder: string, partition: Part['partition']): Part[] {
  return inOrder(readdirSync(folder).filter((name) => !NO_PART.test(name))).flatMap((name) => {
    const path = join(folder, name);
    if (isFile(path)) return { name: path, path, partition };
    const [, key, value] = /^([^=]+)=(.*)$/.exec(name) ?? [];
    if (key === undefined || !isFolder(path)) return [];
    const entry = [percentDecoded(key), value === NO_VALUE ? null : percentDecoded(value)] as const;
    return partsBelow(path, new Map([...partition, entry]));
  });
}

/** A folder that holds Parquet files stands for those alone. Otherwise it stands for all its files but the notes. */
function partsIn(folder: string): Part[] {
  const parts = partsBelow(folder, new Map());
  const parquet = parts.filter(isParquet);
  return parquet.length > 0 ? parquet : parts.filter(({ path }) => !NO_DATA.test(basename(path)));
}

function partsMatching(pattern: string): Part[] {
  // Few commands need it, and every command loads this file.
  const { globSync } = createRequire(import.meta.url)('tinyglobby') as typeof Tinyglobby;
  let base = dirname(pattern);
  while (!isFolder(base) && dirname(base) !== base) base = dirname(base);
  const below = base === '.' ? pattern : pattern.slice(base.length).replace(/^[/\\]+/, '');
  const paths = inOrder(globSync(below, { cwd: base, expandDirectories: false })).map((path) => join(base, path));
  return paths.map((path) => ({ name: path, path, partition: new Map() }));
}

/** Takes "data.zip#train.csv" apart, unless a file has that whole name. The archive's name may end in anything. */
export function splitMember(text: string): { path: string; member?: string } {
  const split = existsSync(text) ? undefined : splitsOf(text).find(({ name }) => isFile(name));
  return { path: split?.name ?? text, member: split?.within };
}

/** Whether the text is a folder, or a pattern such as "days/*.csv". A file's own name is never a pattern. */
export function isSeveral(text: string): boolean {
  return existsSync(splitMember(text).path) ? isFolder(text) : /[*?[{]/.test(text) && !/^\w+:\/\//.test(text);
}

/** The files of a folder or a pattern, in the order of their names. */
export function partsOf(text: string): Part[] {
  return isFolder(text) ? partsIn(text) : partsMatching(text);
}

/** The paths of all the files that a path, a member of an archive, a folder or a pattern stands for. */
export function streamFiles(text: string): string[] {
  if (isSeveral(text)) return partsOf(text).map(({ path }) => path);
  return [splitMember(text).path].filter((path) => existsSync(path));
}
