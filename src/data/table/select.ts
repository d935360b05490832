import { indices } from '../../core/support/arrays.js';
import { joinTokens } from '../../core/tokens.js';
import {
  type IdReader,
  RowReader,
  readAll,
  readFeatures,
  readIds,
  readLabels,
  readLabelTimes,
  readTimes,
  sourceRowFile,
  type Table,
} from './table.js';
import { readTokens, type TokenReader } from './tokens.js';
import { type WrittenBlock, writeTable } from './writer.js';

const BLOCK_VALUES = 2 ** 18;
const USUAL_TOKENS = 256;

export function rowsPerBlock({ schema, has }: Table): number {
  return Math.ceil(BLOCK_VALUES / (schema.features.length + (has?.tokens ? USUAL_TOKENS : 2)));
}

/** Calls `visit` for each run of consecutive numbers in `rows`, with its place there and its length. */
function visitRuns(rows: Uint32Array, visit: (at: number, count: number) => void): void {
  for (let at = 0, end = 1; at < rows.length; at = end++) {
    while (rows[end] === rows[end - 1] + 1) end++;
    visit(at, end - at);
  }
}

/** Reads what differs in length from row to row: the ids and the tokens, where a table has them. */
export class UnevenParts {
  private readonly ids?: IdReader;
  private readonly tokens?: TokenReader;

  constructor(table: Table) {
    if (table.has?.id) this.ids = readIds(table);
    if (table.has?.tokens) this.tokens = readTokens(table);
  }

  at(rows: Uint32Array): Pick<WrittenBlock, 'ids' | 'tokens'> {
    const { ids, tokens } = this;
    const ofRuns = <T>(read: (start: number, count: number) => T): T[] => {
      const runs: T[] = [];
      visitRuns(rows, (at, count) => runs.push(read(rows[at], count)));
      return runs;
    };
    return {
      ids: ids && ofRuns((start, count) => ids.read(start, count)).flat(),
      tokens: tokens && joinTokens(ofRuns((start, count) => tokens.readAlone(start, count))),
    };
  }

  close(): void {
    this.ids?.close();
    this.tokens?.close();
  }
}

/** What takes the place of a table's own labels and label times, for all of its rows. */
export interface Replacements {
  labels?: Int16Array;
  labelTimes?: Float64Array;
}

/** The rows of a table in this order, with all that is stored beside them. */
export function* blocksInOrder(table: Table, order: Uint32Array, given: Replacements = {}): Generator<WrittenBlock> {
  const width = table.schema.features.length;
  const { has, reordered } = table;
  const labels = given.labels ?? readAll(readLabels(table), table);
  const times = has?.time ? readAll(readTimes(table), table) : undefined;
  const labelTimes = given.labelTimes ?? (has?.labelTime ? readAll(readLabelTimes(table), table) : undefined);
  const sourceRows = reordered
    ? readAll(new RowReader(sourceRowFile(table), Uint32Array, 1, table.rows), table)
    : undefined;
  const keepsPlaces = !reordered && order.every((row, at) => row === at);
  const [reader, uneven] = [readFeatures(table), new UnevenParts(table)];
  try {
    for (let start = 0; start < order.length; start += rowsPerBlock(table)) {
      const rows = order.subarray(start, start + rowsPerBlock(table));
      const features = new Float32Array(rows.length * width);
      visitRuns(rows, (at, count) => reader.fill(features.subarray(at * width, (at + count) * width), rows[at]));
      const picked = (values?: Float64Array): Float64Array | undefined =>
        values && new Float64Array(rows.length).map((_, at) => values[rows[at]]);
      yield {
        features,
        labels: new Int16Array(rows.length).map((_, at) => labels[rows[at]]),
        sourceRows: keepsPlaces ? undefined : rows.map((row) => sourceRows?.[row] ?? row),
        times: picked(times),
        labelTimes: picked(labelTimes),
        ...uneven.at(rows),
      };
    }
  } finally {
    reader.close();
    uneven.close();
  }
}

/** A temporary table with the same schema, of the rows to keep. `keep` is asked once for each row, in order, from 0. */
export function selectRows(table: Table, keep: (row: number) => boolean): Promise<Table> {
  return writeTable(
    table,
    blocksInOrder(
      table,
      indices(table.rows).filter((row) => keep(row)),
    ),
  );
}

/** A temporary table of the rows in the order of their times, just as if the source had been sorted. */
export async function sortByTime(table: Table): Promise<Table> {
  const times = readAll(readTimes(table), table);
  if (times.every((time, row) => row === 0 || time >= times[row - 1])) return table;
  const order = indices(table.rows).sort((a, b) => times[a] - times[b] || a - b);
  const width = table.schema.features.length;
  const schema = structuredClone(table.schema);
  // Categories get their codes anew, by their first appearance in the new order.
  const nominal = table.schema.features.flatMap((feature, slot) => {
    if (feature.kind !== 'nominal') return [];
    const known = feature.categories.slice(0, table.knownCategories?.[slot]);
    return { slot, old: feature.categories, vocabulary: new Map(known.map((name, code) => [name, code])) };
  });
  function* recoded(): Generator<WrittenBlock> {
    for (const block of blocksInOrder(table, order)) {
      for (const { slot, old, vocabulary } of nominal) {
        for (let at = slot; at < block.features.length; at += width) {
          const name: string | undefined = old[block.features[at]];
          if (name === undefined) continue;
          if (!vocabulary.has(name)) vocabulary.set(name, vocabulary.size);
          block.features[at] = vocabulary.get(name) as number;
        }
      }
      yield block;
    }
    for (const { slot, vocabulary } of nominal)
      Object.assign(schema.features[slot], { categories: [...vocabulary.keys()] });
  }
  return writeTable({ ...table, schema }, recoded());
}
