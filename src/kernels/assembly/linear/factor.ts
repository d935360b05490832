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
  /** Room for two vectors, padded to whole groups. */
  scratch: usize;
}

const BLOCK: usize = 128;
const SUMS = memory.data(3 * 128, 16);

function blockRow(factor: Factor, place: usize): usize {
  return factor.blocks + place * (place + 1) * 64;
}

function firstOf(factor: Factor, place: usize): usize {
  return load<usize>(factor.groups + place * 4);
}

function rowOf(factor: Factor, matrix: usize, row: usize): usize {
  return row < factor.size ? packedRow(matrix, row) : factor.zeros;
}

function keep(at: usize, value: v128, add: bool): void {
  v128.store(at, add ? f64x2.add(v128.load(at), value) : value);
}

/** One of the four partial sums of a block of L L': one column of each of `count` blocks. Stores it, or adds it. */
function partialProducts(left: usize, right: usize, count: usize, out: usize, add: bool): void {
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
  inline.always(keep(out, upper0, add));
  inline.always(keep(out + 16, lower0, add));
  inline.always(keep(out + 32, upper1, add));
  inline.always(keep(out + 48, lower1, add));
  inline.always(keep(out + 64, upper2, add));
  inline.always(keep(out + 80, lower2, add));
  inline.always(keep(out + 96, upper3, add));
  inline.always(keep(out + 112, lower3, add));
}

/** Leaves the products of two block rows, over their first `count` blocks, as the sum of the two blocks at `SUMS`. */
function blockProducts(left: usize, right: usize, count: usize): void {
  inline.always(partialProducts(left, right, count, SUMS, false));
  inline.always(partialProducts(left + 32, right + 32, count, SUMS + BLOCK, false));
  inline.always(partialProducts(left + 64, right + 64, count, SUMS, true));
  inline.always(partialProducts(left + 96, right + 96, count, SUMS + BLOCK, true));
}

function productsAt(at: usize): v128 {
  return f64x2.add(v128.load(at), v128.load(at, 128));
}

/** Two rows of a block below the diagonal, from the matrix's cells in those rows and the diagonal block above. */
function finishRows(first: usize, second: usize, sums: usize, diagonal: usize, reciprocals: usize, out: usize): void {
  let a = v128.load(first);
  let b = v128.load(second);
  let sum = productsAt(sums);
  const column0 = f64x2.mul(f64x2.sub(v128.shuffle<f64>(a, b, 0, 2), sum), v128.load64_splat(reciprocals));
  sum = f64x2.add(productsAt(sums + 32), f64x2.mul(column0, v128.load64_splat(diagonal, 8)));
  const column1 = f64x2.mul(f64x2.sub(v128.shuffle<f64>(a, b, 1, 3), sum), v128.load64_splat(reciprocals, 8));
  a = v128.load(first, 16);
  b = v128.load(second, 16);
  sum = f64x2.add(productsAt(sums + 64), f64x2.mul(column0, v128.load64_splat(diagonal, 16)));
  sum = f64x2.add(sum, f64x2.mul(column1, v128.load64_splat(diagonal, 48)));
  const column2 = f64x2.mul(f64x2.sub(v128.shuffle<f64>(a, b, 0, 2), sum), v128.load64_splat(reciprocals, 16));
  sum = f64x2.add(productsAt(sums + 96), f64x2.mul(column0, v128.load64_splat(diagonal, 24)));
  sum = f64x2.add(sum, f64x2.mul(column1, v128.load64_splat(diagonal, 56)));
  sum = f64x2.add(sum, f64x2.mul(column2, v128.load64_splat(diagonal, 88)));
  v128.store(out, column0);
  v128.store(out, column1, 32);
  v128.store(out, column2, 64);
  v128.store(out, f64x2.mul(f64x2.sub(v128.shuffle<f64>(a, b, 1, 3), sum), v128.load64_splat(reciprocals, 24)), 96);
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
      let sum = load<f64>(SUMS + cell) + load<f64>(SUMS + cell, 128);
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
  const count = factor.groupCount;
  for (let column: usize = 0; column < count; column++) {
    const first = firstOf(factor, column);
    const pivots = blockRow(factor, column);
    const diagonal = pivots + column * BLOCK;
    const reciprocals = factor.reciprocals + first * 8;
    for (let place = column; place < count; place++) {
      const own = blockRow(factor, place);
      inline.always(blockProducts(own, pivots, column));
      if (place === column) {
        if (!finishDiagonal(factor, matrix, first, damping, diagonal)) return false;
        continue;
      }
      for (let half: usize = 0; half < 32; half += 16) {
        const row = firstOf(factor, place) + (half >> 3);
        const upper = rowOf(factor, matrix, row) + first * 8;
        const lower = rowOf(factor, matrix, row + 1) + first * 8;
        inline.always(finishRows(upper, lower, SUMS + half, diagonal, reciprocals, own + column * BLOCK + half));
      }
    }
  }
  return true;
}

