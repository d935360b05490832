// Softmax regression on hashed tokens, learned row by row with AdaGrad.
//
// The table has blocks of four float32: the weights of two classes, then their sums of squared gradients. A token's
// hash names the block of its first two classes. Its other classes lie in consecutive blocks elsewhere, because
// neighbouring sparse cells have consecutive hashes.

/** Pairs are made among this many of a row's column tokens. */
const PAIRED: usize = 12;
/** With more numeric columns, as in a sparse file, the first ones say too little for any to be paired. */
const MOST_PAIRED_COLUMNS: usize = 64;
/** A standardised number falls in one of these bins to either side of 0, each half a deviation wide. */
const BINS: f32 = 10;
/** A row whose class has a probability this near to 1 is not learned: its step would be under 3e-5. */
const LEAST_ERROR: f32 = 1e-4;
/** Tokens are made for a group of rows at once, until they are this many. */
const GROUP_TOKENS: usize = 256;
/** Where each row of a group has its made tokens: 0, and then every row's end, in bytes. */
const MADE_ENDS = memory.data(4 * 257);
/** Takes what `makeGroup` has loaded, so that the compiler keeps the loads. */
const TOUCHED = memory.data(4);

@unmanaged
class Model {
  table: usize;
  /** The number of blocks, less 1. */
  mask: usize;
  classes: usize;
  /** Float32: the step size, the sum of squared gradients at the start, a pair's value, and a weight for each class's labels. */
  learning: usize;
  /** Features in a row, and the tokens at the start of each row that stand for nominal columns. */
  width: usize;
  categoryTokens: usize;
  /** The numeric columns that are binned: for each an int32 column, and a float32 mean and scale. */
  binned: usize;
  binnedCount: usize;
  /** Room for the tokens that are made of one group of rows, and for a float32 per class and one more. */
  madeHashes: usize;
  madeValues: usize;
  errors: usize;
  /** The rows. `ends` begins with the end of the row before the first, which is where `hashes` and `values` begin. */
  features: usize;
  ends: usize;
  hashes: usize;
  values: usize;
}

/** Murmur3's finaliser. */
function finalise(hash: u32): u32 {
  let mixed = (hash ^ (hash >> 16)) * 0x85ebca6b;
  mixed = (mixed ^ (mixed >> 13)) * 0xc2b2ae35;
  return mixed ^ (mixed >> 16);
}

function combine(first: u32, second: u32): u32 {
  return inline.always(finalise((first * 0x9e3779b1) ^ second));
}

/** Where a row's tokens begin, in bytes. */
function startOf(model: Model, row: usize): usize {
  return (load<u32>(model.ends + row * 4) - load<u32>(model.ends)) * 4;
}

/**
 * Makes a row's constant, bins and pairs from byte `first` of the lists on, and tells their size. A missing number has a
 * bin of its own. Bins that are not paired are like words: they count less the more there are, and the usual ones, next to
 * the mean, are left out.
 */
