import { closeSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { homeFolder, makeFolder, writing } from '../../system/files.js';
import { remove, shortHash } from '../../system/leftovers.js';
import type { Release } from '../../system/locks.js';
import type { Reading } from '../table/reading.js';
import { filesOf, readInto } from '../table/table.js';
import { namesIn } from './home.js';
import { isInUse, markInUse } from './in-use.js';

/** Raise it whenever the same source and options would give another table, or the files' layout changes. */
const READER_VERSION = 4;
const PROBE_BYTES = 256;

interface Manifest {
  name: string;
  reading: Reading;
  /** A hash of the reading and of each file's size, time and last bytes. */
  seal: string;
}

export interface CacheEntry {
  name: string;
  rows: number | undefined;
  folder: string;
}

const tablesFolder = (): string => join(homeFolder(), 'tables');
const manifestFile = (folder: string): string => join(folder, 'table.json');

/** Changes whenever a file is edited or replaced, even if its size and modification time are put back. */
export function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs, ino } = statSync(path, { bigint: true });
  return [size, mtimeNs, ctimeNs, ino].join();
}

/** A file's size, time and last bytes. The bytes reveal a write that was lost in a power cut. */
function probe(path: string): unknown {
  const { size, mtimeMs } = statSync(path);
  const tail = Buffer.alloc(Math.min(size, PROBE_BYTES));
  const file = openSync(path, 'r');
  readInto(file, tail, size - tail.length);
  closeSync(file);
  return [size, mtimeMs, tail.toString('base64')];
}

function sealOf(reading: Reading, folder: string): string {
  return shortHash([reading, filesOf({ ...reading.table, folder }).map(probe)]);
}

const movedTo = (reading: Reading, folder: string): Reading => ({ ...reading, table: { ...reading.table, folder } });

/** Undefined when there is no table in the folder, or it is not as it was written. */
function load(folder: string): Manifest | undefined {
  try {
    const manifest: Manifest = JSON.parse(readFileSync(manifestFile(folder), 'utf8'));
    if (manifest.seal !== sealOf(manifest.reading, folder)) return undefined;
    return { ...manifest, reading: movedTo(manifest.reading, folder) };
  } catch {
    return undefined;
  }
}

/** Moves a finished table into place in one step. If another run got there first, its table is used. */
function publish(name: string, reading: Reading, folder: string): Reading {
  const draft = reading.table.folder;
  const stored = movedTo(reading, '');
  writing(manifestFile(folder), () => {
    writeFileSync(manifestFile(draft), JSON.stringify({ name, reading: stored, seal: sealOf(stored, draft) }));
    makeFolder(tablesFolder());
  });
  try {
    renameSync(draft, folder);
    return movedTo(reading, folder);
  } catch {
    const theirs = load(folder)?.reading;
    if (theirs) remove(draft);
    return theirs ?? reading;
  }
}

/** Removes the tables of earlier states of a source. */
function removeSuperseded(prefix: string): void {
  for (const name of namesIn(tablesFolder()).filter((entry) => entry.startsWith(prefix))) {
    const folder = join(tablesFolder(), name);
    if (!isInUse(folder)) remove(folder);
  }
}

/** For each table folder, one lock for every call of `cachedReading` that returned it. */
const locks = new Map<string, Release[]>();

/** Unlocks a table from `cachedReading`, so that `cache clear` may remove it. Exiting unlocks it too. */
export function releaseTable({ folder }: { folder: string }): void {
  locks.get(folder)?.pop()?.();
}

/** The table that `read` makes of the files with these options, from the cache if the files are unchanged. */
export async function cachedReading(
  name: string,
  files: string[],
  options: unknown,
  read: () => Promise<Reading>,
): Promise<Reading> {
  const prefix = shortHash([files, options]);
  const currentFolder = (): string =>
    join(tablesFolder(), `${prefix}-${shortHash([READER_VERSION, files.map(stampOf)])}`);
  const folder = currentFolder();
  async function loadOrRead(): Promise<Reading> {
    const existed = statSync(folder, { throwIfNoEntry: false }) !== undefined;
    const cached = load(folder);
    if (cached) return cached.reading;
    if (existed) remove(folder);
    const reading = await read();
    if (currentFolder() !== folder) return reading;
    removeSuperseded(prefix);
    return publish(name, reading, folder);
  }
  const release = await markInUse(folder);
  locks.set(folder, [...(locks.get(folder) ?? []), release]);
  let reading: Reading | undefined;
  try {
    reading = await loadOrRead();
    return reading;
  } finally {
    if (reading?.table.folder !== folder) releaseTable({ folder });
  }
}

export function cacheEntries(): CacheEntry[] {
  return namesIn(tablesFolder()).map((entry) => {
    const folder = join(tablesFolder(), entry);
    const manifest = load(folder);
    return { name: manifest?.name ?? '(damaged)', rows: manifest?.reading.table.rows, folder };
  });
}
