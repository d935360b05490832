import { readdirSync, readFileSync } from 'node:fs';
import { unknownName } from '../../core/support/errors.js';
import { packageFile } from '../files.js';
import type { StreamTable } from '../stream.js';
import type { ReadOptions } from '../table/rows/row-source.js';

export interface RemoteFile {
  /** What it is stored as. */
  name: string;
  url: string;
  /** Left out where no figure is known. */
  bytes?: number;
  sha256?: string;
  /** Of its text, for a packed file that has neither a published hash nor a checksum of its own. */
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
  batchSizes: StreamTable['batchSizes'];
  layout: ReadOptions & { columns: number; members: string[] };
  /** The ways to get it, best first. Each lists the files that make up the whole, in order. */
  sources: RemoteFile[][];
}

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
