import { existsSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { utimes } from 'node:fs/promises';
import { join } from 'node:path';
import { bytesAt, homeFolder, makeFolder, writing } from '../../system/files.js';
import { remove, shortHash } from '../../system/leftovers.js';
import type { Release } from '../../system/locks.js';
import { READER_VERSION, type Reading } from '../table/reading.js';
import { filesOf } from '../table/table.js';
import { cacheLimit, trimTables } from './bound.js';
import { namesIn } from './home.js';
import { markInUse } from './in-use.js';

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
const tableFolders = (): string[] => namesIn(tablesFolder()).map((name) => join(tablesFolder(), name));
const sourcesFile = (folder: string): string => join(folder, 'sources.json');
const manifestFile = (folder: string): string => join(folder, 'table.json');

/** A file's size, time and last bytes. The bytes reveal a write that was lost in a power cut. */
function probe(path: string): unknown {
  const { size, mtimeMs } = statSync(path);
  const tail = bytesAt(path, Math.max(0, size - PROBE_BYTES), PROBE_BYTES);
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
function publish({ name, files }: { name: string; files: string[] }, reading: Reading, folder: string): Reading {
  const draft = reading.table.folder;
  const stored = movedTo(reading, '');
  writing(manifestFile(folder), () => {
    writeFileSync(manifestFile(draft), JSON.stringify({ name, reading: stored, seal: sealOf(stored, draft) }));
    writeFileSync(sourcesFile(draft), JSON.stringify(files));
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

/** Changes whenever a file is edited or replaced, even if its size and modification time are put back. */
function stampOf(path: string): string {
  const { size, mtimeNs, ctimeNs, ino } = statSync(path, { bigint: true });
  return [size, mtimeNs, ctimeNs, ino].join();
}

/** A table's folder is named after what was asked for, and then after this state of the sources and the readers. */
const stateOf = (files: string[]): string => shortHash([READER_VERSION, files.map(stampOf)]);

/** False once a source of the table has been changed or deleted. */
function isCurrent(folder: string): boolean {
  try {
    return folder.endsWith(stateOf(JSON.parse(readFileSync(sourcesFile(folder), 'utf8'))));
  } catch {
    return false;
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
  const folder = join(tablesFolder(), `${shortHash([files, options])}-${stateOf(files)}`);
  async function loadOrRead(): Promise<Reading> {
    const existed = existsSync(folder);
    const cached = load(folder);
    if (cached) {
      // A cache that is read-only can still be read.
      await utimes(folder, new Date(), new Date()).catch(() => {});
      return cached.reading;
    }
    if (existed) remove(folder);
    const limit = cacheLimit();
    const reading = await read();
    if (!files.every(existsSync) || !folder.endsWith(stateOf(files))) return reading;
    const published = publish({ name, files }, reading, folder);
    await trimTables(tableFolders(), limit, isCurrent);
    return published;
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
  return tableFolders().map((folder) => {
    const manifest = load(folder);
    return { name: manifest?.name ?? '(damaged)', rows: manifest?.reading.table.rows, folder };
  });
}
