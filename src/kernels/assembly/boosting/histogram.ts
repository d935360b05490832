import { statisticBytes } from './loss';

/** A column that the current tree may split on. */
export class Candidate {
  column: usize;
  /** Where the column's bins start. */
  values: usize;
  /** Where its part of a histogram starts, in bytes. */
  offset: usize;
  bins: usize;
  nominal: u32;
}

export function candidateAt(candidates: usize, index: usize): Candidate {
  return changetype<Candidate>(candidates + index * offsetof<Candidate>());
}

/** One pass over a leaf's rows counts up to this many columns, whose bins are packed into one vector per row. */
const PASS_COLUMNS: usize = 16;
/** A row's packed bins, and the first vector of its statistics, which so shares their cache line. */
const RECORD_BYTES: usize = 32;
/** Rows are gathered in blocks of this many, so that their cache misses overlap. */
const BLOCK_ROWS: usize = 128;
const BLOCK = memory.data(i32(RECORD_BYTES * BLOCK_ROWS), 64);
/**
 * A pass adds up in a table with a fixed place for each column, so an address needs no load beyond the row's bins.
 * A column has 256 bins and a gap, which keeps columns out of each other's cache sets.
 */
const COLUMN_BYTES: usize = 4096 + 192;
export const TABLE_BYTES: usize = PASS_COLUMNS * COLUMN_BYTES;

let statistics: usize = 0;
let stride: usize = 0;
let table: usize = 0;
let tableIsZero = false;
let packed: usize = 0;

/** `passTable` has `TABLE_BYTES`, and `packedBins` has room for `packedBytes`. */
export function setHistogramMemory(rowStatistics: usize, rowStride: usize, passTable: usize, packedBins: usize): void {
  statistics = rowStatistics;
  stride = rowStride;
  table = passTable;
  packed = packedBins;
  tableIsZero = false;
}

export function packedBytes(columns: usize, rowStride: usize): usize {
  return ((columns + PASS_COLUMNS - 1) / PASS_COLUMNS) * RECORD_BYTES * rowStride;
}

function recordsOf(pass: usize): usize {
  return packed + (pass / PASS_COLUMNS) * RECORD_BYTES * stride;
}

/** The bins of 16 rows in one column. Past the last column it repeats that one. */
function binsOf(candidates: usize, index: usize, count: usize, row: usize): v128 {
  return v128.load(candidateAt(candidates, min(index, count - 1)).values + row);
}

/** Takes four rows' bins in two sets of four columns, and stores eight bytes for each row. */
function storeFourRows(target: usize, first: v128, second: v128): void {
  const low = v128.shuffle<u32>(first, second, 0, 4, 1, 5);
  const high = v128.shuffle<u32>(first, second, 2, 6, 3, 7);
  v128.store64_lane(target, low, 0);
  v128.store64_lane(target, low, 1, RECORD_BYTES);
  v128.store64_lane(target, high, 0, 2 * RECORD_BYTES);
  v128.store64_lane(target, high, 1, 3 * RECORD_BYTES);
}

function storeEightRows(target: usize, ab: v128, cd: v128, ef: v128, gh: v128): void {
  const low = v128.shuffle<u16>(ab, cd, 0, 8, 1, 9, 2, 10, 3, 11);
  const high = v128.shuffle<u16>(ab, cd, 4, 12, 5, 13, 6, 14, 7, 15);
  inline.always(storeFourRows(target, low, v128.shuffle<u16>(ef, gh, 0, 8, 1, 9, 2, 10, 3, 11)));
  inline.always(storeFourRows(target + 4 * RECORD_BYTES, high, v128.shuffle<u16>(ef, gh, 4, 12, 5, 13, 6, 14, 7, 15)));
}

