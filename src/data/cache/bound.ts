/** Keeps the cached tables within a bound. Datasets are not part of it, as they may be hard to get again. */
import { statSync } from 'node:fs';
import { UserError } from '../../core/support/errors.js';
import { remove } from '../../system/leftovers.js';
import { bytesIn } from './home.js';
import { isInUse, whileClearing } from './in-use.js';

const DEFAULT_LIMIT = '10GB';
const UNITS: Record<string, number> = { '': 1, k: 1e3, m: 1e6, g: 1e9, t: 1e12 };
/** However small they are, since each is looked at whenever a table is added. */
export const MOST_TABLES = 200;

/** How many bytes the tables may take. */
export function cacheLimit(): number {
  const text = process.env.WESCATTER_CACHE_LIMIT || DEFAULT_LIMIT;
  const [, amount, unit] = /^\s*(\d+(?:\.\d+)?)\s*([kmgt]?)b?\s*$/.exec(text.toLowerCase()) ?? [];
  if (amount) return Number(amount) * UNITS[unit];
  throw new UserError(`WESCATTER_CACHE_LIMIT is "${text}", which is not a size.`, 'a size such as 500MB or 20GB');
}

/**
 * Removes the tables that are out of date, and then the least recently used until the rest fit. A table in use stays,
 * so one that is larger than the bound lasts until the next is added. A folder's time is that of its last use.
 */
export function trimTables(folders: string[], limit: number, isCurrent: (folder: string) => boolean): Promise<void> {
  return whileClearing(() => {
    const newestFirst = folders
      .map((folder) => ({ folder, used: statSync(folder, { throwIfNoEntry: false })?.mtimeMs ?? 0 }))
      .sort((a, b) => b.used - a.used);
    let [room, places] = [limit, MOST_TABLES];
    for (const { folder } of newestFirst) {
      const isWanted = isCurrent(folder);
      if (isWanted) {
        room -= bytesIn(folder);
        places--;
      }
      const stays = isWanted && room >= 0 && places >= 0;
      if (!stays && !isInUse(folder)) remove(folder);
    }
  });
}
