import { UserError } from '../../../core/support/errors.js';
import { quoted } from '../../wording.js';
import type { ExtraColumns } from '../cells/block.js';
import type { ReadOptions } from '../reading.js';
import { columnFinder } from './names.js';
import type { SourceStart } from './row-source.js';

export const EXTRA_FLAGS = { time: '--time', labelTime: '--label-time', id: '--id' } as const;
export const EXTRAS = Object.keys(EXTRA_FLAGS) as (keyof ExtraColumns)[];

/** The columns that `--time`, `--label-time` and `--id` name. */
export function findExtras(source: SourceStart, names: string[], options: ReadOptions): ExtraColumns {
  if (options.labelTime !== undefined && options.time === undefined) {
    throw new UserError('--label-time needs the time of each row to compare with.', 'add --time COL');
  }
  const find = columnFinder(source.name, names);
  const extras: ExtraColumns = {};
  for (const key of EXTRAS) {
    const text = options[key];
    if (text === undefined) continue;
    extras[key] = find(text, EXTRA_FLAGS[key]);
    checkUsable(source, names, extras[key], EXTRA_FLAGS[key]);
  }
  return extras;
}

export function checkUsable(source: SourceStart, names: string[], column: number, flag: string): void {
  if (source.declarations?.[column] !== 'unusable') return;
  throw new UserError(
    `${flag}: ${quoted(names[column])} of ${source.name} holds lists or other values that are neither numbers nor text.`,
    'a column with one plain value in each row',
  );
}

/** Refuses an extra column that is already in use as `what`. */
export function checkApart(extras: ExtraColumns, names: string[], used: (number | undefined)[], what: string): void {
  for (const key of EXTRAS) {
    const column = extras[key];
    if (column === undefined || !used.includes(column)) continue;
    throw new UserError(`${EXTRA_FLAGS[key]} names ${quoted(names[column])}, which is ${what}.`, 'another column');
  }
}
