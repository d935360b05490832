import { integerOption, numberOption, type ValuesOf } from '../../../settings/options.js';
import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import { type Detector, type WarningZone, warnOnEntry } from './detector.js';

export const DDM_OPTIONS = {
  ddmWarmup: integerOption(30, [0, 1e9], 'ddm: labels before it may warn'),
  ddmWarning: numberOption(2, [0, 1e6], 'ddm: standard errors for a warning'),
  ddmDrift: numberOption(3, [0, 1e6], 'ddm: standard errors for a drift'),
};

export interface DdmState extends WarningZone {
  errors: Moments;
  /** The error rate and its standard error, at the time when their sum was lowest. */
  bestRate: number;
  bestDeviation: number;
}

/**
 * The drift detection method (Gama and others 2004): the error rate has risen by some standard errors over its lowest.
 * The limit must be exceeded, as in MOA, so a model that makes no mistakes raises no alarm.
 */
export function ddm({ ddmWarmup, ddmWarning, ddmDrift }: ValuesOf<typeof DDM_OPTIONS>): Detector<DdmState> {
  return {
    start: () => ({ errors: newMoments(), bestRate: 1, bestDeviation: 1, inWarningZone: false }),
    update(state, error) {
      addToMoments(state.errors, error);
      const { count, mean: rate } = state.errors;
      if (count <= ddmWarmup) return 'stable';
      const deviation = Math.sqrt((rate * (1 - rate)) / count);
      const upper = rate + deviation;
      if (upper <= state.bestRate + state.bestDeviation) {
        state.bestRate = rate;
        state.bestDeviation = deviation;
      }
      if (upper > state.bestRate + ddmDrift * state.bestDeviation) return 'drift';
      return warnOnEntry(state, upper > state.bestRate + ddmWarning * state.bestDeviation);
    },
  };
}
