import { pack, type Snapshot, unpack } from '../../../support/snapshot.js';
import type { TreeOptions } from '../options.js';
import { LINKS, NO_CELLS, trimmed, withRoom } from './model.js';
import type { CellLayout } from './observations.js';
import { HoeffdingTree } from './tree.js';

const VERSION = 2;

/** Version 2. `model.ts` gives the order within `links` and `numbers`, and `observations.ts` that within `cells`. */
interface StoredTree {
  links: Int32Array;
  numbers: Float64Array;
  cells: Float64Array;
  freeCells: number[];
}

/** Version 1 was a list of these. */
interface NodeOfVersion1 {
  leaf: { counts: number[]; cells: Float64Array | null; labelsSinceAttempt: number; bayesLead: number } | null;
  feature: number;
  threshold: number;
  firstChild: number;
  fallback: number;
}

function fromVersion1(nodes: NodeOfVersion1[], { classes, cellsPerClass }: CellLayout): StoredTree {
  const cells = new Float64Array(nodes.filter(({ leaf }) => leaf?.cells).length * classes * cellsPerClass);
  let used = 0;
  const links = nodes.flatMap(({ leaf, firstChild, feature, fallback }) => {
    if (!leaf?.cells) return [firstChild, feature, fallback, NO_CELLS];
    cells.set(leaf.cells, used);
    used += leaf.cells.length;
    return [firstChild, feature, fallback, used - leaf.cells.length];
  });
  const numbers = nodes.flatMap(({ leaf, threshold }) =>
    leaf
      ? [threshold, leaf.labelsSinceAttempt, leaf.bayesLead, ...leaf.counts]
      : [threshold, 0, 0, ...new Array(classes).fill(0)],
  );
  return { links: Int32Array.from(links), numbers: Float64Array.from(numbers), cells, freeCells: [] };
}

export function saveTree({ model, freeCells }: HoeffdingTree): Snapshot {
  const { links, numbers, cells } = trimmed(model);
  return pack(VERSION, { links, numbers, cells, freeCells } satisfies StoredTree);
}

export function loadTree(snapshot: Snapshot, layout: CellLayout, options: TreeOptions): HoeffdingTree {
  const stored = unpack<StoredTree>(VERSION, snapshot, { 1: (nodes) => fromVersion1(nodes, layout) });
  // Asking for more room moves each array to shared memory.
  const model = {
    layout,
    nodes: stored.links.length / LINKS,
    cellsUsed: stored.cells.length,
    links: withRoom(stored.links, stored.links.length + 1),
    numbers: withRoom(stored.numbers, stored.numbers.length + 1),
    cells: withRoom(stored.cells, stored.cells.length + 1),
  };
  return new HoeffdingTree(model, options, stored.freeCells);
}
