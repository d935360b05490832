import { MARGIN_BINS } from '../../kernels/scoring/index.js';

/**
 * ROC-AUC and PR-AUC in constant memory, from a histogram of the margin (second score minus first) with a count per
 * class in each bin. Bins are 1/256 of their distance from the nearest of -1, 0 and 1 wide, since that is where the
 * margins of linear models and of probabilities crowd. Rows in one bin count as tied.
 */
export function newRanking(): Uint32Array {
  return new Uint32Array(2 * MARGIN_BINS);
}

/** PR-AUC is average precision for class `positive`. Both are NaN unless both classes were seen. */
export function areasUnderCurves(ranking: Uint32Array, positive: number): { rocAuc: number; prAuc: number } {
  let [positives, negatives, pairsInOrder, precisions] = [0, 0, 0, 0];
  for (let step = 0; step < MARGIN_BINS; step++) {
    const bin = positive === 1 ? MARGIN_BINS - 1 - step : step;
    const hits = ranking[2 * bin + positive];
    const misses = ranking[2 * bin + 1 - positive];
    pairsInOrder += misses * (positives + hits / 2);
    positives += hits;
    negatives += misses;
    if (hits > 0) precisions += (hits * positives) / (positives + negatives);
  }
  return { rocAuc: pairsInOrder / (positives * negatives), prAuc: negatives > 0 ? precisions / positives : Number.NaN };
}
