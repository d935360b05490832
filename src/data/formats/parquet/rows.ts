import { asyncBufferFromFile, type ColumnData, type FileMetaData, parquetMetadataAsync, parquetRead } from 'hyparquet';
import { compressors as codecs, decompressLz4Raw } from 'hyparquet-compressors';
import type { Cell } from '../../table/cells/cells.js';
import { damaged } from '../bytes/bytes.js';
import type { Part } from '../files.js';

/** The package's LZ4 fails on an empty block, which a column with only nulls has. */
const compressors = {
  ...codecs,
  LZ4_RAW: (input: Uint8Array, length: number) => (length === 0 ? new Uint8Array(0) : decompressLz4Raw(input, length)),
};

const DAY_MS = 86_400_000;
/** A date stays without a clock, so that it stands for its whole day. */
const parsers = { dateFromDays: (days: number) => new Date(days * DAY_MS).toJSON()?.split('T')[0] };

/** A whole number beyond 2^53 becomes text, so that labels and ids keep all their digits. */
function cellOf(value: unknown): Cell {
  if (typeof value === 'number') return value;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Date) return value.toJSON() ?? Number.NaN;
  return value === undefined || typeof value === 'object' ? Number.NaN : String(value).trim();
}

/** `pages` holds each column's values in consecutive parts. A column without any has its `constants` cell. */
function* rowsOf(pages: ColumnData[][], constants: Cell[], start: number, end: number): Generator<Cell[]> {
  const current = pages.map(() => 0);
  for (let row = start; row < end; row++) {
    yield pages.map((parts, column) => {
      while (parts[current[column]]?.rowEnd <= row) current[column]++;
      const part: ColumnData | undefined = parts[current[column]];
      return part ? cellOf(part.columnData[row - part.rowStart]) : constants[column];
    });
  }
}

export async function metadataOf({ name, path }: Part): Promise<FileMetaData> {
  return parquetMetadataAsync(await asyncBufferFromFile(path)).catch((error: Error) => {
    throw damaged(name, error.message);
  });
}

/** Up to `limit` rows of a file, one row group at a time. Of the table's `names`, only the `wanted` are decoded. */
export async function* rowGroups(
  part: Part,
  names: string[],
  wanted: string[],
  limit: number,
): AsyncGenerator<{ count: number; rows: Iterable<Cell[]> }> {
  const [file, metadata] = [await asyncBufferFromFile(part.path), await metadataOf(part)];
  const columns = wanted.filter((name) => !part.partition.has(name));
  const constants = names.map((name) => part.partition.get(name) ?? Number.NaN);
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = Math.min(limit, rowStart + Number(group.num_rows));
    if (rowEnd === rowStart) continue;
    const pages = new Map(names.map((name): [string, ColumnData[]] => [name, []]));
    const onChunk = (page: ColumnData): unknown => pages.get(page.columnName)?.push(page);
    await parquetRead({ file, metadata, compressors, parsers, columns, rowStart, rowEnd, onChunk }).catch(
      (error: Error) => {
        throw damaged(part.name, error.message);
      },
    );
    yield { count: rowEnd - rowStart, rows: rowsOf([...pages.values()], constants, rowStart, rowEnd) };
    rowStart = rowEnd;
  }
}
