import { integerOption, numberOption, type ValuesOf } from '../../../settings/options.js';
import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import type { Detector } from './detector.js';

export const PAGE_HINKLEY_OPTIONS = {
  pageHinkleyWarmup: integerOption(30, [0, 1e9], 'page-hinkley: labels before it may raise an alarm'),
  pageHinkleyDelta: numberOption(0.005, [0, 1], 'page-hinkley: a smaller rise is ignored'),
  pageHinkleyThreshold: numberOption(50, [0, 1e9], 'page-hinkley: the summed rise that is a drift (lambda)'),
  pageHinkleyAlpha: numberOption(0.9999, [0, 1], 'page-hinkley: what the sum keeps at each label'),
};

export interface PageHinkleyState {
  errors: Moments;
  /** Of the differences from the running mean. */
  sum: number;
  lowestSum: number;
}

/** The Page-Hinkley test (Page 1954) for a rise: the summed differences from the mean climb far above their lowest. */
export function pageHinkley({
  pageHinkleyWarmup: warmup,
  pageHinkleyDelta: delta,
  pageHinkleyThreshold: threshold,
  pageHinkleyAlpha: alpha,
}: ValuesOf<typeof PAGE_HINKLEY_OPTIONS>): Detector<PageHinkleyState> {
  return {
    start: () => ({ errors: newMoments(), sum: 0, lowestSum: 0 }),
    update(state, error) {
      addToMoments(state.errors, error);
      state.sum = alpha * state.sum + (error - state.errors.mean) - delta;
      state.lowestSum = Math.min(state.lowestSum, state.sum);
      return state.errors.count >= warmup && state.sum - state.lowestSum > threshold ? 'drift' : 'stable';
    },
  };
}
