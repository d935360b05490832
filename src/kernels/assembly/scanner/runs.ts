import { countDigits, digitAt, fractionAt, LARGE, MARGIN, MINUS, ZERO } from './digits';
import { hasSavedForm, readSaved, savedCells } from './saved';
import { readShort, shortCells } from './short';

/** Up to here float32 holds every whole number. */
const EXACT_WHOLE: i64 = 16777216;
/** A number with fewer decimals is likely to be followed by more short ones. */
const SHORT_DIGITS = 8;

/** How many cells the last call of `readRun` read. */
export let cellsRead: u32 = 0;

/** Whether a value is so near halfway between two float32 values that a small error could change which it becomes. */
function isInDoubt(value: f64): bool {
  return ((<u32>reinterpret<u64>(value) + MARGIN - 0x10000000) & 0x1fffffff) < 2 * MARGIN;
}

/**
 * Stores up to `count` neighbouring cells as float32, for as long as they are numbers in the commonest spellings.
 * Returns where the last of them ends, and sets `cellsRead`.
 */
export function readRun(start: usize, target: usize, count: u32, separator: u8, mark: u8): usize {
  if (inline.always(hasSavedForm(start))) {
    const savedEnd = readSaved(start, target, count, separator);
    cellsRead = savedCells;
    if (savedCells > 0) return savedEnd;
  }
  let end = start - 1;
  let done: u32 = 0;
  let mayBeShort = true;
  while (done < count) {
    const negative = <u32>(load<u8>(end, 1) === MINUS);
    const first = end + 1 + negative;
    const short = load<u32>(first);
    const lead = (short & 0xff) - ZERO;
    // Counts and rates are mostly one digit, or one and two decimals. Both sides of the division are exact.
    if (lead < 10 && <u8>(short >> 8) === separator) {
      store<u32>(target + 4 * done++, reinterpret<u32>(<f32>(<i32>lead)) | (negative << 31));
      end = first + 1;
      continue;
    }
    if (load<u8>(first, 4) === separator && <u8>(short >> 8) === mark) {
      const tenths = ((short >> 16) & 0xff) - ZERO;
      const hundredths = (short >> 24) - ZERO;
      if (lead < 10 && tenths < 10 && hundredths < 10) {
        const rate = <f32>(<i32>(lead * 100 + tenths * 10 + hundredths)) / 100;
        store<u32>(target + 4 * done++, reinterpret<u32>(rate) | (negative << 31));
        end = first + 4;
        continue;
      }
    }
    let at = first;
    let whole: i64 = 0;
    for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) whole = whole * 10 + digit;
    if (at - first - 1 >= 15) break;
    let stored: f32;
    if (load<u8>(at) !== mark) {
      if (whole > EXACT_WHOLE) break;
      stored = <f32>(<i32>whole);
    } else {
      const digits = inline.always(countDigits(++at));
      if (digits < SHORT_DIGITS && count - done > 2 && mayBeShort) {
        end = readShort(end + 1, target + 4 * done, count - done);
        done += shortCells;
        mayBeShort = shortCells > 2;
        continue;
      }
      const value = <f64>whole + inline.always(fractionAt(at, digits));
      at += digits;
      if (digits === 16 && value >= 1e-3) while (digitAt(at) < 10) at++;
      if (value >= LARGE || inline.always(isInDoubt(value))) break;
      stored = <f32>value;
    }
    const next = load<u8>(at);
    if (next !== separator && next !== 10 && next !== 13) break;
    store<u32>(target + 4 * done++, reinterpret<u32>(stored) | (negative << 31));
    end = at;
    if (next !== separator) break;
  }
  cellsRead = done;
  return end;
}
