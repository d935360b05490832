// The Cholesky factor L of a packed matrix, in blocks of 4 x 4, so that sums stay in registers.
//
// Inputs come in groups of four. A group is idle if its rows and columns are zero off the diagonal, as those of categories
// that were never seen are. L has blocks for the other groups only: block row after block row, and in a block column after
// column. Every sum is taken in the order of `dot`, so the bits are those of the textbook loop over rows.
import { packedRow } from './vectors';

@unmanaged
export class Factor {
  size: usize;
  /** The constant input. A later input is idle if its product with this one is 0, and no earlier one is. */
  constant: usize;
  blocks: usize;
  /** Float64: one over each diagonal entry of L, padded to whole groups. */
  reciprocals: usize;
  /** Int32: the first input of each group that has blocks, and how many such groups there are. */
  groups: usize;
  groupCount: usize;
  /** A row of float64 zeros, which stands for the rows past the last. */
  zeros: usize;
  /** Room for a block per group. */
  scratch: usize;
}

export const BLOCK: usize = 128;
const SUMS = memory.data(2 * 128, 16);

export function blockRow(factor: Factor, place: usize): usize {
  return factor.blocks + place * (place + 1) * 64;
}

export function firstOf(factor: Factor, place: usize): usize {
  return load<usize>(factor.groups + place * 4);
}

function rowOf(factor: Factor, matrix: usize, row: usize): usize {
  return row < factor.size ? packedRow(matrix, row) : factor.zeros;
}

/** Stores `value` at `out`, after adding it to the vectors at those of `first` and `second` that are not 0. */
function keep(value: v128, first: usize, second: usize, out: usize, at: usize): void {
  const sum = first ? f64x2.add(v128.load(first + at), value) : value;
  v128.store(out + at, second ? f64x2.add(v128.load(second + at), sum) : sum);
}

/** One of the four partial sums of a block of L L': one column of each of `count` blocks. It goes to `keep`. */
function partialProducts(left: usize, right: usize, count: usize, first: usize, second: usize, out: usize): void {
  let upper0 = f64x2.splat(0);
  let lower0 = upper0;
  let upper1 = upper0;
  let lower1 = upper0;
  let upper2 = upper0;
  let lower2 = upper0;
  let upper3 = upper0;
  let lower3 = upper0;
  let pivots = right;
  for (let at = left, end = left + count * BLOCK; at < end; at += BLOCK) {
    const upper = v128.load(at);
    const lower = v128.load(at, 16);
    let value = v128.load64_splat(pivots);
    upper0 = f64x2.add(upper0, f64x2.mul(upper, value));
    lower0 = f64x2.add(lower0, f64x2.mul(lower, value));
    value = v128.load64_splat(pivots, 8);
    upper1 = f64x2.add(upper1, f64x2.mul(upper, value));
    lower1 = f64x2.add(lower1, f64x2.mul(lower, value));
    value = v128.load64_splat(pivots, 16);
    upper2 = f64x2.add(upper2, f64x2.mul(upper, value));
    lower2 = f64x2.add(lower2, f64x2.mul(lower, value));
    value = v128.load64_splat(pivots, 24);
    upper3 = f64x2.add(upper3, f64x2.mul(upper, value));
    lower3 = f64x2.add(lower3, f64x2.mul(lower, value));
    pivots += BLOCK;
  }
  inline.always(keep(upper0, first, second, out, 0));
  inline.always(keep(lower0, first, second, out, 16));
  inline.always(keep(upper1, first, second, out, 32));
  inline.always(keep(lower1, first, second, out, 48));
  inline.always(keep(upper2, first, second, out, 64));
  inline.always(keep(lower2, first, second, out, 80));
  inline.always(keep(upper3, first, second, out, 96));
  inline.always(keep(lower3, first, second, out, 112));
}

/** Writes the products of two block rows, over their first `count` blocks, as one block. */
function blockProducts(left: usize, right: usize, count: usize, out: usize): void {
  inline.always(partialProducts(left, right, count, 0, 0, SUMS));
  inline.always(partialProducts(left + 32, right + 32, count, 0, 0, SUMS + BLOCK));
  inline.always(partialProducts(left + 64, right + 64, count, SUMS, 0, SUMS));
  inline.always(partialProducts(left + 96, right + 96, count, SUMS + BLOCK, SUMS, out));
}

