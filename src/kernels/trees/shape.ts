import { padded } from '../memory/heap.js';
import { CELLS, COUNTS, DENSITIES, DENSITY_BYTES, ENTRY_BYTES, MOMENT_BYTES, NUMERIC_COLUMNS } from './fields.js';

/** The sizes and offsets, in bytes, of the nodes and statistics that `fields.ts` describes. Plain data. */
export interface TreeShape {
  /** How many there is room for, as with the categories. Spare ones are never seen. */
  classes: number;
  /** For each feature, its number of categories, or 0 if it is numeric. */
  categories: Int32Array;
  /** How many features a node keeps statistics of. */
  subsetSize: number;
  nodeBytes: number;
  firstRange: number;
  firstEntry: number;
  firstClass: number;
  firstMoments: number;
  firstTable: number;
  classBytes: number;
  /** The same for every node, so that freed statistics fit any other. It allows for the largest subset of features. */
  statisticsBytes: number;
}

export function tableBytes(categories: number): number {
  return CELLS + 12 * padded(categories, 4);
}

export function treeShape(categories: Int32Array, classes: number, subsetSize: number): TreeShape {
  const nominal = categories.filter((count) => count > 0);
  const largestTables = nominal.sort().reverse().slice(0, subsetSize);
  const vectors = Math.ceil(Math.min(subsetSize, categories.length - nominal.length) / 4);
  const firstRange = NUMERIC_COLUMNS + 16 * vectors;
  const firstEntry = firstRange + 16 * vectors;
  const firstClass = padded(firstEntry + ENTRY_BYTES * largestTables.length, 16);
  const firstMoments = DENSITIES + DENSITY_BYTES * vectors;
  const firstTable = firstMoments + MOMENT_BYTES * vectors;
  const classBytes = largestTables.reduce((bytes, count) => bytes + tableBytes(count), firstTable);
  const statisticsBytes = firstClass + classes * classBytes;
  const nodeBytes = COUNTS + 8 * classes;
  return {
    classes,
    categories,
    subsetSize,
    nodeBytes,
    firstRange,
    firstEntry,
    firstClass,
    firstMoments,
    firstTable,
    classBytes,
    statisticsBytes,
  };
}
