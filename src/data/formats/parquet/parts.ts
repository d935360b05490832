import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { unescape as percentDecoded } from 'node:querystring';
import { UserError } from '../../../core/support/errors.js';

/** One Parquet file of a table that may have several. */
export interface ParquetPart {
  /** For messages. */
  name: string;
  path: string;
  /** The columns that Spark and Hive write into the names of folders, as in year=2024. Null where one has no value. */
  partition: Map<string, string | null>;
}

const NO_VALUE = '__HIVE_DEFAULT_PARTITION__';
/** Such as _SUCCESS and the checksums that Spark writes beside its parts. */
const NO_PART = /^\.|^_[^=]*$/;

function isParquet(path: string): boolean {
  const [file, start] = [openSync(path, 'r'), Buffer.alloc(4)];
  readSync(file, start);
  closeSync(file);
  return start.toString('latin1') === 'PAR1';
}

/** part-2 comes before part-10. */
const sortKey = (name: string): string => name.replace(/\d+/g, (digits) => digits.padStart(20, '0'));

function partsBelow(folder: string, partition: ParquetPart['partition']): ParquetPart[] {
  const names = readdirSync(folder).filter((name) => !NO_PART.test(name));
  return names
    .sort((a, b) => (sortKey(a) < sortKey(b) ? -1 : 1))
    .flatMap((name) => {
      const path = join(folder, name);
      const status = statSync(path);
      if (status.isFile()) return /\.parquet$/i.test(name) || isParquet(path) ? { name: path, path, partition } : [];
      const [, key, value] = /^([^=]+)=(.*)$/.exec(name) ?? [];
      if (key === undefined || !status.isDirectory()) return [];
      const entry = [percentDecoded(key), value === NO_VALUE ? null : percentDecoded(value)] as const;
      return partsBelow(path, new Map([...partition, entry]));
    });
}

/** The Parquet files in a folder and in its KEY=VALUE folders, in the order of their names. */
export function partsIn(folder: string): ParquetPart[] {
  const parts = partsBelow(folder, new Map());
  if (parts.length > 0) return parts;
  throw new UserError(`${folder} is a folder, and holds no Parquet files.`, 'the name of a file in it');
}
