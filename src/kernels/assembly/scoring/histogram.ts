// A row's key is twice its bin, plus 1 if the row is of the positive class. Bins rise with the margin: the positive
// class's score minus the other's, or 2p - 1 where the scores are probabilities or there are more than two classes.
// A bin's width is 2^-19 of its distance from the nearest of -1, 0 and 1, since that is where the margins of linear
// models and of probabilities crowd. Dropping a bin's last 11 bits widens it to 1/256 of that distance.

const DROPPED_BITS = 11;
const DROPPED_MASK = ((1 << DROPPED_BITS) - 1) << 1;
const OCTAVE = 1 << 19;
/** Distances are scaled by 2^32, so that the smallest float32 has a full mantissa. */
const SCALE: f64 = 4294967296;
const HALF_UNIT = (127 + 31) * OCTAVE + (1 << DROPPED_BITS);
const SIDE = 2 * HALF_UNIT + (127 + 62) * OCTAVE;

/** A float's exponent and top mantissa bits rise with it, which makes them a cheap logarithm. */
function logBin(distance: f64): i32 {
  return reinterpret<i32>(f32(distance * SCALE)) >> 4;
}

/** `fromOne` is the margin's distance from -1 or 1, which the caller can work out without rounding it away. */
function marginBin(margin: f64, fromOne: f64): i32 {
  const size = abs(margin);
  const nearOne = logBin(abs(fromOne));
  const outer = select<i32>(min(SIDE - 1, 2 * HALF_UNIT + nearOne), 2 * HALF_UNIT - 1 - nearOne, fromOne < 0);
  const bin = select<i32>(outer, logBin(size), size >= 0.5);
  return SIDE + (bin ^ -i32(margin < 0));
}

/** The key of a row of two classes when the other class is the positive one. */
export function mirroredKey(key: i32, exact: bool): i32 {
  const mirrored = 4 * SIDE - 1 - key;
  return exact ? mirrored : mirrored & ~DROPPED_MASK;
}

function binOf(scores: usize, classes: i32, positive: i32): i32 {
  const own = f64(load<f32>(scores + positive * 4));
  const other = classes === 2 ? f64(load<f32>(scores + (1 - positive) * 4)) : 0;
  const byOwnScore = classes !== 2 || abs(own + other - 1) < 1e-6;
  const margin = select<f64>(2 * own - 1, own - other, byOwnScore);
  return marginBin(margin, select<f64>(2 * min(own, 1 - own), 1 - abs(margin), byOwnScore));
}

function logBins(low: v128, high: v128): v128 {
  const scale = f64x2.splat(SCALE);
  const first = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.abs(low), scale));
  const second = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.abs(high), scale));
  return i32x4.shr_s(v128.shuffle<i64>(first, second, 0, 2), 4);
}

/** Four 32-bit masks from two pairs of 64-bit masks. */
function joinMasks(low: v128, high: v128): v128 {
  return v128.shuffle<i32>(low, high, 0, 2, 4, 6);
}

function isByOwnScore(own: v128, other: v128): v128 {
  return f64x2.lt(f64x2.abs(f64x2.sub(f64x2.add(own, other), f64x2.splat(1))), f64x2.splat(1e-6));
}

function marginsOf(own: v128, other: v128): v128 {
  return v128.bitselect(
    f64x2.sub(f64x2.add(own, own), f64x2.splat(1)),
    f64x2.sub(own, other),
    isByOwnScore(own, other),
  );
}

function distancesFromOne(own: v128, other: v128, margins: v128): v128 {
  const nearer = f64x2.pmin(own, f64x2.sub(f64x2.splat(1), own));
  return v128.bitselect(
    f64x2.add(nearer, nearer),
    f64x2.sub(f64x2.splat(1), f64x2.abs(margins)),
    isByOwnScore(own, other),
  );
}

