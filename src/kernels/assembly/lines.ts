// Writes CSV lines of predictions. Each function returns where its text ends, and may write 15 bytes beyond that.

/** The character 0, eight times. */
const ZEROS: u64 = (u64(0x30303030) << 32) | 0x30303030;
const COMMA: u8 = 44;
const POINT: u8 = 46;
const MINUS: u8 = 45;
/** The cell of a batch's number, which has at most 15 digits. */
const BATCH_CELL = memory.data(32, 16);

/** The eight digits of a number below 10^8, the first in the lowest byte. Each step halves all groups of digits at once. */
function eightDigits(value: u32): u64 {
  const fours = u64(value / 10000) | (u64(value % 10000) << 32);
  const hundreds = ((fours * 10486) >> 20) & 0x7f0000007f;
  const pairs = ((fours - 100 * hundreds) << 16) | hundreds;
  const tens = ((pairs * 103) >> 10) & 0x000f000f000f000f;
  return ((pairs - 10 * tens) << 8) | tens;
}

function writeSmallCount(text: usize, count: u32): usize {
  const digits = inline.always(eightDigits(count));
  const unused = ctz(digits | (u64(1) << 56)) & 56;
  store<u64>(text, (digits | ZEROS) >> unused);
  return text + 8 - usize(unused >> 3);
}

/** `count` is below 10^16. */
function writeCount(text: usize, count: u64): usize {
  if (count < 100000000) return inline.always(writeSmallCount(text, u32(count)));
  const end = writeSmallCount(text, u32(count / 100000000));
  store<u64>(end, eightDigits(u32(count % 100000000)) | ZEROS);
  return end + 8;
}

/** The digit `first`, a point, the eight digits of `rest`, and the exponent. */
function writeScientific(text: usize, first: u32, rest: u64, exponent: i32): usize {
  store<u8>(text, 48 + first);
  store<u8>(text, POINT, 1);
  store<u64>(text, rest | ZEROS, 2);
  store<u16>(text, exponent < 0 ? 0x2d65 : 0x2b65, 10);
  return writeSmallCount(text + 12, abs(exponent));
}

/** Writes nine significant digits, which tell any two float32 values apart. From 0.0001 to 10^9 it drops final zeros. */
function writeSize(text: usize, size: f64): usize {
  let scale = 1e8;
  let exponent = 0;
  for (; size * scale < 1e8; exponent--) scale *= 10;
  for (; size * scale >= 1e9; exponent++) scale /= 10;
  let digits = u32(i32(size * scale + 0.5));
  if (digits === 1000000000) {
    digits = 100000000;
    exponent++;
  }
  const first = digits / 100000000;
  const others = digits - first * 100000000;
  const rest = inline.always(eightDigits(others));
  if (exponent < -6 || exponent > 8) return writeScientific(text, first, rest, exponent);
  const needed = size < 1e-4 ? 8 : 8 - i32(clz(rest) >> 3);
  if (exponent < 0) {
    store<u64>(text, ZEROS);
    store<u8>(text, POINT, 1);
    const start = text + 1 - exponent;
    store<u8>(start, 48 + first);
    store<u64>(start, rest | ZEROS, 1);
    return start + 1 + needed;
  }
  store<u8>(text, 48 + first);
  store<u64>(text, rest | ZEROS, 1);
  if (needed <= exponent) return text + 1 + exponent;
  store<u8>(text + exponent, POINT, 1);
  store<u64>(text + exponent, (rest | ZEROS) >> (8 * exponent), 2);
  return text + 2 + needed;
}

function writeFloat(text: usize, value: f32): usize {
  store<u8>(text, MINUS);
  const start = text + usize(value < 0);
  const size = f64(abs(value));
  if (size > 0 && size < 1e39) return inline.always(writeSize(start, size));
  // "0", "Infinity" and "NaN".
  store<u32>(start, size === 0 ? 0x30 : size > 0 ? 0x69666e49 : 0x4e614e);
  store<u32>(start, 0x7974696e, 4);
  return start + (size === 0 ? 1 : size > 0 ? 8 : 3);
}

function endCell(text: usize): usize {
  store<u8>(text, COMMA);
  return text + 1;
}

/** `names` has the address and the length of each class's cell, with its comma, from that of the class -1 on. */
function writeClass(text: usize, names: usize, label: i32): usize {
  const name = load<u32>(names + 8 * (label + 1));
  const length = load<u32>(names + 8 * (label + 1), 4);
  for (let at: u32 = 0; at < length; at += 16) v128.store(text + at, v128.load(name + at));
  return text + length;
}

/**
 * Writes `row,batch,predicted,actual,revealed`, or without `actual` only `row,predicted`, and then the first
 * `scoreColumns` of each row's `classes` scores. Rows are numbered from `firstRow`, or by `sourceRows` (uint32, from 0).
 * `predicted` and `actual` are int16, and `revealed` is uint8. `tails` has each row's further cells, ended by a zero byte.
 * An address of 0 stands for an array that is not there.
 */
export function writeLines(
  text: usize,
  rows: u32,
  firstRow: f64,
  sourceRows: usize,
  batch: f64,
  predicted: usize,
  actual: usize,
  revealed: usize,
  scores: usize,
  classes: u32,
  scoreColumns: u32,
  names: usize,
  tails: usize,
): usize {
  let end = text;
  let tail = tails;
  const first = u64(i64(firstRow));
  const batchBytes = endCell(writeCount(BATCH_CELL, u64(i64(batch)))) - BATCH_CELL;
  for (let row: u32 = 0; row < rows; row++) {
    const number = sourceRows ? u64(load<u32>(sourceRows + 4 * row)) + 1 : first + row;
    end = endCell(inline.always(writeCount(end, number)));
    if (actual) {
      v128.store(end, v128.load(BATCH_CELL));
      end += batchBytes;
    }
    end = inline.always(writeClass(end, names, predicted ? i32(load<i16>(predicted + 2 * row)) : -1));
    if (actual) {
      end = inline.always(writeClass(end, names, i32(load<i16>(actual + 2 * row))));
      store<u8>(end, 48 + load<u8>(revealed + row));
      end = endCell(end + 1);
    }
    for (let label: u32 = 0; label < scoreColumns; label++) {
      if (scores) end = inline.always(writeFloat(end, load<f32>(scores + 4 * (row * classes + label))));
      end = endCell(end);
    }
    if (tails) {
      for (; load<u8>(tail); tail++, end++) store<u8>(end, load<u8>(tail));
      tail++;
      end++;
    }
    store<u8>(end - 1, 10);
  }
  return end;
}
