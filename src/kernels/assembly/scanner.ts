import { countDigits, digitAt, fractionAt, LARGE, MAX_EXPONENT, MINUS } from './scanner/digits';
import { cellsRead, readRun } from './scanner/runs';
import { prepareSaved } from './scanner/saved';

const SKIP: u8 = 0;
const NUMBER: u8 = 1;
const LABEL: u8 = 3;
const TEXT: u8 = 4;
const IRREGULAR = -1;

const TAB: u8 = 9;
const LINE_FEED: u8 = 10;
const RETURN: u8 = 13;
const SPACE: u8 = 32;
const QUOTE: u8 = 34;
const PLUS: u8 = 43;

/** Several times what the few rounded operations on a number can add up to. */
const RELATIVE_ERROR: f64 = 2e-15;
const MAX_WORDS: u32 = 32768;
const BUCKETS: u32 = 2 * MAX_WORDS;

let roles: usize = 0;
let slots: usize = 0;
let offsets: usize = 0;
let runs: usize = 0;
let powers: usize = 0;
let sentinels: usize = 0;
let sentinelCount = 0;
let separator: u8 = 0;
/** A tab where any run of blanks separates, and a space elsewhere. */
let otherBlank: u8 = 0;
let decimalMark: u8 = 0;
let listsSkipped = false;

let buckets: usize = 0;
let words: usize = 0;
let wordCount: u32 = 0;
let oddCount: u32 = 0;
let lineCount: u32 = 0;

/** Not zero once a cell that is no number may have had a byte outside ASCII. */
let wideBytes = 0;
let rowLines: usize = 0;
let spans: usize = 0;
let spansPerRow: u32 = 0;
let largeCells: usize = 0;
let largeCount: u32 = 0;
/** Whether the number that `readNumber` last stored is large and may have been rounded. */
let isLarge = false;
/** That number as a float64, or NaN if it has too many digits to be worked out here. */
let largeNumber: f64 = 0;

/** `runsAt` holds, for each column, how many from it on are numbers that go unchanged to neighbouring slots. */
export function setColumns(rolesAt: usize, slotsAt: usize, offsetsAt: usize, runsAt: usize, listSkipped: bool): void {
  listsSkipped = listSkipped;
  roles = rolesAt;
  slots = slotsAt;
  offsets = offsetsAt;
  runs = runsAt;
}

export function setSyntax(delimiter: u8, mark: u8, powersAt: usize, sentinelsAt: usize, count: i32): void {
  separator = delimiter;
  otherBlank = delimiter === SPACE ? TAB : SPACE;
  decimalMark = mark;
  prepareSaved(mark, powersAt);
  powers = powersAt;
  sentinels = sentinelsAt;
  sentinelCount = count;
}

/** `bucketsAt` holds zeros. A word takes three integers: its column, start and end. */
export function setDictionary(bucketsAt: usize, wordsAt: usize): void {
  buckets = bucketsAt;
  words = wordsAt;
}

/**
 * Where `scanRows` lists each row's line, the start and end of each of its text cells, and the large numbers.
 * A large number takes 24 bytes: its index among the features, its column, its start and end, and its float64.
 */
export function setLists(rowLinesAt: usize, spansAt: usize, textColumns: u32, largeCellsAt: usize): void {
  rowLines = rowLinesAt;
  spans = spansAt;
  spansPerRow = textColumns;
  largeCells = largeCellsAt;
}

export function largeCellsFound(): u32 {
  return largeCount;
}

export function wideBytesFound(): bool {
  return wideBytes !== 0;
}

export function wordsFound(): u32 {
  return wordCount;
}

export function oddCellsFound(): u32 {
  return oddCount;
}

export function linesFound(): u32 {
  return lineCount;
}

function isLineEnd(byte: u8): bool {
  return byte === LINE_FEED || byte === RETURN;
}

function isBlank(byte: u8): bool {
  return byte === SPACE || byte === otherBlank;
}

function skipBlanks(from: usize): usize {
  let at = from;
  while (isBlank(load<u8>(at))) at++;
  return at;
}

function endOfCell(from: usize): usize {
  const second = separator === SPACE ? TAB : separator;
  let at = from;
  let found = 0;
  do {
    const bytes = v128.load(at);
    const separators = v128.or(i8x16.eq(bytes, i8x16.splat(separator)), i8x16.eq(bytes, i8x16.splat(second)));
    const lineEnds = v128.or(i8x16.eq(bytes, i8x16.splat(LINE_FEED)), i8x16.eq(bytes, i8x16.splat(RETURN)));
    found = i8x16.bitmask(v128.or(separators, lineEnds));
    wideBytes |= i8x16.bitmask(bytes);
    at += 16;
  } while (found === 0);
  return at - 16 + ctz(found);
}

