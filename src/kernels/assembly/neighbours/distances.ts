import { BLOCK_BYTES, blockBytes, NOMINAL, RANGE_BYTES } from './columns';

/** A scaled value is cut off here, so that a sum of squares stays finite. */
const FARTHEST: f32 = 1e15;

function addSquare(sums: v128, cells: v128, value: v128): v128 {
  const gaps = f32x4.sub(cells, value);
  return f32x4.add(sums, f32x4.mul(gaps, gaps));
}

/** Adds the squared differences in the features listed from `terms` to `end`, each as a column's address and a value. */
function addNumeric(distances: usize, bytes: usize, terms: usize, end: usize): void {
  for (let block: usize = 0; block < bytes; block += BLOCK_BYTES) {
    const out = distances + block;
    let sums0 = v128.load(out, 0);
    let sums1 = v128.load(out, 16);
    let sums2 = v128.load(out, 32);
    let sums3 = v128.load(out, 48);
    let sums4 = v128.load(out, 64);
    let sums5 = v128.load(out, 80);
    let sums6 = v128.load(out, 96);
    let sums7 = v128.load(out, 112);
    for (let term = terms; term < end; term += 8) {
      const cells = load<usize>(term) + block;
      const value = v128.load32_splat(term, 4);
      sums0 = addSquare(sums0, v128.load(cells, 0), value);
      sums1 = addSquare(sums1, v128.load(cells, 16), value);
      sums2 = addSquare(sums2, v128.load(cells, 32), value);
      sums3 = addSquare(sums3, v128.load(cells, 48), value);
      sums4 = addSquare(sums4, v128.load(cells, 64), value);
      sums5 = addSquare(sums5, v128.load(cells, 80), value);
      sums6 = addSquare(sums6, v128.load(cells, 96), value);
      sums7 = addSquare(sums7, v128.load(cells, 112), value);
    }
    v128.store(out, sums0, 0);
    v128.store(out, sums1, 16);
    v128.store(out, sums2, 32);
    v128.store(out, sums3, 48);
    v128.store(out, sums4, 64);
    v128.store(out, sums5, 80);
    v128.store(out, sums6, 96);
    v128.store(out, sums7, 112);
  }
}

function addMismatch(sums: usize, cells: usize, category: v128): void {
  v128.store(sums, f32x4.add(v128.load(sums), v128.and(f32x4.ne(v128.load(cells), category), f32x4.splat(1))));
}

/** Adds 1 where the category differs. A missing one differs from all. */
function addNominal(distances: usize, bytes: usize, column: usize, value: f32): void {
  const category = f32x4.splat(value);
  for (let at: usize = 0; at < bytes; at += 64) {
    addMismatch(distances + at, column + at, category);
    addMismatch(distances + at + 16, column + at + 16, category);
    addMismatch(distances + at + 32, column + at + 32, category);
    addMismatch(distances + at + 48, column + at + 48, category);
  }
}

/** A missing number is taken to lie at the end of the range that is farther from the other value. */
function addWithMissing(distances: usize, bytes: usize, column: usize, value: f32): void {
  const ones = f32x4.splat(1);
  const own = f32x4.splat(value);
  const toMissing = F32.isNaN(value) ? ones : f32x4.splat(max<f32>(value, 1 - value));
  for (let at: usize = 0; at < bytes; at += 16) {
    const cells = v128.load(column + at);
    const toPresent = F32.isNaN(value) ? f32x4.pmax(cells, f32x4.sub(ones, cells)) : f32x4.sub(cells, own);
    const gaps = v128.bitselect(toPresent, toMissing, f32x4.eq(cells, cells));
    v128.store(distances + at, f32x4.add(v128.load(distances + at), f32x4.mul(gaps, gaps)));
  }
}

/**
 * Writes the squared distances from the row at `query` to the `rows` prepared rows, and infinity up to the end of their
 * last block. `terms` is room for 8 bytes per feature.
 */
export function measureDistances(
  columns: usize,
  stride: usize,
  rows: usize,
  width: usize,
  kinds: usize,
  ranges: usize,
  query: usize,
  terms: usize,
  distances: usize,
): void {
  const bytes = blockBytes(rows);
  memory.fill(distances, 0, bytes);
  for (let at = rows * 4; at < bytes; at += 4) store<f32>(distances + at, f32.POSITIVE_INFINITY);
  let end = terms;
  for (let feature: usize = 0; feature < width; feature++) {
    const column = columns + feature * stride;
    const range = ranges + feature * RANGE_BYTES;
    const raw = load<f32>(query + feature * 4);
    const halfRange = load<f32>(range, 4);
    const value = min(max((raw / 2 - load<f32>(range)) / halfRange, -FARTHEST), FARTHEST);
    if (load<u8>(kinds + feature) === NOMINAL) addNominal(distances, bytes, column, raw);
    else if (F32.isNaN(value) || load<i32>(range, 8)) addWithMissing(distances, bytes, column, value);
    else if (halfRange < f32.POSITIVE_INFINITY) {
      store<usize>(end, column);
      store<f32>(end, value, 4);
      end += 8;
    }
  }
  addNumeric(distances, bytes, terms, end);
}