/** The products of two rows of L, over `count` blocks, with a pair of vectors. */
function rowProducts(cells: usize, pairs: usize, count: usize, out: usize): void {
  let upper0 = f64x2.splat(0);
  let lower0 = upper0;
  let upper1 = upper0;
  let lower1 = upper0;
  let upper2 = upper0;
  let lower2 = upper0;
  let upper3 = upper0;
  let lower3 = upper0;
  let pair = pairs;
  for (let at = cells, end = cells + count * BLOCK; at < end; at += BLOCK) {
    let value = v128.load(pair);
    upper0 = f64x2.add(upper0, f64x2.mul(value, v128.load64_splat(at)));
    lower0 = f64x2.add(lower0, f64x2.mul(value, v128.load64_splat(at, 8)));
    value = v128.load(pair, 16);
    upper1 = f64x2.add(upper1, f64x2.mul(value, v128.load64_splat(at, 32)));
    lower1 = f64x2.add(lower1, f64x2.mul(value, v128.load64_splat(at, 40)));
    value = v128.load(pair, 32);
    upper2 = f64x2.add(upper2, f64x2.mul(value, v128.load64_splat(at, 64)));
    lower2 = f64x2.add(lower2, f64x2.mul(value, v128.load64_splat(at, 72)));
    value = v128.load(pair, 48);
    upper3 = f64x2.add(upper3, f64x2.mul(value, v128.load64_splat(at, 96)));
    lower3 = f64x2.add(lower3, f64x2.mul(value, v128.load64_splat(at, 104)));
    pair += 64;
  }
  v128.store(out, f64x2.add(f64x2.add(upper0, upper2), f64x2.add(upper1, upper3)));
  v128.store(out, f64x2.add(f64x2.add(lower0, lower2), f64x2.add(lower1, lower3)), 16);
}

/** `value` times the entry of L at `cell`. */
function times(value: v128, cell: usize): v128 {
  return f64x2.mul(value, v128.load64_splat(cell));
}

function substituteForwards(factor: Factor, pairs: usize): void {
  for (let place: usize = 0; place < factor.groupCount; place++) {
    const own = blockRow(factor, place);
    const block = own + place * BLOCK;
    const reciprocals = factor.reciprocals + firstOf(factor, place) * 8;
    const at = pairs + place * 64;
    inline.always(rowProducts(own, pairs, place, SUMS));
    inline.always(rowProducts(own + 16, pairs, place, SUMS + 32));
    const x0 = times(f64x2.sub(v128.load(at), v128.load(SUMS)), reciprocals);
    let sum = f64x2.add(v128.load(SUMS, 16), times(x0, block + 8));
    const x1 = times(f64x2.sub(v128.load(at, 16), sum), reciprocals + 8);
    sum = f64x2.add(f64x2.add(v128.load(SUMS, 32), times(x0, block + 16)), times(x1, block + 48));
    const x2 = times(f64x2.sub(v128.load(at, 32), sum), reciprocals + 16);
    sum = f64x2.add(f64x2.add(v128.load(SUMS, 48), times(x0, block + 24)), times(x1, block + 56));
    sum = f64x2.add(sum, times(x2, block + 88));
    v128.store(at, x0);
    v128.store(at, x1, 16);
    v128.store(at, x2, 32);
    v128.store(at, times(f64x2.sub(v128.load(at, 48), sum), reciprocals + 24), 48);
  }
}

/** Takes one column of a block, times the four unknowns of its rows, from the pair at `at`. The last row goes first. */
function eliminate(at: usize, column: usize, x0: v128, x1: v128, x2: v128, x3: v128): void {
  let rest = f64x2.sub(v128.load(at), f64x2.mul(x3, v128.load64_splat(column, 24)));
  rest = f64x2.sub(rest, f64x2.mul(x2, v128.load64_splat(column, 16)));
  rest = f64x2.sub(rest, f64x2.mul(x1, v128.load64_splat(column, 8)));
  v128.store(at, f64x2.sub(rest, f64x2.mul(x0, v128.load64_splat(column))));
}

function substituteBackwards(factor: Factor, pairs: usize): void {
  for (let next = factor.groupCount; next > 0; next--) {
    const place = next - 1;
    const block = blockRow(factor, place) + place * BLOCK;
    const reciprocals = factor.reciprocals + firstOf(factor, place) * 8;
    const own = pairs + place * 64;
    const x3 = times(v128.load(own, 48), reciprocals + 24);
    const x2 = times(f64x2.sub(v128.load(own, 32), times(x3, block + 88)), reciprocals + 16);
    let rest = f64x2.sub(f64x2.sub(v128.load(own, 16), times(x3, block + 56)), times(x2, block + 48));
    const x1 = times(rest, reciprocals + 8);
    rest = f64x2.sub(f64x2.sub(v128.load(own), times(x3, block + 24)), times(x2, block + 16));
    const x0 = times(f64x2.sub(rest, times(x1, block + 8)), reciprocals);
    v128.store(own, x0);
    v128.store(own, x1, 16);
    v128.store(own, x2, 32);
    v128.store(own, x3, 48);
    for (let at = own, column = block; at > pairs; ) {
      at -= 32;
      column -= 64;
      inline.always(eliminate(at + 16, column + 32, x0, x1, x2, x3));
      inline.always(eliminate(at, column, x0, x1, x2, x3));
    }
  }
}

/** Solves L L' x = b in place for two vectors, which may be the same, one in each lane. */
export function solvePair(factor: Factor, first: usize, second: usize): void {
  const pairs = factor.scratch;
  const size = factor.size;
  for (let place: usize = 0; place < factor.groupCount * 4; place++) {
    const input = firstOf(factor, place >> 2) + (place & 3);
    const pair = v128.load64_lane(second + input * 8, v128.load64_zero(first + input * 8), 1);
    v128.store(pairs + place * 16, input < size ? pair : f64x2.splat(0));
  }
  substituteForwards(factor, pairs);
  substituteBackwards(factor, pairs);
  for (let input: usize = 0, place: usize = 0; input < size; input++) {
    let pair: v128;
    if (place >> 2 < factor.groupCount && firstOf(factor, place >> 2) <= input) pair = v128.load(pairs + place++ * 16);
    else {
      pair = v128.load64_lane(second + input * 8, v128.load64_zero(first + input * 8), 1);
      pair = times(times(pair, factor.reciprocals + input * 8), factor.reciprocals + input * 8);
    }
    v128.store64_lane(first + input * 8, pair, 0);
    v128.store64_lane(second + input * 8, pair, 1);
  }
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
