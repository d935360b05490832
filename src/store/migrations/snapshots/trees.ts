import { roomOf, shapeFor } from '../../../core/learners/trees/tree/workspace.js';
import { nestSnapshot, packWithBase, unpackWithBase } from '../../../core/learners/wrappers/nested-snapshot.js';
import { categoryCounts, type Schema } from '../../../core/schema.js';
import { pack, unpack } from '../../../core/support/snapshot.js';
import { BY_CATEGORY } from '../../../kernels/trees/fields.js';
import type { StoredTree } from '../../../kernels/trees/stored.js';
import { fromFloat64Tree } from './float64-tree.js';
import type { SnapshotMigration, StoredLearner } from './stored-learner.js';

/** A tree of version 1 has no branch counts, spans or ranges. A nominal feature without categories is numeric. */
type OldTree = Omit<StoredTree, 'classes'>;

const WITH_ALL_FEATURES = ['naive-bayes', 'hoeffding-tree', 'hoeffding-adaptive-tree', 'efdt', 'leveraging-bagging'];
const FEWEST_IN_SUBSET: Record<string, number> = { arf: 1, srp: 2, sleade: 2 };

function currentTree(old: OldTree, schema: Schema, subsetSize: number): StoredTree {
  const classes = schema.classes.length;
  const categories = categoryCounts(schema);
  const isNumeric = (feature: number): boolean => schema.features[feature].kind === 'numeric';
  const structure: number[] = [];
  // Only the ranges are new, and a leaf has fewer of them than it has entries in `structure`.
  const numbers = new Float64Array(old.numbers.length + old.structure.length);
  let [nextInteger, nextNumber, written] = [0, 0, 0];
  const takeIntegers = (count: number): Int32Array => {
    nextInteger += count;
    return old.structure.subarray(nextInteger - count, nextInteger);
  };
  const takeNumbers = (count: number): Float64Array => {
    nextNumber += count;
    return old.numbers.subarray(nextNumber - count, nextNumber);
  };
  const write = (values: ArrayLike<number>): void => {
    numbers.set(values, written);
    written += values.length;
  };
  const copyClass = (features: Int32Array): void => {
    const tables: ArrayLike<number>[] = [];
    for (const feature of features) {
      const cells = takeNumbers(categories[feature] > 0 ? 1 + categories[feature] : 5);
      if (isNumeric(feature)) write(cells);
      else tables.push(categories[feature] > 0 ? cells : [0]);
    }
    for (const table of tables) {
      structure.push(table.length - 1);
      write(table);
    }
  };

  while (nextInteger < old.structure.length) {
    const [test, feature, fallback, hasStatistics] = takeIntegers(4);
    const splitBranches = test === BY_CATEGORY ? categories[feature] : 2;
    structure.push(test, feature, fallback, test < 0 ? 0 : splitBranches, hasStatistics);
    write(takeNumbers(4 + classes));
    if (!hasStatistics) continue;
    const features = takeIntegers(subsetSize);
    const numeric = features.filter(isNumeric);
    for (const each of [...numeric, ...features.filter((one) => !isNumeric(one))]) structure.push(each);
    // A constant feature had a density of 1.
    write(numeric.map(() => 1));
    for (const isSeen of takeIntegers(classes)) {
      structure.push(isSeen);
      if (isSeen) copyClass(features);
    }
  }
  return { classes, structure: Int32Array.from(structure), numbers: numbers.slice(0, written) };
}

/** Converts every tree in a learner's state. That of `student` sees all features. */
function withCurrentTrees(value: unknown, schema: Schema, subsetSize: number): unknown {
  if (typeof value !== 'object' || value === null || ArrayBuffer.isView(value)) return value;
  if (Array.isArray(value)) return value.map((item) => withCurrentTrees(item, schema, subsetSize));
  if ('structure' in value) return currentTree(value as OldTree, schema, subsetSize);
  const entries = Object.entries(value).map(([key, item]) => [
    key,
    withCurrentTrees(item, schema, key === 'student' ? schema.features.length : subsetSize),
  ]);
  if ('nodes' in value) entries.push(['ranges', new Float32Array(schema.features.length).fill(1)]);
  return Object.fromEntries(entries);
}

/** Undefined for a learner that has no Hoeffding trees. */
function subsetSizeOf({ name, options, schema }: StoredLearner): number | undefined {
  const width = schema.features.length;
  if (WITH_ALL_FEATURES.includes(name)) return width;
  if (!Object.hasOwn(FEWEST_IN_SUBSET, name)) return undefined;
  return Math.min(width, Math.max(FEWEST_IN_SUBSET[name], Math.round(Number(options.features) * width)));
}

export const migrateTrees: SnapshotMigration = (stored) => {
  const { name, schema, snapshot } = stored;
  if (name === 'reset-on-drift') {
    // The detector's state has become a snapshot of its own.
    const { state, base } = unpackWithBase<{ detector: unknown }>(snapshot);
    return packWithBase({ ...state, detector: nestSnapshot(pack(1, state.detector)) }, base);
  }
  const subsetSize = subsetSizeOf(stored);
  if (subsetSize === undefined) return snapshot;
  const state = name === 'hoeffding-tree' ? fromFloat64Tree(snapshot, schema) : unpack(1, snapshot);
  return pack(2, { ...(withCurrentTrees(state, schema, subsetSize) as object), room: roomOf(shapeFor(schema)) });
};
