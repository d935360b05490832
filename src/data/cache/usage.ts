import { remove } from '../../system/leftovers.js';
import { addedFolder, downloadFolder } from '../datasets/copies.js';
import { bytesIn, namesIn, sweepScratch } from './home.js';
import { isCacheInUse, isInUse, whileClearing } from './in-use.js';
import { cacheEntries } from './readings.js';

/** One thing that is kept in the home folder. */
export interface Stored {
  kind: 'table' | 'download' | 'added copy';
  name: string;
  rows?: number;
  bytes: number;
  folder: string;
}

export function storedItems(): Stored[] {
  return [
    ...cacheEntries().map((entry) => ({ kind: 'table' as const, ...entry })),
    ...namesIn(downloadFolder()).map((name) => ({ kind: 'download' as const, name, folder: downloadFolder(name) })),
    ...namesIn(addedFolder()).map((name) => ({ kind: 'added copy' as const, name, folder: addedFolder(name) })),
  ]
    .map((item) => ({ ...item, bytes: bytesIn(item.folder) }))
    .filter(({ kind, bytes }) => kind === 'table' || bytes > 0);
}

/**
 * Removes the tables, which can be made again, and with `all` the datasets too. It keeps the tables that are in use.
 * It keeps all datasets while any run is going, since a grid may need one that it has not opened yet.
 */
export async function clearStored(all: boolean): Promise<{ removed: Stored[]; kept: Stored[] }> {
  const hasScratch = sweepScratch() > 0;
  const items = storedItems().filter(({ kind }) => all || kind === 'table');
  if (items.length === 0) return { removed: [], kept: [] };
  return whileClearing(() => {
    const isRunGoing = hasScratch || isCacheInUse();
    const kept = items.filter(({ kind, folder }) => isInUse(folder) || (kind !== 'table' && isRunGoing));
    const removed = items.filter((item) => !kept.includes(item));
    for (const { folder } of removed) remove(folder);
    return { removed, kept };
  });
}
