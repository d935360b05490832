import { numberOption } from '../../../settings/options.js';
import type { Detector } from './detector.js';

export const CUSUM_OPTIONS = {
  cusumThreshold: numberOption(10, [0, 1e9], 'cusum: the log-likelihood ratio that is a drift'),
  cusumOdds: numberOption(3, [1, 1e6], 'cusum: it looks for the odds of an error multiplied by this'),
  cusumTolerance: numberOption(0.02, [0, 1], 'cusum: added to the error rate, so that stray errors raise no alarm'),
};

/** The error rate is a mean over about this many labels. */
const RATE_LABELS = 1000;

export interface CusumState {
  errorRate: number;
  labels: number;
  /** The log-likelihood ratio of a rise against none. The rise is dated to when this was last 0. */
  evidence: number;
}

/** Page's cumulative sum test (1954) on a model's errors. It alarms when the evidence of a rise exceeds `threshold`. */
export function cusum(
  threshold = CUSUM_OPTIONS.cusumThreshold.default,
  odds = CUSUM_OPTIONS.cusumOdds.default,
  tolerance = CUSUM_OPTIONS.cusumTolerance.default,
): Detector<CusumState> {
  return {
    start: () => ({ errorRate: 0.5, labels: 2, evidence: 0 }),
    update(state, error) {
      const rate = state.errorRate + tolerance * (1 - state.errorRate);
      const ratio = (error ? odds : 1) / (1 - rate + odds * rate);
      state.evidence = Math.max(0, state.evidence + Math.log(ratio));
      state.labels = Math.min(RATE_LABELS, state.labels + 1);
      state.errorRate += (error - state.errorRate) / state.labels;
      return state.evidence > threshold ? 'drift' : 'stable';
    },
  };
}
