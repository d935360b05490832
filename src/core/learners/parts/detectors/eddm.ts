import { integerOption, numberOption, type ValuesOf } from '../../../settings/options.js';
import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import { type Detector, type WarningZone, warnOnEntry } from './detector.js';

export const EDDM_OPTIONS = {
  eddmWarmup: integerOption(30, [0, 1e9], 'eddm: mistakes before it may warn'),
  eddmWarning: numberOption(0.95, [0, 1], 'eddm: fraction of the longest distance for a warning'),
  eddmDrift: numberOption(0.9, [0, 1], 'eddm: the same for a drift'),
};

export interface EddmState extends WarningZone {
  rows: number;
  lastMistake: number;
  /** Of the distances between mistakes. */
  distances: Moments;
  /** The highest value so far of their mean plus two deviations. */
  highest: number;
}

/** The early drift detection method (Baena-García and others 2006): mistakes come closer together than they did. */
export function eddm({ eddmWarmup, eddmWarning, eddmDrift }: ValuesOf<typeof EDDM_OPTIONS>): Detector<EddmState> {
  return {
    start: () => ({ rows: 0, lastMistake: 0, distances: newMoments(), highest: 0, inWarningZone: false }),
    update(state, error) {
      state.rows++;
      if (error === 0) return 'stable';
      addToMoments(state.distances, state.rows - state.lastMistake);
      state.lastMistake = state.rows;
      if (state.rows <= eddmWarmup) return 'stable';
      const { count, mean, squares } = state.distances;
      const upper = mean + 2 * Math.sqrt(squares / Math.max(1, count - 1));
      const ratio = upper / state.highest;
      if (ratio > 1) state.highest = upper;
      if (ratio > 1 || count <= eddmWarmup) return 'stable';
      return ratio < eddmDrift ? 'drift' : warnOnEntry(state, ratio < eddmWarning);
    },
  };
}
