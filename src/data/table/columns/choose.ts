import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { columnArgument, listed } from '../../wording.js';
import type { Layout } from '../cells/block.js';
import { type Cell, isBlank, Placeholders } from '../cells/cells.js';
import type { ReadOptions } from '../reading.js';
import { type ColumnKind, kindOf, offsetOf } from './kinds.js';
import { columnFinder } from './names.js';
import type { RowSource } from './row-source.js';

/** Which columns of a source become what. */
export interface Columns {
  names: string[];
  /** Undefined when there is no label column. */
  target: number | undefined;
  /** Whether the label column is known to hold classes, however many. */
  nominalTarget: boolean;
  /** Nominal features list the categories that are known beforehand. */
  features: { column: number; feature: Feature }[];
  notices: string[];
}

const LEFT_OUT = {
  unique: 'text with nearly a value per row',
  dates: 'dates or times',
  unusable: 'neither numbers nor categories',
};

function leftOutNotices(names: string[], kinds: Map<number, string>): string[] {
  return Object.entries(LEFT_OUT).flatMap(([kind, reason]) => {
    const columns = [...kinds.keys()].filter((column) => kinds.get(column) === kind);
    if (columns.length === 0) return [];
    const keep =
      kind === 'unusable' ? '' : ` To keep one, add --nominal ${columnArgument(names[columns[0]], columns[0])}.`;
    return `Left out ${listed(columns.map((column) => names[column]))}: ${reason}.${keep}`;
  });
}

/** Decides from the flags, the format's declarations and the first rows. */
export function chooseColumns(source: RowSource, names: string[], options: ReadOptions): Columns {
  const find = columnFinder(source.name, names);
  const ignored = new Set(options.ignore?.map((text) => find(text, '--ignore')));
  const nominal = new Set(options.nominal?.map((text) => find(text, '--nominal')));
  const target = source.labelColumn ?? find(options.target ?? 'last', '--target');
  if (ignored.has(target)) {
    throw new UserError(`--ignore names ${listed([names[target]])}, which is the label column.`, '--target COL');
  }
  const missing = new Placeholders(options.missing ?? [], source.numbers);
  const valuesIn = (rows: Cell[][], column: number): Cell[] =>
    rows.map((row) => row[column]).filter((cell) => !isBlank(cell) && !missing.has(cell));
  const sample = source.sample.slice(0, options.limit);

  function kindAt(column: number): ColumnKind | 'unusable' {
    const declared = source.declarations?.[column];
    if (nominal.has(column) || Array.isArray(declared)) return 'nominal';
    return declared ?? kindOf(valuesIn(sample, column));
  }

  function featureAt(column: number, kind: string): Feature {
    const [name, declared] = [names[column], source.declarations?.[column]];
    if (kind === 'nominal') return { name, kind, categories: Array.isArray(declared) ? [...declared] : [] };
    const early = valuesIn(sample.slice(0, 2), column);
    const offset = offsetOf(early.length > 0 ? early : valuesIn(sample, column).slice(0, 1), source.numbers);
    return { name, kind: 'numeric', offset };
  }

  const candidates = [...names.keys()].filter((column) => column !== target && !ignored.has(column));
  const kinds = new Map(candidates.map((column) => [column, kindAt(column)]));
  const features = [...kinds]
    .filter(([, kind]) => kind === 'numeric' || kind === 'nominal')
    .map(([column, kind]) => ({ column, feature: featureAt(column, kind) }));
  const notices = leftOutNotices(names, kinds);
  if (features.length === 0) {
    const remedy =
      names.length === 1
        ? '--delimiter, if the columns were not told apart'
        : 'fewer columns in --ignore, or --nominal COL';
    throw new UserError([`${source.name} has no feature besides its label column.`, ...notices].join(' '), remedy);
  }
  const nominalTarget = nominal.has(target) || Array.isArray(source.declarations?.[target]);
  return { names, target, nominalTarget, features, notices };
}

export function layoutOf({ names, target, features }: Columns, source: RowSource, options: ReadOptions): Layout {
  const roles = new Uint8Array(names.length).fill(ROLE.skip);
  const [slots, offsets] = [new Uint32Array(names.length), new Float64Array(names.length)];
  features.forEach(({ column, feature }, slot) => {
    roles[column] = feature.kind === 'numeric' ? ROLE.number : ROLE.word;
    slots[column] = slot;
    if (feature.kind === 'numeric') offsets[column] = feature.offset;
  });
  if (target !== undefined) roles[target] = ROLE.label;
  const categories = new Map<number, string[]>();
  source.declarations?.forEach((declared, column) => {
    if (Array.isArray(declared)) categories.set(column, declared);
  });
  const { missing = [], unlabelled = [] } = options;
  return {
    names,
    roles,
    slots,
    offsets,
    width: features.length,
    categories,
    numbers: source.numbers,
    missing,
    unlabelled,
  };
}
