// Applies a `RowView` to rows.
import type { Feature, Schema } from '../schema.js';
import { DICTIONARY_SIZE, finalise, type Tokens } from '../tokens.js';
import { changesColumns, hasTokens, type RowView } from './view.js';

export interface ViewedRows {
  features: Float32Array;
  tokens?: Tokens;
}

/** FNV-1a, going on from `start`. */
function addText(start: number, text: string): number {
  let hash = start;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return hash;
}

/** The hashes of "column=category" for one column. They come from names, so no order of rows changes them. */
class ColumnHashes {
  /** Of the column alone. */
  readonly own: number;
  readonly byCode: number[] = [];
  private names: readonly string[] = [];

  constructor(name: string) {
    this.own = addText(0x811c9dc5, `${name}=`);
  }

  /** Takes the column's categories, and hashes those that it has not met in the same place. */
  update(feature: Feature): this {
    const { byCode, names } = this;
    const categories = feature.kind === 'nominal' ? feature.categories : names;
    let same = categories === names ? byCode.length : 0;
    while (same < byCode.length && categories[same] === names[same]) same++;
    byCode.length = same;
    for (let code = same; code < categories.length; code++)
      byCode.push(finalise(addText(this.own, categories[code])) | 0);
    this.names = categories;
    return this;
  }

  /** Of a cell that is not missing. Past the dictionary, a cell is a hash already. */
  of(cell: number): number {
    return cell < this.byCode.length
      ? this.byCode[cell]
      : finalise(this.own ^ Math.imul(cell - DICTIONARY_SIZE, 0x9e3779b1)) | 0;
  }
}

const knownHashes = new WeakMap<RowView, ColumnHashes[]>();

function hashesOf(view: RowView, schema: Schema, column: number): ColumnHashes {
  const known = knownHashes.get(view) ?? [];
  knownHashes.set(view, known);
  const feature = schema.features[column];
  known[column] ??= new ColumnHashes(feature.name);
  return known[column].update(feature);
}

/** A hash's low bits choose a column, and its top bit the sign, so that collisions cancel on average. */
function addHashed(viewed: Float32Array, first: number, width: number, hash: number, value: number): void {
  viewed[first + (hash & (width - 1))] += hash >> 31 ? -value : value;
}

function keepColumns(view: RowView, rows: number, features: Float32Array, viewed: Float32Array): void {
  const { columns, limits, sharedCodes } = view;
  const [step, viewedStep] = [features.length / rows, viewed.length / rows];
  for (let at = 0; at < columns.length; at++) {
    const limit = limits[at] || Number.NaN;
    const shared = sharedCodes[at];
    for (let from = columns[at], to = at; to < viewed.length; from += step, to += viewedStep) {
      const cell = features[from];
      viewed[to] = cell >= limit ? limit - shared + (cell % shared) : cell;
    }
  }
}

function viewColumns(
  view: RowView,
  schema: Schema,
  rows: number,
  features: Float32Array,
  tokens?: Tokens,
): Float32Array {
  const { columns, width } = view;
  const viewedStep = columns.length + width;
  const viewed = new Float32Array(rows * viewedStep);
  keepColumns(view, rows, features, viewed);
  if (width === 0) return viewed;
  const kept = new Set(columns);
  for (const [column, { kind }] of schema.features.entries()) {
    if (kept.has(column)) continue;
    const hashes = hashesOf(view, schema, column);
    const own = finalise(hashes.own);
    for (
      let from = column, first = columns.length;
      from < features.length;
      from += schema.features.length, first += viewedStep
    ) {
      const cell = features[from];
      if (!Number.isFinite(cell)) continue;
      if (kind === 'nominal') addHashed(viewed, first, width, hashes.of(cell), 1);
      else addHashed(viewed, first, width, own, cell);
    }
  }
  for (let row = 0, at = 0; tokens && row < rows; row++) {
    const first = row * viewedStep + columns.length;
    for (; at < tokens.ends[row]; at++) addHashed(viewed, first, width, tokens.hashes[at], tokens.values[at]);
  }
  return viewed;
}

/** Each row gets a token for each nominal column, of value 0 where that is missing, and then its own. */
function viewTokens(view: RowView, schema: Schema, rows: number, features: Float32Array, own?: Tokens): Tokens {
  const nominal: number[] = [];
  for (let column = 0; column < schema.features.length; column++)
    if (schema.features[column].kind === 'nominal') nominal.push(column);
  if (own && nominal.length === 0) return own;
  const ends = new Uint32Array(rows);
  for (let row = 0; row < rows; row++) ends[row] = (row + 1) * nominal.length + (own ? own.ends[row] : 0);
  const count = rows > 0 ? ends[rows - 1] : 0;
  const [hashes, values] = [new Uint32Array(count), new Float32Array(count)];
  const step = schema.features.length;
  nominal.forEach((column, at) => {
    const columnHashes = hashesOf(view, schema, column);
    for (let row = 0, to = at; row < rows; to = ends[row++] + at) {
      const cell = features[row * step + column];
      if (!(cell >= 0)) continue;
      hashes[to] = columnHashes.of(cell | 0);
      values[to] = 1;
    }
  });
  for (let row = 0, from = 0; own && row < rows; row++) {
    for (let to = from + (row + 1) * nominal.length; to < ends[row]; from++, to++) {
      hashes[to] = own.hashes[from];
      values[to] = own.values[from];
    }
  }
  return { ends, hashes, values };
}

/**
 * The learner's rows. `schema` is the source's, with every category that the rows have. What the view leaves as it is
 * is not copied. Hashes of categories are remembered for each `view` object, so keep that object.
 */
export function viewRows(
  view: RowView,
  schema: Schema,
  rows: number,
  features: Float32Array,
  tokens?: Tokens,
): ViewedRows {
  return {
    features: changesColumns(view, schema) ? viewColumns(view, schema, rows, features, tokens) : features,
    tokens: hasTokens(view, schema) ? viewTokens(view, schema, rows, features, tokens) : undefined,
  };
}
