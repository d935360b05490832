// Solving with a Cholesky factor, for two vectors at once: a pair holds one input's value in each.
import { BLOCK, blockRow, Factor, firstOf } from './factor';

const SUMS = memory.data(64, 16);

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
