import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import { type Detector, type WarningZone, warnOnEntry } from './detector.js';

/** Both this many rows and this many mistakes must have passed. */
const WARM_UP = 30;
const WARNING_RATIO = 0.95;
const DRIFT_RATIO = 0.9;

export interface EddmState extends WarningZone {
  rows: number;
  lastMistake: number;
  /** Of the distances between mistakes. */
  distances: Moments;
  /** The highest value so far of their mean plus two deviations. */
  highest: number;
}

/** The early drift detection method (Baena-García and others 2006): mistakes come closer together than they did. */
export function eddm(): Detector<EddmState> {
  return {
    start: () => ({ rows: 0, lastMistake: 0, distances: newMoments(), highest: 0, inWarningZone: false }),
    update(state, error) {
      state.rows++;
      if (error === 0) return 'stable';
      addToMoments(state.distances, state.rows - state.lastMistake);
      state.lastMistake = state.rows;
      if (state.rows <= WARM_UP) return 'stable';
      const { count, mean, squares } = state.distances;
      const upper = mean + 2 * Math.sqrt(squares / Math.max(1, count - 1));
      const ratio = upper / state.highest;
      if (ratio > 1) state.highest = upper;
      if (ratio > 1 || count <= WARM_UP) return 'stable';
      return ratio < DRIFT_RATIO ? 'drift' : warnOnEntry(state, ratio < WARNING_RATIO);
    },
  };
}
