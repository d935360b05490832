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

/** Rows are counted in blocks of this many, whose bins and statistics stay in the first-level cache. */
const BLOCK_ROWS: usize = 128;

/** The bins of all rows, row by row, so that one row costs one cache line. */
let rowBins: usize = 0;
let rowBytes: usize = 0;
let statistics: usize = 0;

export function setHistogramRows(binsByRow: usize, columns: usize, rowStatistics: usize): void {
  rowBins = binsByRow;
  rowBytes = columns;
  statistics = rowStatistics;
}

function addToBin(bin: usize, vector: v128): void {
  v128.store(bin, f32x4.add(v128.load(bin), vector));
}

/** Counts 1, 2 or 4 columns in one pass. Callers inline it, so `count` and often `bytes` are constants. */
function addColumns(histogram: usize, candidates: usize, count: usize, bytes: usize, first: usize, end: usize): void {
  const a = candidateAt(candidates, 0);
  const b = candidateAt(candidates, 1);
  const c = candidateAt(candidates, 2);
  const d = candidateAt(candidates, 3);
  const pitch = rowBytes;
  const valuesA = rowBins + a.column;
  const valuesB = rowBins + b.column;
  const valuesC = rowBins + c.column;
  const valuesD = rowBins + d.column;
  for (let lane: usize = 0; lane < bytes; lane += 16) {
    const vectors = statistics + lane;
    const binsA = histogram + lane + a.offset;
    const binsB = histogram + lane + b.offset;
    const binsC = histogram + lane + c.offset;
    const binsD = histogram + lane + d.offset;
    for (let at = first; at < end; at += 4) {
      const row = usize(load<u32>(at));
      const vector = v128.load(vectors + row * bytes);
      const own = row * pitch;
      inline.always(addToBin(binsA + usize(load<u8>(valuesA + own)) * bytes, vector));
      if (count > 1) inline.always(addToBin(binsB + usize(load<u8>(valuesB + own)) * bytes, vector));
      if (count > 2) inline.always(addToBin(binsC + usize(load<u8>(valuesC + own)) * bytes, vector));
      if (count > 2) inline.always(addToBin(binsD + usize(load<u8>(valuesD + own)) * bytes, vector));
    }
  }
}

function addBlock(histogram: usize, candidates: usize, count: usize, bytes: usize, first: usize, end: usize): void {
  const size = offsetof<Candidate>();
  let index: usize = 0;
  for (; index + 4 <= count; index += 4) {
    inline.always(addColumns(histogram, candidates + index * size, 4, bytes, first, end));
  }
  if (count & 2) inline.always(addColumns(histogram, candidates + index * size, 2, bytes, first, end));
  if (count & 1) inline.always(addColumns(histogram, candidates + (count - 1) * size, 1, bytes, first, end));
}

/**
 * Adds the statistics of the rows listed from `first` to `end` to their bins in `count` columns. Each bin gets its
 * rows in the order of the list, so its sum does not depend on which other columns are counted with it.
 */
export function addRows(histogram: usize, candidates: usize, count: usize, first: usize, end: usize): void {
  const bytes = statisticBytes();
  for (let block = first; block < end; block += 4 * BLOCK_ROWS) {
    const blockEnd = min(block + 4 * BLOCK_ROWS, end);
    if (bytes === 16) inline.always(addBlock(histogram, candidates, count, 16, block, blockEnd));
    else inline.always(addBlock(histogram, candidates, count, bytes, block, blockEnd));
  }
}

export function subtractVectors(target: usize, source: usize, bytes: usize): void {
  for (let at: usize = 0; at < bytes; at += 16) {
    v128.store(target + at, f32x4.sub(v128.load(target + at), v128.load(source + at)));
  }
}
