import { categoryCounts, type Schema } from '../../../schema.js';

/** What a leaf keeps of one numeric feature for one class: a normal distribution and its range. */
export const COUNT = 0;
export const MEAN = 1;
export const SQUARES = 2;
/** One over the standard deviation, or 0 while that is 0. */
export const SCALE = 3;
export const LOWEST = 4;
export const HIGHEST = 5;
const NUMERIC_CELLS = 6;

const NORMAL_PEAK = 1 / Math.sqrt(2 * Math.PI);
/** Stands for the logarithm of 0, so that classes which are all ruled out can still be ranked. */
const IMPOSSIBLE = -700;

/**
 * The order of a leaf's statistics (its cells): class by class, and within a class feature by feature.
 * A nominal feature has its count, followed by a count for each category.
 */
export interface CellLayout {
  classes: number;
  /** Per feature; 0 for a numeric one. */
  categories: Int32Array;
  offsets: Int32Array;
  cellsPerClass: number;
}

export function cellLayoutOf(schema: Schema): CellLayout {
  const categories = categoryCounts(schema);
  let cellsPerClass = 0;
  const offsets = categories.map((count) => {
    const offset = cellsPerClass;
    cellsPerClass += count > 0 ? 1 + count : NUMERIC_CELLS;
    return offset;
  });
  return { classes: schema.classes.length, categories, offsets, cellsPerClass };
}

/**
 * Adds the row at `values[start]` to the class whose cells begin at `first`, by Welford's update.
 * Missing values are left out.
 */
export function observe(
  layout: CellLayout,
  cells: Float64Array,
  first: number,
  values: Float32Array,
  start: number,
): void {
  const { categories, offsets } = layout;
  for (let feature = 0; feature < offsets.length; feature++) {
    const value = values[start + feature];
    if (!Number.isFinite(value)) continue;
    const at = first + offsets[feature];
    const count = ++cells[at + COUNT];
    if (categories[feature] > 0) {
      cells[at + 1 + value]++;
      continue;
    }
    const gap = value - cells[at + MEAN];
    cells[at + MEAN] += gap / count;
    cells[at + SQUARES] += gap * (value - cells[at + MEAN]);
    if (cells[at + SQUARES] > 0) cells[at + SCALE] = Math.sqrt((count - 1) / cells[at + SQUARES]);
    if (count === 1 || value < cells[at + LOWEST]) cells[at + LOWEST] = value;
    if (count === 1 || value > cells[at + HIGHEST]) cells[at + HIGHEST] = value;
  }
}

/**
 * The logarithm of `prior` times the row's naive Bayes likelihood, for the class whose cells begin at `first`.
 * It multiplies the factors first, because taking the logarithm of each is slow.
 */
export function logJoint(
  { categories, offsets }: CellLayout,
  cells: Float64Array,
  first: number,
  values: Float32Array,
  start: number,
  prior: number,
): number {
  let product = prior;
  let logarithm = 0;
  for (let feature = 0; feature < offsets.length; feature++) {
    const value = values[start + feature];
    if (!Number.isFinite(value)) continue;
    const at = first + offsets[feature];
    const count = categories[feature];
    const scale = count > 0 ? 0 : cells[at + SCALE];
    if (scale > 0) {
      const distance = (value - cells[at + MEAN]) * scale;
      product *= scale * NORMAL_PEAK;
      logarithm -= 0.5 * distance * distance;
    } else if (count > 0) {
      product *= (cells[at + 1 + value] + 1) / (cells[at + COUNT] + count);
    } else if (cells[at + COUNT] === 0 || value !== cells[at + MEAN]) {
      logarithm += IMPOSSIBLE;
    }
    if (product < 1e-150 || product > 1e150) {
      logarithm += Math.log(product);
      product = 1;
    }
  }
  return logarithm + Math.log(product);
}
