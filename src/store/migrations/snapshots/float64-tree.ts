// Up to release 0.2.0, `hoeffding-tree` had a tree of its own, in float64.
import { categoryCounts, type Schema } from '../../../core/schema.js';
import { sum } from '../../../core/support/arrays.js';
import { type Snapshot, unpack } from '../../../core/support/snapshot.js';
import { ABOVE_THRESHOLD, BY_CATEGORY } from '../../../kernels/trees/fields.js';

/** Version 1 is a list of these. `cells` has the statistics class by class, and within a class feature by feature. */
interface OldNode {
  leaf: { counts: number[]; cells: Float64Array | null; labelsSinceAttempt: number; bayesLead: number } | null;
  feature: number;
  threshold: number;
  firstChild: number;
  fallback: number;
}

/** Version 2 has the same in three arrays. */
interface OldArrays {
  links: Int32Array;
  numbers: Float64Array;
  cells: Float64Array;
}

function nodesOf({ links, numbers, cells }: OldArrays, classes: number): OldNode[] {
  return Array.from({ length: links.length / 4 }, (_, node) => {
    const [firstChild, feature, fallback, firstCell] = links.subarray(4 * node, 4 * node + 4);
    const first = node * (3 + classes);
    const [threshold, labelsSinceAttempt, bayesLead, ...counts] = numbers.subarray(first, first + 3 + classes);
    const leaf = { counts, cells: firstCell < 0 ? null : cells.subarray(firstCell), labelsSinceAttempt, bayesLead };
    return { leaf: firstChild === 0 ? leaf : null, feature, threshold, firstChild, fallback };
  });
}

/** The largest float32 that is at most `value`. It sends every stored value down the same branch. */
function roundDown(value: number): number {
  const rounded = Float32Array.of(value);
  if (rounded[0] > value) new Int32Array(rounded.buffer)[0] += value > 0 ? -1 : 1;
  return rounded[0];
}

/** One feature of one class. The cells of a numeric one are its count, mean, squares, scale, lowest and highest value. */
function addFeature(numbers: number[], cells: Float64Array, at: number, categories: number): void {
  if (categories === 0) {
    const range = cells[at] > 0 ? [cells[at + 4], cells[at + 5]] : [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
    numbers.push(cells[at], cells[at + 1], cells[at + 2], ...range);
    return;
  }
  for (let cell = at; cell < at + categories; cell++) numbers.push(cells[cell]);
  // Laplace's correction counted every category. The kernels count up to the highest that has any weight.
  numbers.push(cells[at + categories] || Number.MIN_VALUE);
}

/** The state of a kernel tree, of version 1, that predicts the same. */
export function fromFloat64Tree(snapshot: Snapshot, schema: Schema): unknown {
  const classes = schema.classes.length;
  const categories = categoryCounts(schema);
  const offsets = [0];
  for (const count of categories) offsets.push(offsets[offsets.length - 1] + (count > 0 ? 1 + count : 6));
  const cellsPerClass = offsets[categories.length];
  const numericFirst = [...categories.keys()].sort((a, b) => Math.sign(categories[a]) - Math.sign(categories[b]));
  const old = snapshot.version === 1 ? unpack<OldNode[]>(1, snapshot) : nodesOf(unpack(2, snapshot), classes);

  const childrenOf = ({ feature, firstChild }: OldNode): OldNode[] =>
    old.slice(firstChild, firstChild + (categories[feature] || 2));
  /** A split kept none. A branch for a further category starts from them. */
  const countsOf = (node: OldNode): number[] =>
    node.leaf?.counts ??
    childrenOf(node)
      .map(countsOf)
      .reduce((total, counts) => total.map((count, label) => count + counts[label]));

  const structure: number[] = [];
  const numbers: number[] = [];
  const queue = [old[0]];
  for (const node of queue) {
    const { leaf, feature, threshold, fallback } = node;
    if (!leaf) {
      structure.push(categories[feature] > 0 ? BY_CATEGORY : ABOVE_THRESHOLD, feature, fallback, 0);
      const counts = countsOf(node);
      numbers.push(roundDown(threshold), sum(counts), 0, 0, ...counts);
      for (const child of childrenOf(node)) queue.push(child);
      continue;
    }
    const { counts, cells, labelsSinceAttempt, bayesLead } = leaf;
    structure.push(-1, 0, 0, cells ? 1 : 0);
    numbers.push(0, sum(counts), sum(counts) - labelsSinceAttempt, bayesLead, ...counts);
    if (!cells) continue;
    for (const each of numericFirst) structure.push(each);
    counts.forEach((count, label) => {
      structure.push(count > 0 ? 1 : 0);
      if (count <= 0) return;
      for (const each of numericFirst)
        addFeature(numbers, cells, label * cellsPerClass + offsets[each], categories[each]);
    });
  }
  const nodes = { structure: Int32Array.from(structure), numbers: Float64Array.from(numbers) };
  return { nodes, subsets: { seed: 0, perLeaf: false, drawn: 0 } };
}
