/**
 * A tree is its splits in the order in which they were made, followed by `lanes` values for each leaf.
 * All rows start in leaf 0. Split s moves the rows of leaf `from` whose bin lies in a range to the new leaf s.
 * There is no split 0; its `column` holds the number of leaves.
 */
export class Split {
  column: usize;
  from: u8;
  low: u8;
  /** The range ends at low + span. */
  span: u8;
  /** The next split for a row that stays and for one that moves, or 0. */
  afterStay: u8;
  afterMove: u8;
}

export const SPLIT_BYTES: usize = 12;
/** Rows routed at a time, so that their leaves and bins stay in the cache. */
const ROUTED_ROWS: usize = 4096;

/** Scores per row: 1 for two classes, else one per class. */
export let outputs: usize = 1;
/** `outputs`, padded to whole vectors unless it is 1. */
export let lanes: usize = 1;
export let mostLeaves: usize = 2;

export function setShape(outputCount: usize, laneCount: usize, leaves: usize): void {
  outputs = outputCount;
  lanes = laneCount;
  mostLeaves = leaves;
}

export function splitAt(tree: usize, index: usize): Split {
  return changetype<Split>(tree + index * SPLIT_BYTES);
}

export function leafCount(tree: usize): usize {
  return splitAt(tree, 0).column;
}

export function leafValues(tree: usize): usize {
  return tree + mostLeaves * SPLIT_BYTES;
}

export function addVectors(target: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(target + at), v128.load(source + at)));
  }
}

/**
 * Finds every row's leaf by trying each split on 16 rows at once, which beats walking down the tree since nothing
 * branches or waits. `bins` holds one column every `stride` bytes, and `stride` is a multiple of 64.
 */
export function routeRows(tree: usize, bins: usize, stride: usize, rows: usize, leaves: usize): void {
  for (let first: usize = 0; first < rows; first += ROUTED_ROWS) {
    routeBlock(tree, bins + first, stride, min(ROUTED_ROWS, rows - first), leaves + first);
  }
}

function routeBlock(tree: usize, bins: usize, stride: usize, rows: usize, leaves: usize): void {
  memory.fill(leaves, 0, rows);
  for (let index: usize = 1, count = leafCount(tree); index < count; index++) {
    const split = splitAt(tree, index);
    // Shifted so that one signed comparison tests both ends of the range.
    const shift = i8x16.splat(i8(128 - split.low));
    const end = i8x16.splat(i8(split.span - 127));
    const from = i8x16.splat(split.from);
    const to = i8x16.splat(i8(index));
    for (let at = leaves, column = bins + split.column * stride; at < leaves + rows; at += 64, column += 64) {
      v128.store(at, inline.always(moved(v128.load(at), v128.load(column), shift, end, from, to)));
      v128.store(at, inline.always(moved(v128.load(at, 16), v128.load(column, 16), shift, end, from, to)), 16);
      v128.store(at, inline.always(moved(v128.load(at, 32), v128.load(column, 32), shift, end, from, to)), 32);
      v128.store(at, inline.always(moved(v128.load(at, 48), v128.load(column, 48), shift, end, from, to)), 48);
    }
  }
}

/** The leaves of 16 rows after one split. */
function moved(leaves: v128, bins: v128, shift: v128, end: v128, from: v128, to: v128): v128 {
  const inside = i8x16.gt_s(end, i8x16.add(bins, shift));
  return i8x16.max_u(leaves, v128.and(v128.and(i8x16.eq(leaves, from), inside), to));
}

export function addLeafValues(tree: usize, leaves: usize, rows: usize, scores: usize): void {
  const values = leafValues(tree);
  const bytes = lanes * 4;
  if (bytes === 4) {
    for (let row: usize = 0; row < rows; row++) {
      store<f32>(scores + row * 4, load<f32>(scores + row * 4) + load<f32>(values + usize(load<u8>(leaves + row)) * 4));
    }
    return;
  }
  for (let row: usize = 0; row < rows; row++) {
    addVectors(scores + row * bytes, values + usize(load<u8>(leaves + row)) * bytes, bytes);
  }
}

/** Walks one row down each tree: the same sums as `routeRows` and `addLeafValues` give, and cheaper for a few rows. */
export function addTreesToRow(trees: usize, count: usize, bins: usize, stride: usize, scores: usize): void {
  const bytes = lanes * 4;
  const treeBytes = mostLeaves * (SPLIT_BYTES + bytes);
  for (let tree = trees; tree < trees + count * treeBytes; tree += treeBytes) {
    let leaf: usize = 0;
    for (let index = usize(leafCount(tree) > 1); index > 0; ) {
      const split = splitAt(tree, index);
      const moves = usize(u32(load<u8>(bins + split.column * stride)) - u32(split.low) <= u32(split.span));
      leaf += moves * (index - leaf);
      index = load<u8>(changetype<usize>(split) + moves, offsetof<Split>('afterStay'));
    }
    const values = leafValues(tree) + leaf * bytes;
    if (bytes === 4) store<f32>(scores, load<f32>(scores) + load<f32>(values));
    else addVectors(scores, values, bytes);
  }
}
