import type { Schema } from '../../../schema.js';
import { concatenate } from '../../../support/arrays.js';

/** What a tree needs of a schema. */
export interface FeatureLayout {
  classes: number;
  /** Per feature: its number of categories, or -1 where it is numeric. */
  categories: Int32Array;
  numeric: number[];
}

export function featureLayoutOf({ features, classes }: Schema): FeatureLayout {
  const categories = Int32Array.from(features, (feature) =>
    feature.kind === 'nominal' ? feature.categories.length : -1,
  );
  return { classes: classes.length, categories, numeric: [...categories.keys()].filter((at) => categories[at] < 0) };
}

/**
 * Labelled rows, sorted once by every numeric feature. A set never changes. The sets made from it inherit its order,
 * so the many trees of one chunk sort each row only once.
 */
export interface TrainingSet {
  layout: FeatureLayout;
  size: number;
  /** Features x rows. */
  columns: Float32Array;
  labels: Uint16Array;
  /** Numeric features x rows: the row numbers by ascending value, with missing values last. */
  sorted: Uint32Array;
}

export function emptySet(layout: FeatureLayout): TrainingSet {
  return { layout, size: 0, columns: new Float32Array(0), labels: new Uint16Array(0), sorted: new Uint32Array(0) };
}

/** The set and more rows: those numbered `rows` in the row-major `features`. */
export function withRows(
  set: TrainingSet,
  features: Float32Array,
  rows: Uint32Array,
  labels: Uint16Array,
): TrainingSet {
  const { layout, size: before } = set;
  const [width, size] = [layout.categories.length, before + rows.length];
  const columns = new Float32Array(width * size);
  for (let feature = 0; feature < width; feature++) {
    for (let at = 0; at < before; at++) columns[feature * size + at] = set.columns[feature * before + at];
  }
  for (let at = 0; at < rows.length; at++) {
    for (let feature = 0; feature < width; feature++) {
      columns[feature * size + before + at] = features[rows[at] * width + feature];
    }
  }
  const sorted = new Uint32Array(layout.numeric.length * size);
  const grown = { layout, size, columns, labels: concatenate([set.labels, labels]), sorted };
  mergeOrders(set, grown);
  return grown;
}

/** Sorts the new rows as 64-bit keys, the value above the row number, which is several times faster than a comparator. */
function mergeOrders(old: TrainingSet, { layout, size, columns, sorted }: TrainingSet): void {
  const added = size - old.size;
  const keys = new BigUint64Array(added);
  const halves = new Uint32Array(keys.buffer);
  const bits = new Int32Array(columns.buffer);
  layout.numeric.forEach((feature, list) => {
    const column = feature * size;
    for (let at = 0; at < added; at++) {
      const cell = column + old.size + at;
      halves[2 * at] = old.size + at;
      halves[2 * at + 1] = Number.isNaN(columns[cell]) ? -1 : bits[cell] ^ ((bits[cell] >> 31) | (1 << 31));
    }
    keys.sort();
    let from = list * old.size;
    let to = list * size;
    const end = from + old.size;
    for (let at = 0; at < added; at++) {
      const value = columns[column + halves[2 * at]];
      while (from < end && (columns[column + old.sorted[from]] <= value || Number.isNaN(value))) {
        sorted[to++] = old.sorted[from++];
      }
      sorted[to++] = halves[2 * at];
    }
    while (from < end) sorted[to++] = old.sorted[from++];
  });
}

/** The set without some of its rows. The others keep their order. */
export function withoutRows(set: TrainingSet, dropped: readonly number[]): TrainingSet {
  const { layout } = set;
  const size = set.size - dropped.length;
  const place = new Int32Array(set.size);
  for (const row of dropped) place[row] = -1;
  for (let row = 0, next = 0; row < set.size; row++) if (place[row] === 0) place[row] = next++;
  const columns = new Float32Array(layout.categories.length * size);
  for (let column = 0, to = 0; column < set.columns.length; column += set.size) {
    for (let row = 0; row < set.size; row++) if (place[row] >= 0) columns[to++] = set.columns[column + row];
  }
  const sorted = new Uint32Array(layout.numeric.length * size);
  for (let from = 0, to = 0; from < set.sorted.length; from++) {
    if (place[set.sorted[from]] >= 0) sorted[to++] = place[set.sorted[from]];
  }
  return { layout, size, columns, labels: set.labels.filter((_, row) => place[row] >= 0), sorted };
}

/** The largest value of a numeric feature that is at most `limit`. There must be one. */
export function largestValueUpTo(
  { layout, size, columns, sorted }: TrainingSet,
  feature: number,
  limit: number,
): number {
  const list = layout.numeric.indexOf(feature) * size;
  const valueAt = (rank: number): number => columns[feature * size + sorted[list + rank]];
  let [low, high] = [0, size - 1];
  while (low < high) {
    const middle = (low + high + 1) >>> 1;
    if (valueAt(middle) <= limit) low = middle;
    else high = middle - 1;
  }
  return valueAt(low);
}
