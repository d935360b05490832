import { existsSync, statSync } from 'node:fs';
import type { StreamRequest } from '../core/stream-record.js';
import { findCopy } from './datasets/copies.js';
import { findDataset } from './datasets/definitions.js';
import { partsIn } from './formats/parquet/parts.js';

/** Every file that reading a stream opens, and "-" for standard input. No output may replace one of them. */
export function streamFiles({ source }: StreamRequest): string[] {
  const dataset = findDataset(source);
  if (dataset) return findCopy(dataset)?.files.map(({ path }) => path) ?? [];
  if (!existsSync(source)) return [source.replace(/(\.zip)#.+$/i, '$1')];
  return statSync(source).isDirectory() ? partsIn(source).map(({ path }) => path) : [source];
}
