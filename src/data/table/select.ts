import { closeSync, openSync } from 'node:fs';
import { gatherRows, indices } from '../../core/support/arrays.js';
import {
  featureFile,
  labelFile,
  type RowBlock,
  readIds,
  readInto,
  readLabelTimes,
  readTimes,
  sourceRowFile,
  type Table,
} from './table.js';
import { type WrittenBlock, writeTable } from './writer.js';

const BLOCK_VALUES = 2 ** 18;

export interface StoredBlock extends RowBlock {
  sourceRows: Uint32Array;
}

export function rowsPerBlock(width: number): number {
  return Math.ceil(BLOCK_VALUES / (width + 2));
}

/** A table's rows in order. Each block overwrites the one before. */
export function* storedBlocks(table: Table): Generator<StoredBlock & { start: number }> {
  const width = table.schema.features.length;
  const step = rowsPerBlock(width);
  const paths = [featureFile(table), labelFile(table), ...(table.reordered ? [sourceRowFile(table)] : [])];
  const files = paths.map((path) => openSync(path, 'r'));
  const buffers = [new Float32Array(step * width), new Int16Array(step), new Uint32Array(step)] as const;
  try {
    for (let start = 0; start < table.rows; start += step) {
      const rows = Math.min(step, table.rows - start);
      const features = buffers[0].subarray(0, rows * width);
      const [labels, sourceRows] = [buffers[1].subarray(0, rows), buffers[2].subarray(0, rows)];
      readInto(files[0], features, start * width * features.BYTES_PER_ELEMENT);
      readInto(files[1], labels, start * labels.BYTES_PER_ELEMENT);
      if (table.reordered) readInto(files[2], sourceRows, start * sourceRows.BYTES_PER_ELEMENT);
      else for (let row = 0; row < rows; row++) sourceRows[row] = start + row;
      yield { start, features, labels, sourceRows };
    }
  } finally {
    for (const file of files) closeSync(file);
  }
}

function* keptBlocks(table: Table, keep: (row: number) => boolean): Generator<WrittenBlock> {
  const times = table.has?.time ? readTimes(table) : undefined;
  const labelTimes = table.has?.labelTime ? readLabelTimes(table) : undefined;
  const ids = table.has?.id ? readIds(table) : undefined;
  try {
    for (const { start, features, labels, sourceRows } of storedBlocks(table)) {
      const kept = indices(labels.length).filter((row) => keep(start + row));
      const keptOf = <T>(values: ArrayLike<T>): T[] => Array.from(kept, (row) => values[row]);
      yield {
        features: gatherRows(features, table.schema.features.length, kept),
        labels: new Int16Array(kept.length).map((_, at) => labels[kept[at]]),
        sourceRows: kept.map((row) => sourceRows[row]),
        times: times && Float64Array.from(keptOf(times.read(start, labels.length))),
        labelTimes: labelTimes && Float64Array.from(keptOf(labelTimes.read(start, labels.length))),
        ids: ids && keptOf(ids.read(start, labels.length)),
      };
    }
  } finally {
    for (const reader of [times, labelTimes, ids]) reader?.close();
  }
}

/** A temporary table with the same schema, of the rows to keep. `keep` is asked once for each row, in order, from 0. */
export function selectRows(table: Table, keep: (row: number) => boolean): Promise<Table> {
  return writeTable(table, keptBlocks(table, keep));
}