function makeTokens(model: Model, row: usize, first: usize): usize {
  const hashes = model.madeHashes + first;
  const values = model.madeValues + first;
  let size: usize = 0;
  for (let at = startOf(model, row), end = at + model.categoryTokens * 4; at < end; at += 4) {
    store<u32>(hashes + size, load<u32>(model.hashes + at));
    store<f32>(values + size, 1);
    if (load<f32>(model.values + at) !== 0) size += 4;
  }
  const firstUnpaired = model.binnedCount > MOST_PAIRED_COLUMNS ? size : max(size, PAIRED * 4);
  const features = model.features + row * model.width * 4;
  for (let at = model.binned, end = at + model.binnedCount * 12; at < end; at += 12) {
    const column = load<u32>(at);
    const gap = load<f32>(features + column * 4) - load<f32>(at, 4);
    let bin = gap === 0 ? f32(0) : max(-BINS, min(BINS, floor<f32>(gap * 2 * load<f32>(at, 8))));
    if (!(bin <= BINS)) bin = BINS + 1;
    store<u32>(hashes + size, inline.always(combine(column + 1, reinterpret<u32>(bin + 2 * BINS))));
    store<f32>(values + size, 1);
    size += usize(size < firstUnpaired || bin < -1 || bin > 0) * 4;
  }
  if (size > firstUnpaired) {
    const value = min<f32>(1, 2 / sqrt<f32>(sqrt<f32>(f32((size - firstUnpaired) >> 2))));
    for (let at = firstUnpaired; at < size; at += 4) store<f32>(values + at, value);
  }
  for (let second: usize = 4, end = min(min(size, firstUnpaired), PAIRED * 4); second < end; second += 4) {
    for (let other: usize = 0; other < second; other += 4, size += 4) {
      store<u32>(hashes + size, inline.always(combine(load<u32>(hashes + other), load<u32>(hashes + second))));
      store<f32>(values + size, load<f32>(model.learning, 8));
    }
  }
  store<u32>(hashes + size, 0);
  store<f32>(values + size, 1);
  return size + 4;
}

function blockOf(table: usize, mask: usize, hash: usize, block: usize): usize {
  return table + (((load<usize>(hash) * select<usize>(0x9e3779b1, 1, block) + block) & mask) << 4);
}

/** Entry `at` of a uint32 list of rows, which counts from `firstRow`. Without a list, the rows are 0, 1, 2 and so on. */
function rowAt(rows: usize, firstRow: usize, at: usize): usize {
  return rows ? load<usize>(rows + at * 4) - firstRow : at;
}

/**
 * Makes the tokens of the entries from `from` on, and returns the entry at which the group ends. It then loads all their
 * weights in one tight loop. That lets the cache misses overlap, which one row's few tokens would each wait for.
 */
function makeGroup(model: Model, rows: usize, firstRow: usize, from: usize, count: usize): usize {
  let size: usize = 0;
  let at = from;
  for (; at < count && size < GROUP_TOKENS * 4; at++) {
    size += makeTokens(model, rowAt(rows, firstRow, at), size);
    store<usize>(MADE_ENDS + (at - from) * 4, size, 4);
  }
  const table = model.table;
  const mask = model.mask;
  let touched: u32 = 0;
  for (let hash = model.madeHashes, end = hash + size; hash < end; hash += 4)
    touched |= load<u32>(inline.always(blockOf(table, mask, hash, 0)));
  store<u32>(TOUCHED, touched);
  return at;
}

/** The sum of value x block over some tokens. Two sums in turn keep more loads under way. */
function sumBlocks(model: Model, hashes: usize, values: usize, size: usize, block: usize): v128 {
  const table = model.table;
  const mask = model.mask;
  let even = f32x4.splat(0);
  let odd = even;
  let at: usize = 0;
  for (; at + 4 < size; at += 8) {
    const first = v128.load64_zero(inline.always(blockOf(table, mask, hashes + at, block)));
    const second = v128.load64_zero(inline.always(blockOf(table, mask, hashes + at + 4, block)));
    even = f32x4.add(even, f32x4.mul(first, v128.load32_splat(values + at)));
    odd = f32x4.add(odd, f32x4.mul(second, v128.load32_splat(values + at, 4)));
  }
  if (at < size) {
    const last = v128.load64_zero(inline.always(blockOf(table, mask, hashes + at, block)));
    even = f32x4.add(even, f32x4.mul(last, v128.load32_splat(values + at)));
  }
  return f32x4.add(even, odd);
}

/** Writes a float32 per class, and one more if they are odd. `member` is the row's place in its group. */
function scoreRow(model: Model, row: usize, member: usize, scores: usize): void {
  const made = load<usize>(MADE_ENDS + member * 4);
  const madeSize = load<usize>(MADE_ENDS + member * 4, 4) - made;
  const start = startOf(model, row) + model.categoryTokens * 4;
  const size = startOf(model, row + 1) - start;
  for (let block: usize = 0; block * 2 < model.classes; block++) {
    const ofMade = sumBlocks(model, model.madeHashes + made, model.madeValues + made, madeSize, block);
    const ofWords = sumBlocks(model, model.hashes + start, model.values + start, size, block);
    v128.store64_lane(scores + block * 8, f32x4.add(ofMade, ofWords), 0);
  }
}

