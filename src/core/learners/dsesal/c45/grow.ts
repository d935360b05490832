import {
  branchOf,
  type C45Node,
  divide,
  leafOf,
  type NodeRows,
  type SplitTest,
  TOLERANCE,
  wholeSample,
} from './node.js';
import { SplitSearch } from './split-search.js';
import type { TrainingSet } from './training-set.js';

/** Bounds the call stack and the time to prune, which grows with the square of the depth. J48 has no such limit. */
export const MAX_DEPTH = 256;

/** Copies the rows from `start` to `end` to `end` on if their branch is 0, and to `middle` on if it is 1, without branching. */
function halve(lists: Uint32Array, start: number, end: number, middle: number, branches: Int32Array): void {
  for (let at = start | 0, left = end | 0, right = middle | 0; at < end; at++) {
    const row = lists[at];
    const branch = branches[row];
    lists[left + ((right - left) & -branch)] = row;
    left += 1 - branch;
    right += branch;
  }
}

/**
 * The unpruned tree. A node has its rows in the order of every numeric feature, so no node sorts.
 * These lists lie on a stack, where the children's take the place of their parent's.
 */
class Grower {
  private lists: Uint32Array;
  private readonly branches: Int32Array;
  private readonly search: SplitSearch;

  constructor(
    private readonly set: TrainingSet,
    private readonly minLeaf: number,
  ) {
    this.lists = new Uint32Array(2 * set.sorted.length);
    this.lists.set(set.sorted);
    this.branches = new Int32Array(set.size);
    this.search = new SplitSearch(set, minLeaf);
  }

  /** The sample's lists are the last on the stack, from `start`. A subtree that lowers no training error becomes a leaf. */
  grow(sample: NodeRows, start: number, depth: number): C45Node {
    const node = leafOf(this.set, sample);
    if (node.weight < 2 * this.minLeaf - TOLERANCE || node.errors < TOLERANCE || depth === MAX_DEPTH) return node;
    const test = this.search.bestTest(node, sample, this.lists, start);
    if (!test) return node;
    const parts = divide(this.set, sample, test);
    const starts = this.divideLists(sample, start, test, parts);
    const children: C45Node[] = [];
    let errors = 0;
    for (let part = parts.pop(); part; part = parts.pop()) {
      const child = this.grow(part, starts[parts.length], depth + 1);
      children.push(child);
      errors += child.errors;
    }
    if (errors >= node.errors - 0.001) return node;
    return { counts: node.counts, weight: node.weight, errors, test, children: children.reverse() };
  }

  /** Replaces the sample's lists by those of its parts, and returns where each part's begin. */
  private divideLists({ rows }: NodeRows, start: number, test: SplitTest, parts: NodeRows[]): number[] {
    const { branches } = this;
    const { columns, size, layout } = this.set;
    const listCount = layout.numeric.length;
    let isComplete = true;
    for (const row of rows) {
      branches[row] = branchOf(columns[test.feature * size + row], test.threshold, test.branches);
      if (branches[row] < 0) isComplete = false;
    }
    const end = start + listCount * rows.length;
    const cursors: number[] = [];
    const occupied: number[] = [];
    let top = end;
    for (let branch = 0; branch < parts.length; branch++) {
      cursors.push(top);
      if (parts[branch].rows.length > 0) occupied.push(branch);
      top += listCount * parts[branch].rows.length;
    }
    const starts = cursors.map((cursor) => cursor - end + start);
    const lists = this.listsUpTo(top);
    if (parts.length === 2 && isComplete) halve(lists, start, end, cursors[1], branches);
    else {
      for (let at = start; at < end; at++) {
        const row = lists[at];
        const branch = branches[row];
        if (branch >= 0) lists[cursors[branch]++] = row;
        else for (const each of occupied) lists[cursors[each]++] = row;
      }
    }
    lists.copyWithin(start, end, top);
    return starts;
  }

  private listsUpTo(length: number): Uint32Array {
    if (length > this.lists.length) {
      const longer = new Uint32Array(Math.ceil(1.5 * length));
      longer.set(this.lists);
      this.lists = longer;
    }
    return this.lists;
  }
}

export function grow(set: TrainingSet, minLeaf: number): C45Node {
  return new Grower(set, minLeaf).grow(wholeSample(set), 0, 0);
}