/** Whether a cell that opens a quote also closes it, at its end. */
function isClosed(start: usize, end: usize): bool {
  if (load<u8>(start) !== QUOTE) return true;
  let at = start + 1;
  while (at < end && load<u8>(at) !== QUOTE) at++;
  return at === end - 1;
}

/** Up to eight bytes from `at`, with zeros for those from `end` on. */
function bytesAt(at: usize, end: usize): u64 {
  const left = end - at;
  return left >= 8 ? load<u64>(at) : load<u64>(at) & (((<u64>1) << (<u64>left * 8)) - 1);
}

function isWord(word: usize, column: u32, start: usize, end: usize): bool {
  const other = load<usize>(word, 4);
  const otherEnd = load<usize>(word, 8);
  if (load<u32>(word) !== column || otherEnd - other !== end - start) return false;
  for (let at: usize = 0; at < end - start; at += 8) {
    if (bytesAt(start + at, end) !== bytesAt(other + at, otherEnd)) return false;
  }
  return true;
}

/** The number of this text in this column, counted by first appearance. IRREGULAR when the dictionary is full. */
function intern(column: u32, start: usize, end: usize): i32 {
  let hash: u64 = <u64>(column + 1) * 0x9e3779b97f4a7;
  for (let at = start; at < end; at += 8) hash = (rotl<u64>(hash, 29) ^ bytesAt(at, end)) * 0x1b873593cc9e2d;
  let bucket = <u32>(((hash ^ (hash >> 32)) * 0x1b873593cc9e2d) >> 40) % BUCKETS;
  for (let held = load<u16>(buckets + bucket * 2); held !== 0; held = load<u16>(buckets + bucket * 2)) {
    if (isWord(words + (<u32>held - 1) * 12, column, start, end)) return <i32>held - 1;
    bucket = (bucket + 1) % BUCKETS;
  }
  if (wordCount === MAX_WORDS) return IRREGULAR;
  store<u32>(words + wordCount * 12, column);
  store<usize>(words + wordCount * 12, start, 4);
  store<usize>(words + wordCount * 12, end, 8);
  wordCount++;
  store<u16>(buckets + bucket * 2, wordCount);
  return wordCount - 1;
}

/**
 * Stores the float32 nearest to the number at `start` minus `offset`, and returns where the cell ends.
 * The number is only approximated, with a bound on the error. Returns 0 if the bound leaves the float32 in doubt, or
 * the cell is anything but a plain number.
 */
function readNumber(start: usize, offset: f64, target: usize): usize {
  const negative = <u32>(load<u8>(start) === MINUS);
  const first = start + negative;
  let at = first;
  let whole: i64 = 0;
  for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) whole = whole * 10 + digit;
  let digitCount = <i32>(at - first);
  if (digitCount > 15) return 0;
  let value = <f64>whole;
  let error: f64 = 0;
  let decimals = 0;
  if (load<u8>(at) === decimalMark) {
    const count = countDigits(at + 1);
    const fraction = fractionAt(at + 1, count);
    let dropped: u32 = 0;
    at += 1 + count;
    for (let digit = digitAt(at); digit < 10; digit = digitAt(++at)) dropped |= digit;
    digitCount += count;
    decimals = count;
    value += fraction;
    error = min<f64>(fraction * 1e32, value) * RELATIVE_ERROR + <f64>(<i32>dropped) * 1e-16;
  }
  if (digitCount === 0) return 0;
  if ((load<u8>(at) | 32) === 101) {
    const sign = load<u8>(++at);
    at += <u32>(sign === MINUS) | <u32>(sign === PLUS);
    let exponent = digitAt(at++);
    if (exponent > 9) return 0;
    if (digitAt(at) < 10) exponent = exponent * 10 + digitAt(at++);
    if (exponent > <u32>MAX_EXPONENT) return 0;
    const power = load<f64>(powers + (MAX_EXPONENT + <i32>exponent * (1 - 2 * <i32>(sign === MINUS))) * 8);
    value *= power;
    decimals = -1;
    error = error * power + value * RELATIVE_ERROR;
  }
  if (load<u8>(at) !== separator) {
    const end = at;
    at = skipBlanks(at);
    const next = load<u8>(at);
    if (!isLineEnd(next) && next !== separator && !(separator === SPACE && at > end)) return 0;
    if (separator === SPACE) at = end;
  }
  value = reinterpret<f64>(reinterpret<u64>(value) | ((<u64>negative) << 63));
  for (let index = 0; index < sentinelCount; index++) {
    if (abs<f64>(value - load<f64>(sentinels + index * 8)) <= error) return 0;
  }
  const low = <f32>(value - error - offset);
  // The difference is NaN where both are infinite.
  if (low - <f32>(value + error - offset) !== 0) return 0;
  store<f32>(target, low);
  isLarge = abs<f64>(low) >= LARGE && (error > 0 || <f64>low + offset !== value);
  if (isLarge) largeNumber = decimals < 0 || digitCount > 15 ? NaN : withDecimals(value, decimals);
  return at;
}

