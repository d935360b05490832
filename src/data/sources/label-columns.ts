/** Which columns of the file of `--labels-from` hold the label, its row and its time. */
import { UserError } from '../../core/support/errors.js';
import type { Columns } from '../table/columns/columns.js';
import { distinctNames, nameFinder } from '../table/columns/names.js';
import { isNominal, type SourceStart } from '../table/columns/row-source.js';
import { namedLikeLabels, targetFlags } from '../table/columns/target.js';
import type { ReadOptions } from '../table/reading.js';
import { columnArgument, listed, quoted } from '../wording.js';

export interface LabelColumns extends Pick<Columns, 'names' | 'target' | 'nominalTarget' | 'extras'> {
  /** What `extras.id` holds. Without it there is one label for each row. */
  key?: 'id' | 'row';
  /** The name of the label column, as far as the file gives one. */
  title: string;
}

/** Whether these cells have a name that a column of a label file may be expected to have. */
export function namesLabelColumns(cells: string[], { id, target, labelTime, known }: ReadOptions): boolean {
  const find = nameFinder(cells);
  const expected = ['id', 'row', id, target, labelTime, known?.target].filter((name) => name !== undefined);
  const isNamed = namedLikeLabels(cells, [...cells.keys()]).some((column) => cells[column].length > 1);
  return isNamed || expected.some((name) => !/^\d+$/.test(name) && find(name) !== undefined);
}

export function labelColumnsOf(source: SourceStart, options: ReadOptions): LabelColumns {
  const names = distinctNames(source.names);
  const find = (name?: string): number | undefined => (name === undefined ? undefined : nameFinder(names)(name));
  const [row, labelTime] = [find('row'), find(options.labelTime)];
  const index = [...names.keys()].filter(
    (column) => source.declarations?.[column] === 'index' || (column === 0 && source.header && source.names[0] === ''),
  );
  const unnamedId = row === undefined && names.length > 1 ? (names.length > 2 && index[0] === 0 ? 1 : 0) : undefined;
  const id = options.id === undefined ? undefined : (find(options.id) ?? find('id') ?? unnamedId);
  const taken = [row, id, labelTime, ...index, row === undefined ? undefined : find('id')];
  const rest = [...names.keys()].filter((column) => !taken.includes(column));
  const target = find(options.target) ?? find(options.known?.target) ?? labelAmong(source, names, rest);
  const other = rest.find((column) => column !== target);
  if ((id ?? row) === undefined && other !== undefined) {
    throw new UserError(
      `${source.name} has the column ${quoted(names[other])} beside its labels, but nothing says which row each label is for.`,
      `add --id ${source.header === false ? 'COL' : columnArgument(names[other], other)}, or keep only the labels, one for each row`,
    );
  }
  const key = id ?? row;
  const first = source.sample[0]?.[target];
  const isTitle = source.header === false && source.sample.findLastIndex((cells) => cells[target] === first) === 0;
  const title = isTitle ? String(first) : source.header === false ? 'label' : names[target];
  return {
    names: names.with(target, title),
    target,
    nominalTarget: isNominal(source.declarations?.[target]) || (options.nominal?.includes(title) ?? false),
    extras: { ...(key !== undefined && { id: key }), ...(labelTime !== undefined && { labelTime }) },
    key: key === undefined ? undefined : key === id ? 'id' : 'row',
    title,
  };
}

function labelAmong(source: SourceStart, names: string[], columns: number[]): number {
  const named = namedLikeLabels(names, columns);
  const candidates = named.length > 0 ? named : columns;
  if (candidates.length === 1) return candidates[0];
  if (source.header === false && candidates.length > 0) return candidates[candidates.length - 1];
  if (candidates.length === 0) {
    throw new UserError(`${source.name} has no column of labels, only ${listed(names)}.`, 'add a column named label');
  }
  throw new UserError(`It is unclear which column of ${source.name} holds the labels.`, targetFlags(names, candidates));
}
