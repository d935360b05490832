import { ROLE } from '../../../kernels/reading/scanner.js';
import { type Layout, verbatimColumns } from '../cells/block.js';
import { leadingUnit } from '../cells/units.js';
import type { ReadOptions } from '../reading.js';
import { ABSENT, type Columns } from './columns.js';
import { timeFormatsOf } from './extras.js';
import type { SourceStart } from './row-source.js';
import { Sample } from './sample.js';

/** How to read the cells of a source, now that its columns are chosen. */
export function layoutOf(columns: Columns, source: SourceStart, options: ReadOptions): Layout {
  const { names, target, features, texts, extras } = columns;
  const { missing = [], unlabelled = [], keep = [] } = options;
  const sample = new Sample(source, options);
  const layout: Layout = {
    names,
    roles: new Uint8Array(names.length).fill(ROLE.skip),
    slots: new Uint32Array(names.length),
    offsets: new Float64Array(names.length),
    width: features.length,
    categories: new Map(),
    verbatim: new Set(),
    units: new Map(),
    timePatterns: timeFormatsOf(source, extras, options),
    extras,
    texts: new Map(texts.filter(({ column }) => column !== ABSENT).map(({ column, name }) => [column, name])),
    numbers: source.numbers,
    missing,
    unlabelled,
    keep,
  };
  features.forEach(({ column, feature }, slot) => {
    if (column === ABSENT) return;
    layout.roles[column] = feature.kind === 'numeric' ? ROLE.number : ROLE.word;
    layout.slots[column] = slot;
    if (feature.kind !== 'numeric') return;
    layout.offsets[column] = feature.offset;
    const unit = source.declarations?.[column] === 'numeric' ? undefined : leadingUnit(sample.values(column));
    if (unit !== undefined) layout.units.set(column, unit);
  });
  if (target !== undefined) layout.roles[target] = ROLE.label;
  verbatimColumns(layout).forEach((column, slot) => {
    layout.roles[column] = ROLE.text;
    layout.slots[column] = slot;
  });
  source.declarations?.forEach((declared, column) => {
    if (Array.isArray(declared)) layout.categories.set(column, declared);
    else if (declared === 'text' || declared === 'nominal') layout.verbatim.add(column);
  });
  return layout;
}

/** A copy in which one column has another role. */
export function withRole(layout: Layout, column: number, role: number): Layout {
  return { ...layout, roles: layout.roles.with(column, role) };
}