/** `binOf` for four rows of two classes. */
function binsOfFour(scores: usize, positive: i32): v128 {
  const firsts = v128.shuffle<f32>(v128.load(scores), v128.load(scores, 16), 0, 2, 4, 6);
  const seconds = v128.shuffle<f32>(v128.load(scores), v128.load(scores, 16), 1, 3, 5, 7);
  const own = v128.bitselect(seconds, firsts, i32x4.splat(-positive));
  const other = v128.bitselect(firsts, seconds, i32x4.splat(-positive));
  const lowOwn = f64x2.promote_low_f32x4(own);
  const lowOther = f64x2.promote_low_f32x4(other);
  const highOwn = f64x2.promote_low_f32x4(v128.shuffle<i64>(own, own, 1, 1));
  const highOther = f64x2.promote_low_f32x4(v128.shuffle<i64>(other, other, 1, 1));
  const low = marginsOf(lowOwn, lowOther);
  const high = marginsOf(highOwn, highOther);
  const lowFromOne = distancesFromOne(lowOwn, lowOther, low);
  const highFromOne = distancesFromOne(highOwn, highOther, high);
  const zero = f64x2.splat(0);
  const half = f64x2.splat(0.5);
  const nearOne = logBins(lowFromOne, highFromOne);
  const outer = v128.bitselect(
    i32x4.min_s(i32x4.splat(SIDE - 1), i32x4.add(i32x4.splat(2 * HALF_UNIT), nearOne)),
    i32x4.sub(i32x4.splat(2 * HALF_UNIT - 1), nearOne),
    joinMasks(f64x2.lt(lowFromOne, zero), f64x2.lt(highFromOne, zero)),
  );
  const isOuter = joinMasks(f64x2.ge(f64x2.abs(low), half), f64x2.ge(f64x2.abs(high), half));
  const isNegative = joinMasks(f64x2.lt(low, zero), f64x2.lt(high, zero));
  return i32x4.add(i32x4.splat(SIDE), v128.xor(v128.bitselect(outer, logBins(low, high), isOuter), isNegative));
}

/** Writes the key of each labelled row as uint32, and returns their number. */
export function scoreKeys(scores: usize, labels: usize, rows: i32, classes: i32, positive: i32, keys: usize): i32 {
  let count = 0;
  for (let row = 0; row < rows; row++) {
    const four = v128.load16x4_s(labels + row * 2);
    if (classes === 2 && row + 4 <= rows && i32x4.bitmask(four) === 0) {
      const bins = binsOfFour(scores + row * 8, positive);
      v128.store(keys + count * 4, i32x4.sub(i32x4.add(bins, bins), i32x4.eq(four, i32x4.splat(positive))));
      count += 4;
      row += 3;
      continue;
    }
    const label = i32(load<i16>(labels + row * 2));
    store<i32>(keys + count * 4, 2 * binOf(scores + row * classes * 4, classes, positive) + i32(label === positive));
    count += i32(label >= 0);
  }
  return count;
}

const DIGITS = 1024;
const digitStarts = memory.data(DIGITS * 4);

/** One stable pass of a radix sort, on ten bits from `shift`. */
function sortByDigit(from: usize, to: usize, count: i32, shift: i32): void {
  memory.fill(digitStarts, 0, DIGITS * 4);
  for (let at = 0; at < count; at++) {
    const cell = digitStarts + ((load<u32>(from + at * 4) >> shift) & (DIGITS - 1)) * 4;
    store<i32>(cell, load<i32>(cell) + 1);
  }
  for (let digit = 0, start = 0; digit < DIGITS; digit++) {
    const size = load<i32>(digitStarts + digit * 4);
    store<i32>(digitStarts + digit * 4, start);
    start += size;
  }
  for (let at = 0; at < count; at++) {
    const key = load<u32>(from + at * 4);
    const cell = digitStarts + ((key >> shift) & (DIGITS - 1)) * 4;
    const place = load<i32>(cell);
    store<u32>(to + place * 4, key);
    store<i32>(cell, place + 1);
  }
}

/** Adds a count to the end of a histogram of `size` entries. Returns the new size. */
function append(keys: usize, counts: usize, size: i32, wide: u32, count: f64): i32 {
  // Widening can bring a negative row after a positive row of the same bin, so the last two entries are candidates.
  let at = size;
  while (at > 0 && load<u32>(keys + (at - 1) * 4) >= wide) at--;
  if (at < size && load<u32>(keys + at * 4) === wide) {
    store<f64>(counts + at * 8, load<f64>(counts + at * 8) + count);
    return size;
  }
  if (at < size) {
    store<u32>(keys + size * 4, load<u32>(keys + at * 4));
    store<f64>(counts + size * 8, load<f64>(counts + at * 8));
  }
  store<u32>(keys + at * 4, wide);
  store<f64>(counts + at * 8, count);
  return size + 1;
}

