import { HUNDREDS, joinEights, joinFours, LARGE, MINUS, NINES, ZERO, ZEROS } from './digits';

/** After its sign and a leading zero, a short number has up to this many bytes. */
const LONGEST: u32 = 8;
/** By a number's first byte after the sign: what to add to its length. Anything but a digit makes it too long. */
const LENGTH_CHANGES = memory.data(256, 16);
/** By length: the mask that keeps so many of the last of eight bytes. */
const TAILS = memory.data(8 * 16, 16);
/** By four bits: the sign bits of four numbers. */
const SIGN_BITS = memory.data(16 * 16, 16);
/** The separator, and the decimal mark as it is when a zero has been subtracted, in every lane. */
const SIGNS = memory.data(32, 16);
const BYTE_ONES = memory.data<u8>([1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1], 16);
const WHOLE_ONES = memory.data<i32>([1, 1, 1, 1], 16);
const ALL_BITS = memory.data<i64>([-1, -1], 16);
const ALL_LARGE = memory.data<f32>([<f32>LARGE, <f32>LARGE, <f32>LARGE, <f32>LARGE], 16);
const LAST_VALUES = memory.data(16, 16);

/** How many cells the last call of `readShort` read. */
export let shortCells: u32 = 0;

export function prepareShort(separator: u8, mark: u8): void {
  v128.store(SIGNS, i8x16.splat(separator));
  v128.store(SIGNS, i8x16.splat(mark - ZERO), 16);
  memory.fill(LENGTH_CHANGES, 64, 256);
  memory.fill(LENGTH_CHANGES + ZERO, 0, 10);
  store<i8>(LENGTH_CHANGES + ZERO, -1);
  for (let length: u32 = 1; length <= LONGEST; length++) store<i64>(TAILS + 8 * length, (<i64>-1) << (64 - 8 * length));
  for (let entry = 0; entry < 64; entry++) store<u32>(SIGN_BITS + 4 * entry, (entry >> (2 + (entry & 3))) << 31);
}

function separatorsAt(at: usize): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(at), v128.load(SIGNS)));
}

function lengthOf(first: usize, end: usize): u32 {
  return <u32>(end - first) + load<i8>(LENGTH_CHANGES + load<u8>(first));
}

/** The last eight bytes of two cells as digits, with zeros before each. */
function tailsOf(firstEnd: usize, firstLength: u32, secondEnd: usize, secondLength: u32): v128 {
  const bytes = v128.load64_lane(secondEnd - 8, v128.load64_zero(firstEnd - 8), 1);
  const kept = v128.load64_lane(TAILS + 8 * (secondLength & 15), v128.load64_zero(TAILS + 8 * (firstLength & 15)), 1);
  return v128.and(i8x16.sub(bytes, v128.load(ZEROS)), kept);
}

/** Moves the digits before each number's mark one place on. A second mark stays, and is no digit. */
function withoutMark(tails: v128, marks: v128): v128 {
  const below = i64x2.add(marks, v128.load(ALL_BITS));
  const upToMark = v128.andnot(v128.xor(below, marks), i64x2.eq(below, v128.load(ALL_BITS)));
  const moved = v128.or(i64x2.shl(upToMark, 7), upToMark);
  return v128.bitselect(i64x2.shl(tails, 8), tails, moved);
}

/** One bit for each of two numbers, set if it has only digits. */
function areDigits(digits: v128): u32 {
  return i64x2.bitmask(i64x2.eq(i8x16.max_u(digits, v128.load(NINES)), v128.load(NINES)));
}

function joinAll(front: v128, back: v128): v128 {
  return inline.always(joinEights(inline.always(joinFours(front, HUNDREDS)), inline.always(joinFours(back, HUNDREDS))));
}

/**
 * Stores up to `count` neighbouring cells as float32, for as long as they are short numbers that a separator follows.
 * Where four cells end is found first, so that no number waits for the one before. Their digits are divided by the value
 * of a 1 in the mark's place, and float32 holds both exactly. Returns where the last cell ends, and sets `shortCells`.
 */
export function readShort(start: usize, target: usize, count: u32): usize {
  let base = start;
  let done: u32 = 0;
  while (true) {
    let ends =
      inline.always(separatorsAt(base)) |
      (inline.always(separatorsAt(base + 16)) << 16) |
      (inline.always(separatorsAt(base + 32)) << 32);
    const end0 = base + <usize>ctz(ends);
    ends &= ends - 1;
    const end1 = base + <usize>ctz(ends);
    ends &= ends - 1;
    const end2 = base + <usize>ctz(ends);
    const end3 = base + <usize>ctz(ends & (ends - 1));
    const sign0 = <u32>(load<u8>(base) === MINUS);
    const sign1 = <u32>(load<u8>(end0, 1) === MINUS);
    const sign2 = <u32>(load<u8>(end1, 1) === MINUS);
    const sign3 = <u32>(load<u8>(end2, 1) === MINUS);
    const length0 = inline.always(lengthOf(base + sign0, end0));
    const length1 = inline.always(lengthOf(end0 + 1 + sign1, end1));
    const length2 = inline.always(lengthOf(end1 + 1 + sign2, end2));
    const length3 = inline.always(lengthOf(end2 + 1 + sign3, end3));
    const frontTails = inline.always(tailsOf(end0, length0, end1, length1));
    const backTails = inline.always(tailsOf(end2, length2, end3, length3));
    const frontMarks = v128.and(i8x16.eq(frontTails, v128.load(SIGNS, 16)), v128.load(BYTE_ONES));
    const backMarks = v128.and(i8x16.eq(backTails, v128.load(SIGNS, 16)), v128.load(BYTE_ONES));
    const front = inline.always(withoutMark(frontTails, frontMarks));
    const back = inline.always(withoutMark(backTails, backMarks));
    const divisors = i32x4.max_s(inline.always(joinAll(frontMarks, backMarks)), v128.load(WHOLE_ONES));
    const sizes = f32x4.div(
      f32x4.convert_i32x4_s(inline.always(joinAll(front, back))),
      f32x4.convert_i32x4_s(divisors),
    );
    const values = v128.or(sizes, v128.load(SIGN_BITS + 16 * (sign0 + 2 * sign1 + 4 * (sign2 + 2 * sign3))));
    const areSmall = i32x4.bitmask(f32x4.lt(sizes, v128.load(ALL_LARGE)));
    const areShort = length0 <= LONGEST && length1 <= LONGEST && length2 <= LONGEST && length3 <= LONGEST;
    if (areShort && areSmall === 15 && inline.always(areDigits(i8x16.max_u(front, back))) === 3 && count - done > 4) {
      v128.store(target + 4 * done, values);
      done += 4;
      base = end3 + 1;
      continue;
    }
    const fit =
      <u32>(length0 <= LONGEST) |
      ((<u32>(length1 <= LONGEST)) << 1) |
      ((<u32>(length2 <= LONGEST)) << 2) |
      ((<u32>(length3 <= LONGEST)) << 3);
    const good = fit & areSmall & (inline.always(areDigits(front)) | (inline.always(areDigits(back)) << 2));
    const taken = min<u32>(ctz(~good), count - done);
    v128.store(LAST_VALUES, values);
    for (let cell: u32 = 0; cell < taken; cell++)
      store<u32>(target + 4 * (done + cell), load<u32>(LAST_VALUES + 4 * cell));
    shortCells = done + taken;
    if (taken === 0) return base - 1;
    if (taken > 2) return taken === 3 ? end2 : end3;
    return taken === 1 ? end0 : end1;
  }
}
