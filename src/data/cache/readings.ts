import { closeSync, mkdirSync, openSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Reading } from '../sources/source.js';
import { featureFile, labelFile, readInto } from '../table/table.js';
import { homeFolder, namesIn, remove, shortHash } from './home.js';

/** Raise it whenever the same source and options would give another table, or the files' layout changes. */
const READER_VERSION = 2;
const PROBE_BYTES = 256;
/** A table of an earlier state of a source stays this long, as a run may still be using it. */
const SUPERSEDED_KEPT_MS = 24 * 3600 * 1000;

interface Manifest {
  name: string;
  reading: Reading;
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

/** A file's size, time and last bytes. The bytes show a write that a power cut kept from the disk. */
function probe(path: string): unknown {
  const { size, mtimeMs } = statSync(path);
  const tail = Buffer.alloc(Math.min(size, PROBE_BYTES));
  const file = openSync(path, 'r');
  readInto(file, tail, size - tail.length);
  closeSync(file);
  return [size, mtimeMs, tail.toString('base64')];
}

function sealOf(reading: Reading, folder: string): string {
  return shortHash([reading, probe(featureFile({ folder })), probe(labelFile({ folder }))]);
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
  writeFileSync(manifestFile(draft), JSON.stringify({ name, reading: stored, seal: sealOf(stored, draft) }));
  mkdirSync(tablesFolder(), { recursive: true });
  try {
    renameSync(draft, folder);
    return movedTo(reading, folder);
  } catch {
    const theirs = load(folder)?.reading;
    if (theirs) remove(draft);
    return theirs ?? reading;
  }
}

function removeSuperseded(prefix: string): void {
  for (const name of namesIn(tablesFolder()).filter((entry) => entry.startsWith(prefix))) {
    const folder = join(tablesFolder(), name);
    const written = statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0;
    if (Date.now() - written > SUPERSEDED_KEPT_MS) remove(folder);
  }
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
  const existed = statSync(folder, { throwIfNoEntry: false }) !== undefined;
  const cached = load(folder);
  if (cached) return cached.reading;
  if (existed) remove(folder);
  const reading = await read();
  if (currentFolder() !== folder) return reading;
  removeSuperseded(prefix);
  return publish(name, reading, folder);
}

export function cacheEntries(): CacheEntry[] {
  return namesIn(tablesFolder()).map((entry) => {
    const folder = join(tablesFolder(), entry);
    const manifest = load(folder);
    return { name: manifest?.name ?? '(damaged)', rows: manifest?.reading.table.rows, folder };
  });
}