/** Turns `count` keys into a histogram: distinct ascending keys in `keys`, and float64 `counts`. Returns its size. */
export function countExactKeys(keys: usize, spare: usize, count: i32, counts: usize): i32 {
  sortByDigit(keys, spare, count, 0);
  sortByDigit(spare, keys, count, 10);
  sortByDigit(keys, spare, count, 20);
  let size = 0;
  let runStart = 0;
  for (let at = 0; at < count; at++) {
    const key = load<u32>(spare + at * 4);
    store<u32>(keys + size * 4, key);
    store<f64>(counts + size * 8, f64(at + 1 - runStart));
    const ends = i32(at + 1 === count) | i32(load<u32>(spare + at * 4, 4) !== key);
    size += ends;
    runStart += (at + 1 - runStart) & -ends;
  }
  return size;
}

/** A wide key has 19 bits once the dropped ones are squeezed out. Their cells are looked through in blocks of 32. */
const WIDE_KEYS = 1 << 19;
const BLOCK_BITS = 5;
const isBlockUsed = memory.data(WIDE_KEYS >> BLOCK_BITS, 16);

/** The same with widened bins. `table` has an int32 for each wide key; it is all zero before and after. */
export function countWideKeys(keys: usize, table: usize, count: i32, counts: usize): i32 {
  for (let at = 0; at < count; at++) {
    const key = load<u32>(keys + at * 4);
    const cell = ((key >> (DROPPED_BITS + 1)) << 1) | (key & 1);
    store<i32>(table + cell * 4, load<i32>(table + cell * 4) + 1);
    store<u8>(isBlockUsed + (cell >> BLOCK_BITS), 0xff);
  }
  let size = 0;
  for (let blocks = 0; blocks < WIDE_KEYS >> BLOCK_BITS; blocks += 16) {
    for (let used = i8x16.bitmask(v128.load(isBlockUsed + blocks)); used !== 0; used &= used - 1) {
      const first = (blocks + ctz(used)) << BLOCK_BITS;
      for (let cell = first; cell < first + (1 << BLOCK_BITS); cell++) {
        const rows = load<i32>(table + cell * 4);
        store<i32>(table + cell * 4, 0);
        store<u32>(keys + size * 4, ((cell >> 1) << (DROPPED_BITS + 1)) | (cell & 1));
        store<f64>(counts + size * 8, f64(rows));
        size += i32(rows !== 0);
      }
    }
    v128.store(isBlockUsed + blocks, i32x4.splat(0));
  }
  return size;
}

/** Widens the bins of a histogram in place, and returns its new size. */
export function widenBins(keys: usize, counts: usize, size: i32): i32 {
  let allBits = 0;
  for (let at = 0; at < size; at++) allBits |= load<i32>(keys + at * 4);
  if ((allBits & DROPPED_MASK) === 0) return size;
  let kept = 0;
  for (let at = 0; at < size; at++) {
    kept = append(keys, counts, kept, load<u32>(keys + at * 4) & ~DROPPED_MASK, load<f64>(counts + at * 8));
  }
  return kept;
}

/** Merges two histograms into a third, and returns its size. Each must have room for one more key, which marks its end. */
export function mergeCounts(
  firstKeys: usize,
  firstCounts: usize,
  firstSize: i32,
  secondKeys: usize,
  secondCounts: usize,
  secondSize: i32,
  keys: usize,
  counts: usize,
): i32 {
  store<u32>(firstKeys + firstSize * 4, u32.MAX_VALUE);
  store<u32>(secondKeys + secondSize * 4, u32.MAX_VALUE);
  let size = 0;
  for (let first = 0, second = 0; first + second < firstSize + secondSize; size++) {
    const one = load<u32>(firstKeys + first * 4);
    const other = load<u32>(secondKeys + second * 4);
    const takesFirst = i32(one <= other);
    const takesSecond = i32(other <= one);
    const fromFirst = reinterpret<f64>(load<i64>(firstCounts + first * 8) & -i64(takesFirst));
    const fromSecond = reinterpret<f64>(load<i64>(secondCounts + second * 8) & -i64(takesSecond));
    store<u32>(keys + size * 4, other ^ ((one ^ other) & -takesFirst));
    store<f64>(counts + size * 8, fromFirst + fromSecond);
    first += takesFirst;
    second += takesSecond;
  }
  return size;
}