/** Fills the blocks below the diagonal with the matrix's cells. Reading those in order lets the processor fetch ahead. */
function copyBlocks(factor: Factor, matrix: usize): void {
  const groups = factor.groups;
  for (let half: usize = 2; half < 2 * factor.groupCount; half++) {
    const row = firstOf(factor, half >> 1) + (half & 1) * 2;
    const upper = rowOf(factor, matrix, row);
    const lower = rowOf(factor, matrix, row + 1);
    let to = blockRow(factor, half >> 1) + (half & 1) * 16;
    for (let group = groups, end = groups + (half >> 1) * 4; group < end; group += 4) {
      const at = load<usize>(group) * 8;
      const upperLeft = v128.load(upper + at);
      const lowerLeft = v128.load(lower + at);
      const upperRight = v128.load(upper + at, 16);
      const lowerRight = v128.load(lower + at, 16);
      v128.store(to, v128.shuffle<f64>(upperLeft, lowerLeft, 0, 2));
      v128.store(to, v128.shuffle<f64>(upperLeft, lowerLeft, 1, 3), 32);
      v128.store(to, v128.shuffle<f64>(upperRight, lowerRight, 0, 2), 64);
      v128.store(to, v128.shuffle<f64>(upperRight, lowerRight, 1, 3), 96);
      to += BLOCK;
    }
  }
}

/**
 * Turns one of the four columns of a block column from the matrix's cells into L's, below the diagonal block
 * `place`. `sums` has the products of that block and of those below it. Going down a whole column keeps the steps independent of each other.
 */
function finishColumn(factor: Factor, place: usize, sums: usize, column: usize): void {
  const diagonal = blockRow(factor, place) + place * BLOCK;
  const reciprocal = v128.load64_splat(factor.reciprocals + (firstOf(factor, place) + column) * 8);
  const pivot0 = v128.load64_splat(diagonal + column * 8);
  const pivot1 = v128.load64_splat(diagonal + column * 8, 32);
  const pivot2 = v128.load64_splat(diagonal + column * 8, 64);
  let block = diagonal;
  let own = sums + column * 32;
  for (let step = (place + 1) * BLOCK, end = factor.groupCount * BLOCK; step < end; step += BLOCK) {
    block += step;
    own += BLOCK;
    let upper = v128.load(own);
    let lower = v128.load(own, 16);
    if (column > 0) {
      upper = f64x2.add(upper, f64x2.mul(v128.load(block), pivot0));
      lower = f64x2.add(lower, f64x2.mul(v128.load(block, 16), pivot0));
    }
    if (column > 1) {
      upper = f64x2.add(upper, f64x2.mul(v128.load(block, 32), pivot1));
      lower = f64x2.add(lower, f64x2.mul(v128.load(block, 48), pivot1));
    }
    if (column > 2) {
      upper = f64x2.add(upper, f64x2.mul(v128.load(block, 64), pivot2));
      lower = f64x2.add(lower, f64x2.mul(v128.load(block, 80), pivot2));
    }
    const cells = block + column * 32;
    v128.store(cells, f64x2.mul(f64x2.sub(v128.load(cells), upper), reciprocal));
    v128.store(cells, f64x2.mul(f64x2.sub(v128.load(cells, 16), lower), reciprocal), 16);
  }
}

/** Fails when the pivot has used up half of the damping, as the matrix is then nearly indefinite. */
function setPivot(factor: Factor, input: usize, diagonal: f64, products: f64, damping: f64): bool {
  const pivot = diagonal * (1 + damping) - products;
  store<f64>(factor.reciprocals + input * 8, 1 / sqrt(pivot));
  return pivot > (diagonal * damping) / 2;
}

/** The part of a diagonal block that lies below the diagonal, and its reciprocals. The rest is zeros. */
function finishDiagonal(factor: Factor, matrix: usize, first: usize, damping: f64, block: usize): bool {
  const size = min(4, factor.size - first);
  for (let at: usize = 0; at < BLOCK; at += 16) v128.store(block + at, f64x2.splat(0));
  for (let column: usize = 0; column < size; column++) {
    for (let row = column; row < size; row++) {
      const cell = column * 32 + row * 8;
      let sum = load<f64>(factor.scratch + cell);
      for (let at = block; at < block + column * 32; at += 32) {
        sum += load<f64>(at + row * 8) * load<f64>(at + column * 8);
      }
      const entry = load<f64>(packedRow(matrix, first + row) + (first + column) * 8);
      if (row > column) store<f64>(block + cell, (entry - sum) * load<f64>(factor.reciprocals + (first + column) * 8));
      else if (!setPivot(factor, first + row, entry, sum, damping)) return false;
    }
  }
  return true;
}

