import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { cellBlocks } from '../../table/cells/cell-blocks.js';
import { type Cell, isDate, isNumeric, PLAIN_NUMBERS } from '../../table/cells/cells.js';
import { type Declaration, type RowSource, SAMPLE_ROWS } from '../../table/columns/row-source.js';
import { listed, quoted } from '../../wording.js';
import type { Meter } from '../bytes/bytes.js';
import type { Part } from '../files.js';
import { bytesColumns, declarationsOf } from './declarations.js';
import { metadataOf, rowGroups } from './rows.js';

const NOT_TEXT = /\ufffd|[^\P{Cc}\s]/u;

/** Folder names declare no type, so it is inferred from all their values, as Spark does. */
function partitionType(parts: Part[], key: string): Declaration {
  const values = parts.flatMap(({ partition }) => partition.get(key) ?? []);
  if (values.every(isNumeric)) return 'numeric';
  return values.every(isDate) ? 'dates' : 'nominal';
}

/** Parts are matched by the names of their columns, so only a column's type has to be the same in all. */
function checkAlike(part: Part, types: Map<string, Declaration>, first: Part, shared: typeof types): void {
  const differing = [...types.keys()].filter((name) => types.get(name) !== (shared.get(name) ?? types.get(name)));
  if (differing.length === 0) return;
  throw new UserError(
    `${part.name} and ${first.name} differ in the types of ${listed(differing)}.`,
    'a folder with the parts of one table, or the name of one file',
  );
}

/** Consecutive parts with the same columns. */
interface Run {
  parts: Part[];
  types: Map<string, Declaration>;
  bytes: string[];
  rows: number;
}

/** The columns of the folders come last. */
async function runsOf(parts: Part[]): Promise<Run[]> {
  const runs: Run[] = [];
  for (const part of parts) {
    const metadata = await metadataOf(part);
    const types = declarationsOf(metadata);
    for (const run of runs) checkAlike(part, types, run.parts[0], run.types);
    const last = runs.at(-1)?.types;
    if (last?.size !== types.size || ![...types.keys()].every((name) => last.has(name))) {
      runs.push({ parts: [], types, bytes: bytesColumns(metadata), rows: 0 });
    }
    runs[runs.length - 1].parts.push(part);
    runs[runs.length - 1].rows += Number(metadata.num_rows);
  }
  for (const key of new Set(parts.flatMap(({ partition }) => [...partition.keys()]))) {
    for (const { types } of runs) if (!types.has(key)) types.set(key, partitionType(parts, key));
  }
  return runs;
}

function partitionNotice(name: string, [{ partition }]: Part[]): string[] {
  if (partition.size === 0) return [];
  const keys = [...partition.keys()];
  return [
    `The folders of ${name} give its last columns, ${listed(keys)}, and its rows come folder by folder. ` +
      `Unless --target names another, ${quoted(keys[keys.length - 1])} may be taken for the label.`,
  ];
}

async function openRun(name: string, { parts, types, bytes, rows }: Run, meter: Meter): Promise<RowSource> {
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

/** Reads the parts of one table in order, one row group at a time. A new source starts where the columns change. */
export async function* openParquet(name: string, parts: Part[], meter: Meter): AsyncGenerator<RowSource> {
  for (const [at, run] of (await runsOf(parts)).entries()) {
    yield await openRun(at === 0 ? name : run.parts[0].name, run, meter);
  }
}
