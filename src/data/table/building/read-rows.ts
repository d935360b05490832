import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../../core/support/errors.js';
import { CutOff } from '../cells/fault.js';
import { chooseColumns } from '../columns/choose.js';
import type { Columns } from '../columns/columns.js';
import { isPosition, withColumnsWhere } from '../columns/further.js';
import { matchColumns, neededBy } from '../columns/known.js';
import { distinctNames, nameFinder } from '../columns/names.js';
import type { RowSource } from '../columns/row-source.js';
import { checkColumns } from '../limits.js';
import type { Reading, ReadOptions } from '../reading.js';
import { release } from '../release.js';
import { noRows, TableBuilder } from './table-builder.js';

/** A single file may repeat its header with another column. It is not read further than this in the hope of one. */
const MOST_HOPEFUL_ROWS = 100_000;

/** Columns that the flags or a saved model name, and that the first file lacks. A later file may still bring them. */
class AwaitedColumns {
  private names: string[] = [];
  private error: unknown;

  /** The columns of the first source, as if it had the awaited ones after its own. */
  choose(source: RowSource, options: ReadOptions): Columns {
    checkColumns(source.name, source.names.length);
    const names = distinctNames(source.names);
    const { known } = options;
    try {
      return known ? matchColumns(source, names, options, known) : chooseColumns(source, names, options);
    } catch (error) {
      const find = nameFinder(names);
      const isThere = (text: string): boolean => isPosition(text) || find(text) !== undefined;
      const features = known ? neededBy(known) : [];
      const flagged = known
        ? []
        : [options.ignore, options.nominal, options.numeric, options.text].flatMap((texts) => texts ?? []);
      this.names = [...features, ...flagged].filter((text) => !isThere(text));
      this.error = error;
      const mayGrow = source.header !== false && !options.isWarmup && options.columns === undefined;
      if (!mayGrow || this.names.length === 0 || this.names.length === features.length) throw error;
      if (known) return matchColumns(source, [...names, ...this.names], options, known);
      return chooseColumns(source, names, withColumnsWhere(options, isThere));
    }
  }

  meet(source: RowSource): void {
    const find = nameFinder(distinctNames(source.names));
    this.names = this.names.filter((name) => find(name) === undefined);
  }

  checkNoneLeft(): void {
    if (this.names.length > 0) throw this.error;
  }
}

function checkWidth(source: RowSource, allowed: number | number[] = source.names.length): void {
  const widths = [allowed].flat();
  if (widths.includes(source.names.length)) return;
  throw new UserError(`${source.name} has ${source.names.length} columns, but the dataset has ${widths.join(' or ')}.`);
}

/** Returns whether `--limit` left rows unread. */
async function addRows(
  builder: TableBuilder,
  source: RowSource,
  options: ReadOptions,
  onBlock: () => void,
): Promise<boolean> {
  for (const notice of source.notices) builder.notices.add(notice);
  const left = (options.limit ?? Number.POSITIVE_INFINITY) - builder.writer.rows;
  const blocks = source.blocks(builder, left);
  try {
    for (;;) {
      const next = await blocks.next();
      if (next.done) return next.value;
      builder.add(next.value);
      release(next.value.features.buffer);
      onBlock();
      await setImmediate();
    }
  } catch (error) {
    if (!(error instanceof CutOff && options.acceptCutOff)) throw error;
    builder.notices.add(`${error.message} Its whole rows are used.`);
    return false;
  } finally {
    await blocks.return(false);
  }
}

/** One temporary table of the rows of one or more sources. Those without rows are passed over. */
export async function readRows(
  sources: AsyncIterable<RowSource> | RowSource[],
  options: ReadOptions,
  { onBlock }: { onBlock?(): void } = {},
): Promise<Reading> {
  const awaited = new AwaitedColumns();
  let builder: TableBuilder | undefined;
  let name = 'The source';
  let limited = false;
  function afterBlock(): void {
    if (!options.hasSeveralFiles && (builder?.writer.rows ?? 0) > MOST_HOPEFUL_ROWS) awaited.checkNoneLeft();
    onBlock?.();
  }
  try {
    for await (const source of sources) {
      checkWidth(source, options.columns);
      name = source.name;
      if (source.sample.length === 0 && source.header !== null) continue;
      limited = builder !== undefined && builder.writer.rows === options.limit;
      if (limited) break;
      builder?.continueWith(source);
      builder ??= new TableBuilder(source, awaited.choose(source, options), options);
      awaited.meet(source);
      limited = await addRows(builder, source, options, afterBlock);
      if (limited) break;
    }
    if (!builder) throw noRows(name);
    awaited.checkNoneLeft();
    return await builder.finish(limited);
  } catch (error) {
    builder?.writer.discard();
    throw error;
  }
}
