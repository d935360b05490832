import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../../core/support/errors.js';
import { CutOff } from '../cells/fault.js';
import { chooseColumns } from '../columns/choose.js';
import { matchColumns } from '../columns/known.js';
import { distinctNames } from '../columns/names.js';
import type { RowSource } from '../columns/row-source.js';
import { checkColumns } from '../limits.js';
import type { Admit, Reading, ReadOptions } from '../reading.js';
import { release } from '../release.js';
import { noRows, TableBuilder } from './table-builder.js';

function startTable(source: RowSource, options: ReadOptions, admit: Admit | undefined): TableBuilder {
  checkColumns(source.name, source.names.length);
  if (source.sample.length === 0 && source.header !== null) throw noRows(source.name);
  const names = distinctNames(source.names);
  const { known } = options;
  const columns = known ? matchColumns(source, names, options, known) : chooseColumns(source, names, options);
  admit?.(
    source.name,
    columns.features.map(({ feature }) => feature),
  );
  return new TableBuilder(source, columns, options);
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
  if (left === 0) return true;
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

/** One temporary table of the rows of one or more sources. The first decides the columns. */
export async function readRows(
  sources: AsyncIterable<RowSource> | RowSource[],
  options: ReadOptions,
  { admit, onBlock = () => {} }: { admit?: Admit; onBlock?(): void } = {},
): Promise<Reading> {
  let builder: TableBuilder | undefined;
  try {
    for await (const source of sources) {
      checkWidth(source, builder?.columns.names.length ?? options.columns);
      builder?.continueWith(source);
      builder ??= startTable(source, options, admit);
      if (await addRows(builder, source, options, onBlock)) return await builder.finish(true);
    }
    if (!builder) throw noRows('The source');
    return await builder.finish(false);
  } catch (error) {
    builder?.writer.discard();
    throw error;
  }
}
