import {
  areasUnderCurves,
  type Histogram,
  mergeHistograms,
  mirroredKey,
  scoreHistogram,
} from '../../../kernels/scoring/index.js';
import { defineMetric } from '../metric.js';

/** Up to this many rows, scores are kept almost exactly: one tie could move a small window's PR-AUC by points. */
const EXACT_ROWS = 5000;

export interface Ranking extends Histogram {
  exact: boolean;
}

/**
 * ROC-AUC and PR-AUC (average precision) in bounded memory, from a histogram of the scores for each side. Rows in one
 * bin count as tied. `kernels/assembly/scoring/histogram.ts` describes the bins. Both figures need rows of both sides.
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
    if (rules.positive < 0) return;
    const added = scoreHistogram(scores, labels, rules, sums.exact);
    Object.assign(sums, sums.keys.length === 0 ? added : mergeHistograms(sums, added, sums.exact));
  },
  merge(sums, other) {
    Object.assign(sums, mergeHistograms(sums, other, sums.exact));
  },
  mirror: ({ keys, counts, exact }) => ({
    keys: keys.map((key) => mirroredKey(key, exact)).reverse(),
    counts: counts.toReversed(),
    exact,
  }),
  values: (sums) => areasUnderCurves(sums),
});
