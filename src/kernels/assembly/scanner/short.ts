import { BOTH_LARGE, bothNumbers, HUNDREDS, joinFours, MAX_EXPONENT, MINUS, NINES, ZEROS } from './digits';

/** With its decimal mark. Such a number's digits, as a whole number, are exact in float64. */
const LONGEST = 15;
/**
 * By 16 times a number's length plus the place of its mark: the shuffle that drops the mark and moves the digits to the
 * end, and the power of ten that they are divided by. That is NaN where there is no digit.
 */
const SHUFFLES = memory.data(256 * 16, 16);
const DIVISORS = memory.data(256 * 8, 16);
/** The separator, the decimal mark and the first byte above the line ends, in every lane. */
const SIGNS = memory.data(48, 16);

/** How many cells the last call of `readShort` read. */
export let shortCells: u32 = 0;
let isPrepared = false;

export function prepareShort(separator: u8, mark: u8, powers: usize): void {
  v128.store(SIGNS, i8x16.splat(separator));
  v128.store(SIGNS, i8x16.splat(mark), 16);
  v128.store(SIGNS, i8x16.splat(14), 32);
  if (isPrepared) return;
  isPrepared = true;
  for (let length = 0; length <= LONGEST; length++) {
    for (let place = 0; place <= length; place++) {
      const form = 16 * length + place;
      const digits = place < length ? length - 1 : length;
      for (let lane = 0; lane < 16; lane++) {
        const digit = lane - (16 - digits);
        store<u8>(SHUFFLES + 16 * form + lane, digit < 0 ? 0x80 : digit + <i32>(digit >= place));
      }
      store<f64>(DIVISORS + 8 * form, digits === 0 ? NaN : load<f64>(powers + (MAX_EXPONENT + digits - place) * 8));
    }
  }
}

/** One bit for each of sixteen bytes, set where a cell may end. */
function endsAt(at: usize): i32 {
  const bytes = v128.load(at);
  return i8x16.bitmask(v128.or(i8x16.eq(bytes, v128.load(SIGNS)), i8x16.lt_s(bytes, v128.load(SIGNS, 32))));
}

function formOf(bytes: v128, length: u32): u32 {
  return 16 * length + ctz(i8x16.bitmask(i8x16.eq(bytes, v128.load(SIGNS, 16))) | (1 << length));
}

/**
 * Stores up to `count` neighbouring cells as float32, for as long as they are short decimal numbers. Where the cells end
 * is found first, so that no number waits for the one before, and two are worked on at a time; a last single one is its
 * own partner. Both sides of the division are exact. Returns where the last cell ends, and sets `shortCells`.
 */
export function readShort(start: usize, target: usize, count: u32, separator: u8): usize {
  let end = start - 1;
  let out = target;
  const last = target + 4 * count - 4;
  while (out <= last) {
    const base = end + 1;
    const ends = inline.always(endsAt(base)) | (inline.always(endsAt(base + 16)) << 16);
    const firstEnd = base + ctz(ends);
    const firstSign = <u32>(load<u8>(base) === MINUS);
    const first = base + firstSign;
    let secondEnd = firstEnd;
    let secondSign = firstSign;
    let second = first;
    const isPair = out < last && load<u8>(firstEnd) === separator;
    if (isPair) {
      secondEnd = base + ctz(ends & (ends - 1));
      secondSign = <u32>(load<u8>(firstEnd, 1) === MINUS);
      second = firstEnd + 1 + secondSign;
    }
    const firstLength = <u32>(firstEnd - first);
    const secondLength = <u32>(secondEnd - second);
    if ((firstLength | secondLength) > <u32>LONGEST) break;
    const firstBytes = v128.load(first);
    const secondBytes = v128.load(second);
    const firstForm = inline.always(formOf(firstBytes, firstLength));
    const secondForm = inline.always(formOf(secondBytes, secondLength));
    const firstDigits = i8x16.swizzle(i8x16.sub(firstBytes, v128.load(ZEROS)), v128.load(SHUFFLES + 16 * firstForm));
    const secondDigits = i8x16.swizzle(i8x16.sub(secondBytes, v128.load(ZEROS)), v128.load(SHUFFLES + 16 * secondForm));
    const digits = inline.always(
      bothNumbers(inline.always(joinFours(firstDigits, HUNDREDS)), inline.always(joinFours(secondDigits, HUNDREDS))),
    );
    const divisors = v128.load64_lane(DIVISORS + 8 * secondForm, v128.load64_zero(DIVISORS + 8 * firstForm), 1);
    const values = f64x2.div(digits, divisors);
    if (v128.any_true(i8x16.sub_sat_u(i8x16.max_u(firstDigits, secondDigits), v128.load(NINES)))) break;
    if (i64x2.bitmask(f64x2.lt(values, v128.load(BOTH_LARGE))) !== 3) break;
    const next = load<u8>(secondEnd);
    if (next !== separator && next !== 10 && next !== 13) break;
    const bits =
      i64x2.extract_lane(f32x4.demote_f64x2_zero(values), 0) | ((<u64>firstSign) << 31) | ((<u64>secondSign) << 63);
    if (isPair) store<u64>(out, bits);
    else store<u32>(out, <u32>bits);
    out += isPair ? 8 : 4;
    end = secondEnd;
    if (next !== separator) break;
  }
  shortCells = <u32>(out - target) >> 2;
  return end;
}
