import { asyncBufferFromFile, type ColumnData, parquetMetadataAsync, parquetRead, parquetSchema } from 'hyparquet';
import { compressors as codecs, decompressLz4Raw } from 'hyparquet-compressors';
import { cellBlocks } from '../../table/cells/cell-blocks.js';
import { type Cell, PLAIN_NUMBERS } from '../../table/cells/cells.js';
import { type Declaration, type RowSource, SAMPLE_ROWS } from '../../table/columns/row-source.js';
import type { Meter } from '../bytes/bytes.js';
import { damaged } from '../bytes/inflate.js';

/** The package's LZ4 fails on an empty block, which a column with only nulls has. */
const compressors = {
  ...codecs,
  LZ4_RAW: (input: Uint8Array, length: number) => (length === 0 ? new Uint8Array(0) : decompressLz4Raw(input, length)),
};

function cellOf(value: unknown): Cell {
  if (typeof value === 'number') return value;
  if (typeof value === 'bigint') return Number(value);
  if (value instanceof Date) return value.toJSON() ?? '';
  return typeof value === 'object' ? '' : String(value ?? '').trim();
}

/** `pages` holds each column's values in consecutive parts. */
function* rowsOf(pages: ColumnData[][], start: number, end: number): Generator<Cell[]> {
  const current = pages.map(() => 0);
  for (let row = start; row < end; row++) {
    yield pages.map((parts, column) => {
      while (parts[current[column]]?.rowEnd <= row) current[column]++;
      const part: ColumnData | undefined = parts[current[column]];
      return cellOf(part?.columnData[row - part.rowStart]);
    });
  }
}

/** Reads one row group at a time. Lists, maps and structs are left out. */
export async function openParquet(name: string, path: string, meter: Meter): Promise<RowSource> {
  const refuse = (error: Error): never => {
    throw damaged(name, error.message);
  };
  const file = await asyncBufferFromFile(path);
  const metadata = await parquetMetadataAsync(file).catch(refuse);
  const fields = parquetSchema(metadata).children;
  const names = fields.map(({ element }) => element.name);
  const declarations = fields.map(({ children }): Declaration | undefined =>
    children.length > 0 ? 'unusable' : undefined,
  );
  const columns = names.filter((_, column) => !declarations[column]);
  const rows = Number(metadata.num_rows);

  async function* groups(limit: number): AsyncGenerator<Iterable<Cell[]>> {
    let rowStart = 0;
    for (const group of metadata.row_groups) {
      const rowEnd = Math.min(limit, rowStart + Number(group.num_rows));
      if (rowEnd === rowStart) continue;
      const pages = new Map(names.map((column): [string, ColumnData[]] => [column, []]));
      const onChunk = (part: ColumnData): unknown => pages.get(part.columnName)?.push(part);
      await parquetRead({ file, metadata, compressors, columns, rowStart, rowEnd, onChunk }).catch(refuse);
      meter.done = (rowEnd / rows) * (meter.total ?? 0);
      yield rowsOf(
        names.map((column) => pages.get(column) ?? []),
        rowStart,
        rowEnd,
      );
      rowStart = rowEnd;
    }
  }

  const sample: Cell[][] = [];
  for await (const group of groups(SAMPLE_ROWS)) sample.push(...group);
  return {
    name,
    names,
    header: null,
    declarations,
    sample,
    numbers: PLAIN_NUMBERS,
    notices: [],
    async *blocks(layout, limit) {
      yield* cellBlocks(name, groups(limit), layout, limit);
      return rows > limit;
    },
  };
}
