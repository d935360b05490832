import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import type { Detector } from './detector.js';

const WARM_UP = 30;
/** A rise smaller than this is ignored (delta). */
const TOLERANCE = 0.005;
/** Lambda. */
const THRESHOLD = 50;
/** Alpha. */
const FADING = 1 - 0.0001;

export interface PageHinkleyState {
  errors: Moments;
  /** Of the differences from the running mean. */
  sum: number;
  lowestSum: number;
}

/** The Page-Hinkley test (Page 1954) for a rise: the summed differences from the mean climb far above their lowest. */
export function pageHinkley(): Detector<PageHinkleyState> {
  return {
    start: () => ({ errors: newMoments(), sum: 0, lowestSum: 0 }),
    update(state, error) {
      addToMoments(state.errors, error);
      state.sum = FADING * state.sum + (error - state.errors.mean) - TOLERANCE;
      state.lowestSum = Math.min(state.lowestSum, state.sum);
      return state.errors.count >= WARM_UP && state.sum - state.lowestSum > THRESHOLD ? 'drift' : 'stable';
    },
  };
}