/** The float64 nearest to a number of at most 15 digits, given nearly. Both sides of the division are exact. */
function withDecimals(nearly: f64, decimals: i32): f64 {
  const power = load<f64>(powers + (MAX_EXPONENT + decimals) * 8);
  return nearest<f64>(nearly * power) / power;
}

function listLargeCell(cell: u32, column: u32, start: usize, end: usize): void {
  const entry = largeCells + largeCount++ * 24;
  store<u32>(entry, cell);
  store<u32>(entry, column, 4);
  store<usize>(entry, start, 8);
  store<usize>(entry, end, 12);
  store<f64>(entry, largeNumber, 16);
}

/** Comments and sparse rows begin with these. */
function opensSpecialLine(byte: u8): bool {
  return byte === 35 || byte === 37 || byte === 123;
}

/**
 * Reads rows of delimited text, which ends with a line feed, and returns their number, or IRREGULAR on meeting a line
 * that needs a general parser. A cell that is no plain number is stored as the number of its word. If its column is
 * numeric, its index among the features is also added to `oddCells`.
 */
export function scanRows(
  text: usize,
  end: usize,
  columns: u32,
  width: u32,
  features: usize,
  labels: usize,
  oddCells: usize,
): i32 {
  let rows: u32 = 0;
  wordCount = 0;
  oddCount = 0;
  largeCount = 0;
  wideBytes = 0;
  lineCount = 0;
  for (let at = text; at < end; at++) {
    at = skipBlanks(at);
    if (opensSpecialLine(load<u8>(at))) return IRREGULAR;
    if (!isLineEnd(load<u8>(at))) {
      store<i32>(labels + rows * 4, -1);
      store<u32>(rowLines + rows * 4, lineCount);
      for (let column: u32 = 0; column < columns; column++) {
        if (column > 0) {
          if (isLineEnd(load<u8>(at))) return IRREGULAR;
          at++;
        }
        if (load<u8>(at) <= SPACE) {
          at = skipBlanks(at);
          if (separator === SPACE && isLineEnd(load<u8>(at))) return IRREGULAR;
        }
        const role = load<u8>(roles + column);
        const cell = rows * width + load<u32>(slots + column * 4);
        const start = at;
        const run = load<u32>(runs + column * 4);
        if (run > 0) {
          at = readRun(start, features + cell * 4, run, separator, decimalMark);
          column += max<u32>(cellsRead, 1) - 1;
          if (cellsRead > 0) continue;
        }
        at = role === NUMBER ? readNumber(start, load<f64>(offsets + column * 8), features + cell * 4) : 0;
        if (at !== 0) {
          if (isLarge) listLargeCell(cell, column, start, at);
          continue;
        }
        at = endOfCell(start);
        if (role === TEXT) {
          const span = spans + (rows * spansPerRow + load<u32>(slots + column * 4)) * 8;
          store<usize>(span, start);
          store<usize>(span, at, 4);
          continue;
        }
        if (role === SKIP && !listsSkipped) {
          if (isClosed(start, at)) continue;
          return IRREGULAR;
        }
        const word = intern(column, start, at);
        if (word === IRREGULAR) return IRREGULAR;
        if (role === LABEL) store<i32>(labels + rows * 4, word);
        else if (role !== SKIP) store<f32>(features + cell * 4, <f32>word);
        if (role === NUMBER) store<u32>(oddCells + oddCount++ * 4, cell);
      }
      while (load<u8>(at) === separator || isBlank(load<u8>(at))) at++;
      if (!isLineEnd(load<u8>(at))) return IRREGULAR;
      rows++;
    }
    if (load<u8>(at) === RETURN && load<u8>(at, 1) === LINE_FEED) at++;
    lineCount++;
  }
  return rows;
}
