import { type Histogram, mergeHistograms, scoreHistogram } from '../../../kernels/scoring/index.js';
import { defineMetric } from '../metric.js';

/** Up to this many rows, scores are kept almost exactly: one tie could move a small window's PR-AUC by points. */
const EXACT_ROWS = 5000;

export interface Ranking extends Histogram {
  exact: boolean;
}

/**
 * ROC-AUC and PR-AUC (average precision) in bounded memory, from a histogram of the scores for each side. Rows in one
 * bin count as tied. `kernels/assembly/scoring.ts` describes the bins. Both figures need rows of both sides.
 */
export const ranking = defineMetric({
  figures: {
    rocAuc: { name: 'roc-auc', heading: 'ROC-AUC', unit: 'share' },
    prAuc: { name: 'pr-auc', heading: 'PR-AUC', unit: 'share' },
  },
  empty: (_rules, mostRows): Ranking => ({
    keys: new Uint32Array(0),
    counts: new Float64Array(0),
    exact: mostRows <= EXACT_ROWS,
  }),
  add(sums, { scores, labels }, rules) {
    if (rules.positive >= 0)
      Object.assign(sums, mergeHistograms(sums, scoreHistogram(scores, labels, rules, sums.exact), sums.exact));
  },
  merge(sums, other) {
    Object.assign(sums, mergeHistograms(sums, other, sums.exact));
  },
  values({ keys, counts }) {
    let [positives, negatives, pairsInOrder, precisions] = [0, 0, 0, 0];
    for (let at = keys.length - 1; at >= 0; ) {
      const negativeKey = (keys[at] >>> 1) * 2;
      const hits = keys[at] === negativeKey ? 0 : counts[at--];
      const misses = at >= 0 && keys[at] === negativeKey ? counts[at--] : 0;
      pairsInOrder += misses * (positives + hits / 2);
      positives += hits;
      negatives += misses;
      if (hits > 0) precisions += (hits * positives) / (positives + negatives);
    }
    return {
      rocAuc: pairsInOrder / (positives * negatives),
      prAuc: negatives > 0 ? precisions / positives : Number.NaN,
    };
  },
});