function softmax(scores: usize, classes: usize): void {
  const end = scores + classes * 4;
  let largest = load<f32>(scores);
  for (let at = scores + 4; at < end; at += 4) largest = max(largest, load<f32>(at));
  let total: f32 = 0;
  for (let at = scores; at < end; at += 4) {
    const gap = load<f32>(at) - largest;
    const power = gap < 0 ? Mathf.exp(max<f32>(gap, -30)) : f32(1);
    store<f32>(at, power);
    total += power;
  }
  for (let at = scores; at < end; at += 4) store<f32>(at, load<f32>(at) / total);
}

/** One AdaGrad step for two classes of some tokens. `errors` has the two errors twice. */
function stepBlocks(model: Model, hashes: usize, values: usize, size: usize, block: usize, errors: v128): void {
  const table = model.table;
  const mask = model.mask;
  const firstSquares = v128.load32_splat(model.learning, 4);
  const rate = v128.load32_splat(model.learning);
  for (let at: usize = 0; at < size; at += 4) {
    const address = inline.always(blockOf(table, mask, hashes + at, block));
    const gradient = f32x4.mul(errors, v128.load32_splat(values + at));
    const squares = f32x4.add(v128.load64_splat(address, 8), f32x4.mul(gradient, gradient));
    const step = f32x4.div(f32x4.mul(rate, gradient), f32x4.sqrt(f32x4.add(firstSquares, squares)));
    v128.store(address, v128.shuffle<f64>(f32x4.sub(v128.load(address), step), squares, 0, 2));
  }
}

function learnRow(model: Model, row: usize, member: usize, label: usize): void {
  const errors = model.errors;
  scoreRow(model, row, member, errors);
  softmax(errors, model.classes);
  store<f32>(errors + model.classes * 4, 0);
  const own = errors + label * 4;
  store<f32>(own, load<f32>(own) - 1);
  if (load<f32>(own) > -LEAST_ERROR) return;
  const weight = v128.load32_splat(model.learning + label * 4, 12);
  const made = load<usize>(MADE_ENDS + member * 4);
  const madeSize = load<usize>(MADE_ENDS + member * 4, 4) - made;
  const start = startOf(model, row) + model.categoryTokens * 4;
  const size = startOf(model, row + 1) - start;
  for (let block: usize = 0; block * 2 < model.classes; block++) {
    const pair = f32x4.mul(v128.load64_splat(errors + block * 8), weight);
    stepBlocks(model, model.madeHashes + made, model.madeValues + made, madeSize, block, pair);
    stepBlocks(model, model.hashes + start, model.values + start, size, block, pair);
  }
}

/** Writes rows x classes scores, or their softmax. It may write one float32 past their end. */
export function score(model: Model, rows: usize, asProbabilities: bool, scores: usize): void {
  for (let row: usize = 0, at = scores; row < rows; ) {
    const end = makeGroup(model, 0, 0, row, rows);
    for (let member: usize = 0; row < end; row++, member++, at += model.classes * 4) {
      scoreRow(model, row, member, at);
      if (asProbabilities) softmax(at, model.classes);
    }
  }
}

/** Learns `count` rows in turn. `rows` has their uint32 numbers, which count from `firstRow`, and `labels` is uint16. */
export function learn(model: Model, rows: usize, firstRow: usize, labels: usize, count: usize): void {
  for (let at: usize = 0; at < count; ) {
    const end = makeGroup(model, rows, firstRow, at, count);
    for (let member: usize = 0; at < end; at++, member++)
      learnRow(model, rowAt(rows, firstRow, at), member, load<u16>(labels + at * 2));
  }
}