function zipLow(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

function zipHigh(a: v128, b: v128): v128 {
  return v128.shuffle<u8>(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31);
}

/** Copies the first `rows` bins of `count` candidates, row by row, to where `countRows` reads them, once for each tree. */
export function packBins(candidates: usize, count: usize, rows: usize): void {
  if (!tableIsZero) memory.fill(table, 0, TABLE_BYTES);
  tableIsZero = true;
  const bytes = statisticBytes();
  for (let pass: usize = 0; pass < count; pass += PASS_COLUMNS) {
    for (let row: usize = 0; row < rows; row += 16) {
      const records = recordsOf(pass) + row * RECORD_BYTES;
      for (let at: usize = 0; at < 16; at++)
        v128.store(records + at * RECORD_BYTES, v128.load(statistics + (row + at) * bytes), 16);
      for (let first = pass; first < min(count, pass + PASS_COLUMNS); first += 8) {
        const target = records + (first - pass);
        const a = inline.always(binsOf(candidates, first, count, row));
        const b = inline.always(binsOf(candidates, first + 1, count, row));
        const c = inline.always(binsOf(candidates, first + 2, count, row));
        const d = inline.always(binsOf(candidates, first + 3, count, row));
        const e = inline.always(binsOf(candidates, first + 4, count, row));
        const f = inline.always(binsOf(candidates, first + 5, count, row));
        const g = inline.always(binsOf(candidates, first + 6, count, row));
        const h = inline.always(binsOf(candidates, first + 7, count, row));
        inline.always(storeEightRows(target, zipLow(a, b), zipLow(c, d), zipLow(e, f), zipLow(g, h)));
        inline.always(
          storeEightRows(target + 8 * RECORD_BYTES, zipHigh(a, b), zipHigh(c, d), zipHigh(e, f), zipHigh(g, h)),
        );
      }
    }
  }
}

/** Adds a vector to one bin in each of two columns. The bins are the two low bytes of `bins`. */
function addToPair(columns: usize, bins: u32, vector: v128): void {
  const first = columns + usize((bins & 0xff) << 4);
  const second = columns + usize((bins >> 4) & 0xff0);
  v128.store(first, f32x4.add(v128.load(first), vector));
  v128.store(second, f32x4.add(v128.load(second, COLUMN_BYTES), vector), COLUMN_BYTES);
}

/** Adds the gathered rows to the table. An odd `count` also fills the column after the last. */
function addBlock(rows: usize, count: usize): void {
  const columns = table;
  for (let at = BLOCK, end = BLOCK + rows * RECORD_BYTES; at < end; at += RECORD_BYTES) {
    const vector = v128.load(at, 16);
    const a = load<u32>(at);
    const b = load<u32>(at, 4);
    const c = load<u32>(at, 8);
    const d = load<u32>(at, 12);
    inline.always(addToPair(columns, a, vector));
    if (count <= 2) continue;
    inline.always(addToPair(columns + 2 * COLUMN_BYTES, a >> 16, vector));
    if (count <= 4) continue;
    inline.always(addToPair(columns + 4 * COLUMN_BYTES, b, vector));
    if (count <= 6) continue;
    inline.always(addToPair(columns + 6 * COLUMN_BYTES, b >> 16, vector));
    if (count <= 8) continue;
    inline.always(addToPair(columns + 8 * COLUMN_BYTES, c, vector));
    if (count <= 10) continue;
    inline.always(addToPair(columns + 10 * COLUMN_BYTES, c >> 16, vector));
    if (count <= 12) continue;
    inline.always(addToPair(columns + 12 * COLUMN_BYTES, d, vector));
    if (count <= 14) continue;
    inline.always(addToPair(columns + 14 * COLUMN_BYTES, d >> 16, vector));
  }
}

/** Moves the table's sums to one vector of each bin of a histogram, and leaves the table zeroed. */
function emptyTable(histogram: usize, candidates: usize, count: usize, bytes: usize): void {
  for (let index: usize = 0; index < count; index++) {
    const candidate = candidateAt(candidates, index);
    let target = histogram + candidate.offset;
    for (let at = table + index * COLUMN_BYTES, end = at + candidate.bins * 16; at < end; at += 16, target += bytes) {
      v128.store(target, v128.load(at));
      v128.store(at, f32x4.splat(0));
    }
  }
  if (count & 1) memory.fill(table + count * COLUMN_BYTES, 0, candidateAt(candidates, count - 1).bins * 16);
}

/** Sets the bins of the packed candidates to the sums of the statistics of the rows listed from `first` to `end`. */
export function countRows(histogram: usize, candidates: usize, count: usize, first: usize, end: usize): void {
  const bytes = statisticBytes();
  for (let pass: usize = 0; pass < count; pass += PASS_COLUMNS) {
    const columns = min(PASS_COLUMNS, count - pass);
    const records = recordsOf(pass);
    for (let lane: usize = 0; lane < bytes; lane += 16) {
      const vectors = lane === 0 ? records + 16 : statistics + lane;
      const pitch = lane === 0 ? RECORD_BYTES : bytes;
      for (let block = first; block < end; block += 4 * BLOCK_ROWS) {
        const rows = min(BLOCK_ROWS, (end - block) / 4);
        for (let at: usize = 0; at < rows; at++) {
          const row = usize(load<u32>(block + at * 4));
          v128.store(BLOCK + at * RECORD_BYTES, v128.load(records + row * RECORD_BYTES));
          v128.store(BLOCK + at * RECORD_BYTES, v128.load(vectors + row * pitch), 16);
        }
        addBlock(rows, columns);
      }
      emptyTable(histogram + lane, changetype<usize>(candidateAt(candidates, pass)), columns, bytes);
    }
  }
}

export function subtractVectors(target: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, f32x4.sub(v128.load(target + at), v128.load(source + at)));
  }
}
