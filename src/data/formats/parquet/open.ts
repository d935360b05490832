import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { cellBlocks } from '../../table/cells/cell-blocks.js';
import { type Cell, isDate, isNumeric, PLAIN_NUMBERS } from '../../table/cells/cells.js';
import { type Declaration, type RowSource, SAMPLE_ROWS } from '../../table/columns/row-source.js';
import { listed, quoted } from '../../wording.js';
import type { Meter } from '../bytes/bytes.js';
import { bytesColumns, declarationsOf } from './declarations.js';
import type { ParquetPart } from './parts.js';
import { metadataOf, rowGroups } from './rows.js';

const NOT_TEXT = /\ufffd|[^\P{Cc}\s]/u;

/** Folder names declare no type, so it is inferred from all their values, as Spark does. */
function partitionType(parts: ParquetPart[], key: string): Declaration {
  const values = parts.flatMap(({ partition }) => partition.get(key) ?? []);
  if (values.every(isNumeric)) return 'numeric';
  return values.every(isDate) ? 'dates' : 'nominal';
}

function checkAlike(
  part: ParquetPart,
  types: Map<string, Declaration>,
  first: ParquetPart,
  shared: typeof types,
): void {
  const differing = [...new Set([...types.keys(), ...shared.keys()])].filter(
    (name) => types.get(name) !== shared.get(name),
  );
  if (differing.length === 0) return;
  throw new UserError(
    `${part.name} and ${first.name} differ in the columns ${listed(differing)}.`,
    'a folder with the parts of one table, or the name of one file',
  );
}

/** The columns that all parts share, those of the folders last, and the number of rows. */
async function describe(
  parts: ParquetPart[],
): Promise<{ types: Map<string, Declaration>; bytes: string[]; rows: number }> {
  const first = await metadataOf(parts[0]);
  const types = declarationsOf(first);
  let rows = Number(first.num_rows);
  for (const part of parts.slice(1)) {
    const metadata = await metadataOf(part);
    checkAlike(part, declarationsOf(metadata), parts[0], types);
    rows += Number(metadata.num_rows);
  }
  for (const key of new Set(parts.flatMap(({ partition }) => [...partition.keys()]))) {
    if (!types.has(key)) types.set(key, partitionType(parts, key));
  }
  return { types, bytes: bytesColumns(first), rows };
}

function partitionNotice(name: string, [{ partition }]: ParquetPart[]): string[] {
  if (partition.size === 0) return [];
  const keys = [...partition.keys()];
  return [
    `The folders of ${name} give its last columns, ${listed(keys)}, and its rows come folder by folder. ` +
      `Unless --target names another, ${quoted(keys[keys.length - 1])} may be taken for the label.`,
  ];
}

/** Reads the parts of one table in order, one row group at a time. */
export async function openParquet(name: string, parts: ParquetPart[], meter: Meter): Promise<RowSource> {
  const { types, bytes, rows } = await describe(parts);
  const names = [...types.keys()];

  async function* groups(wanted: string[], limit: number): AsyncGenerator<Iterable<Cell[]>> {
    let done = 0;
    for (let at = 0; at < parts.length && done < limit; at++) {
      for await (const group of rowGroups(parts[at], names, wanted, limit - done)) {
        done += group.count;
        meter.done = (done / rows) * (meter.total ?? 0);
        yield group.rows;
      }
    }
  }

  const sample: Cell[][] = [];
  const usable = names.filter((column) => types.get(column) !== 'unusable');
  for await (const group of groups(usable, SAMPLE_ROWS)) sample.push(...group);
  for (const column of bytes) {
    const at = names.indexOf(column);
    if (sample.some((cells) => NOT_TEXT.test(String(cells[at])))) types.set(column, 'unusable');
  }
  return {
    name,
    names,
    header: null,
    declarations: [...types.values()],
    sample,
    numbers: PLAIN_NUMBERS,
    notices: partitionNotice(name, parts),
    async *blocks({ layout }, limit) {
      const wanted = names.filter((_, column) => layout.roles[column] !== ROLE.skip);
      yield* cellBlocks(name, groups(wanted, limit), layout, limit);
      return rows > limit;
    },
  };
}
