import type { Detector } from './detector.js';

/** The rise that is looked for: the odds of an error multiplied by this. */
const ODDS_FACTOR = 3;
/** Added to the error rate, so that a few stray errors of a nearly perfect model raise no alarm. */
const TOLERANCE = 0.02;
/** The error rate is a mean over about this many labels. */
const RATE_LABELS = 1000;

export interface CusumState {
  errorRate: number;
  labels: number;
  /** The log-likelihood ratio of a rise against none. The rise is dated to when this was last 0. */
  evidence: number;
}

/** Page's cumulative sum test (1954) on a model's errors. It alarms when the evidence of a rise exceeds `threshold`. */
export function cusum(threshold = 10): Detector<CusumState> {
  return {
    start: () => ({ errorRate: 0.5, labels: 2, evidence: 0 }),
    update(state, error) {
      const rate = state.errorRate + TOLERANCE * (1 - state.errorRate);
      const ratio = (error ? ODDS_FACTOR : 1) / (1 - rate + ODDS_FACTOR * rate);
      state.evidence = Math.max(0, state.evidence + Math.log(ratio));
      state.labels = Math.min(RATE_LABELS, state.labels + 1);
      state.errorRate += (error - state.errorRate) / state.labels;
      return state.evidence > threshold ? 'drift' : 'stable';
    },
  };
}
