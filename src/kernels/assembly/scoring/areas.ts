/** Writes two float64 for a histogram of `size` entries: ROC-AUC and average precision. Rows of one bin count as tied. */
export function areasUnderCurves(keys: usize, counts: usize, size: i32, areas: usize): void {
  let positives: f64 = 0;
  let negatives: f64 = 0;
  let pairsInOrder: f64 = 0;
  let precisions: f64 = 0;
  for (let at = size - 1; at >= 0; ) {
    const key = load<u32>(keys + at * 4);
    const hits = load<f64>(counts + at * 8) * f64(key & 1);
    at -= key & 1;
    const hasMisses = i32(at >= 0) & i32(load<u32>(keys + max(at, 0) * 4) === (key & ~1));
    const misses = load<f64>(counts + max(at, 0) * 8) * f64(hasMisses);
    at -= hasMisses;
    pairsInOrder += misses * (positives + hits / 2);
    positives += hits;
    negatives += misses;
    precisions += (hits * positives) / (positives + negatives);
  }
  store<f64>(areas, pairsInOrder / (positives * negatives));
  store<f64>(areas, negatives > 0 ? precisions / positives : NaN, 8);
}