/** Lists the groups that need blocks, and sets the reciprocals of the idle ones. */
function findGroups(factor: Factor, matrix: usize, damping: f64): bool {
  factor.groupCount = 0;
  for (let first: usize = 0; first < factor.size; first += 4) {
    const end = min(factor.size, first + 4);
    let idle = first > factor.constant;
    for (let row = first; idle && row < end; row++)
      idle = load<f64>(packedRow(matrix, row) + factor.constant * 8) === 0;
    if (!idle) store<usize>(factor.groups + factor.groupCount++ * 4, first);
    for (let row = first; idle && row < end; row++) {
      if (!setPivot(factor, row, load<f64>(packedRow(matrix, row) + row * 8), 0, damping)) return false;
    }
  }
  return true;
}

/** Factors `matrix`, with its diagonal raised by the fraction `damping`, as L L'. Tells whether that worked. */
export function cholesky(factor: Factor, matrix: usize, damping: f64): bool {
  if (!findGroups(factor, matrix, damping)) return false;
  copyBlocks(factor, matrix);
  const count = factor.groupCount;
  const sums = factor.scratch;
  for (let column: usize = 0; column < count; column++) {
    const pivots = blockRow(factor, column);
    for (let place = column, own = pivots; place < count; own += ++place * BLOCK) {
      inline.always(blockProducts(own, pivots, column, sums + (place - column) * BLOCK));
    }
    if (!finishDiagonal(factor, matrix, firstOf(factor, column), damping, pivots + column * BLOCK)) return false;
    if (column + 1 === count) break;
    inline.always(finishColumn(factor, column, sums, 0));
    inline.always(finishColumn(factor, column, sums, 1));
    inline.always(finishColumn(factor, column, sums, 2));
    inline.always(finishColumn(factor, column, sums, 3));
  }
  return true;
}

/** Gives the idle groups blocks of zeros. Blocks only move towards the end, so the last moves first. */
function includeAllGroups(factor: Factor): void {
  const all = (factor.size + 3) >> 2;
  if (factor.groupCount === all) return;
  for (let row = all, rowsLeft = factor.groupCount; row > 0; row--) {
    const hasRow = rowsLeft > 0 && firstOf(factor, rowsLeft - 1) === (row - 1) * 4;
    for (let column = row, left = hasRow ? rowsLeft : 0; column > 0; column--) {
      const target = blockRow(factor, row - 1) + (column - 1) * BLOCK;
      if (left > 0 && firstOf(factor, left - 1) === (column - 1) * 4) {
        memory.copy(target, blockRow(factor, rowsLeft - 1) + --left * BLOCK, BLOCK);
      } else for (let at: usize = 0; at < BLOCK; at += 16) v128.store(target + at, f64x2.splat(0));
    }
    if (hasRow) rowsLeft--;
  }
  for (let place: usize = 0; place < all; place++) store<usize>(factor.groups + place * 4, place * 4);
  factor.groupCount = all;
}

/** Makes the factor that of L L' + weight x x', by one rotation per row. */
export function rankOneUpdate(factor: Factor, vector: usize, weight: f64): void {
  includeAllGroups(factor);
  const root = sqrt(weight);
  const rotations = factor.scratch;
  for (let row: usize = 0; row < factor.size; row++) {
    const own = blockRow(factor, row >> 2) + (row & 3) * 8;
    let rest = root * load<f64>(vector + row * 8);
    for (let column: usize = 0; column < row; column++) {
      const cosine = load<f64>(rotations + column * 16);
      const sine = load<f64>(rotations + column * 16, 8);
      const entry = load<f64>(own + column * 32);
      store<f64>(own + column * 32, cosine * entry + sine * rest);
      rest = cosine * rest - sine * entry;
    }
    const diagonal = 1 / load<f64>(factor.reciprocals + row * 8);
    const reciprocal = 1 / sqrt(diagonal * diagonal + rest * rest);
    store<f64>(factor.reciprocals + row * 8, reciprocal);
    store<f64>(rotations + row * 16, diagonal * reciprocal);
    store<f64>(rotations + row * 16, rest * reciprocal, 8);
  }
}
