import { readdirSync, readFileSync } from 'node:fs';
import { unknownName } from '../../core/support/errors.js';
import { packageFile } from '../../system/files.js';
import type { BatchSizes } from '../sources/source.js';
import type { ReadOptions } from '../table/reading.js';

export interface RemoteFile {
  /** The name under which it is stored. */
  name: string;
  url: string;
  /** Left out where no figure is known. */
  bytes?: number;
  sha256?: string;
  /** Of the decompressed text, for a file that has neither a published hash nor a checksum of its own. */
  unpackedSha256?: string;
}

/** One file of `datasets/`. */
export interface Dataset {
  name: string;
  title: string;
  credit: string;
  licence: string;
  rows: number;
  /** How many rows the papers use, if not all. They are taken after shuffling. */
  usedRows?: number;
  shuffled: boolean;
  batchSizes: BatchSizes;
  /** The rows, counted from 0, at which its authors changed the concept. */
  drifts?: number[];
  layout: ReadOptions & { columns: number; members: string[] };
  /** A form with fewer columns that is also in use, and what it lacks in words. `datasets add` accepts it. */
  reduced?: { columns: number; lacks: string };
  /** The ways to get it, best first. Each lists the files that make up the whole, in order. */
  sources: RemoteFile[][];
}

export const isCompressed = ({ name }: { name: string }): boolean => /\.(gz|zip|Z)$/.test(name);

export function datasetNames(): string[] {
  return readdirSync(packageFile('datasets'))
    .map((file) => file.replace(/\.json$/, ''))
    .sort();
}

/** Undefined when the text names no dataset. */
export function findDataset(text: string): Dataset | undefined {
  const name = text.toLowerCase();
  if (!datasetNames().includes(name)) return undefined;
  return { name, ...JSON.parse(readFileSync(packageFile('datasets', `${name}.json`), 'utf8')) };
}

export function requireDataset(name: string): Dataset {
  const dataset = findDataset(name);
  if (!dataset) throw unknownName('dataset', name, datasetNames());
  return dataset;
}
