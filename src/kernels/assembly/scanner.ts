import {
  decimalMark,
  isBlank,
  isLarge,
  isLineEnd,
  LINE_FEED,
  largeNumber,
  RETURN,
  readNumber,
  SPACE,
  separator,
  skipBlanks,
  TAB,
} from './scanner/cells';
import { cellsRead, readRun } from './scanner/runs';
import { IRREGULAR, intern } from './scanner/words';

export { setSyntax } from './scanner/cells';
export { scanSparse, setTokenLists, sparseLinesFound } from './scanner/sparse';
export { joinTexts, setDictionary, wordsFound } from './scanner/words';

const SKIP: u8 = 0;
const NUMBER: u8 = 1;
const LABEL: u8 = 3;
const TEXT: u8 = 4;
const QUOTE: u8 = 34;

let roles: usize = 0;
let slots: usize = 0;
let offsets: usize = 0;
let runs: usize = 0;
let listsSkipped = false;

let oddCount: u32 = 0;
let lineCount: u32 = 0;

/** Not zero once a cell that is no number may have had a byte outside ASCII. */
let wideBytes = 0;
let rowLines: usize = 0;
let spans: usize = 0;
let spansPerRow: u32 = 0;
let largeCells: usize = 0;
let largeCount: u32 = 0;

/** `runsAt` holds, for each column, how many from it on are numbers that go unchanged to neighbouring slots. */
export function setColumns(rolesAt: usize, slotsAt: usize, offsetsAt: usize, runsAt: usize, listSkipped: bool): void {
  listsSkipped = listSkipped;
  roles = rolesAt;
  slots = slotsAt;
  offsets = offsetsAt;
  runs = runsAt;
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

export function oddCellsFound(): u32 {
  return oddCount;
}

export function linesFound(): u32 {
  return lineCount;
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
