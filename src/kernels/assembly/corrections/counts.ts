// For each category and class: how many labels it had, and how many the base expected.
import { BASE_LINE, FIRST_COUNT_LINE, LABEL_WEIGHT } from '../../corrections/fields';
import { logarithm } from '../trees/functions';
import { cellsOf, classes, counted, countTable, labelOf, lineBytes, lineOf, tableBytes } from './shape';

/** Both counts start from this. */
const PRIOR_COUNT: f32 = 0.5;
/** What a category's counts keep at each of its labels. */
const KEPT: f32 = 0.995;

/** Each counted column's line is the logarithm of observed over expected, or 0 if its value is missing. */
export function addCounts(record: usize): void {
  const prior = f32x4.splat(PRIOR_COUNT);
  for (let column: usize = 0; column < counted; column++) {
    const cell = i32(load<f32>(cellsOf(record) + column * 4));
    const line = lineOf(record, usize(FIRST_COUNT_LINE) + column);
    const counts = countTable + usize(max(cell, 0)) * 4;
    for (let at: usize = 0; at < lineBytes; at += 16) {
      const observed = f32x4.add(v128.load(counts + at), prior);
      const expected = f32x4.add(v128.load(counts + tableBytes + at), prior);
      v128.store(
        line + at,
        v128.andnot(inline.always(logarithm(f32x4.div(observed, expected))), i32x4.splat(cell >> 31)),
      );
    }
  }
}

export function learnCounts(record: usize): void {
  const weight = load<f32>(record, LABEL_WEIGHT);
  const base = lineOf(record, BASE_LINE);
  for (let column: usize = 0; column < counted; column++) {
    const cell = i32(load<f32>(cellsOf(record) + column * 4));
    if (cell < 0) continue;
    const counts = countTable + usize(cell) * 4;
    for (let at: usize = 0; at < classes * 4; at += 4) {
      const observed = load<f32>(counts + at);
      store<f32>(counts + at, observed > 1e-6 ? KEPT * observed : 0);
      store<f32>(counts + tableBytes + at, KEPT * load<f32>(counts + tableBytes + at) + weight * load<f32>(base + at));
    }
    const own = counts + labelOf(record) * 4;
    store<f32>(own, load<f32>(own) + weight);
  }
}
