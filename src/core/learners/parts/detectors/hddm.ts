import { numberOption, type ValuesOf } from '../../../settings/options.js';
import { addToMoments, type Moments, newMoments } from '../../../statistics/moments.js';
import { hoeffdingBound } from '../hoeffding-bound.js';
import { type Detector, type Levels, type WarningZone, warnOnEntry } from './detector.js';

const DRIFT_LEVEL = 0.001;
const WARNING_LEVEL = 0.005;

export const HDDM_OPTIONS = {
  hddmWeight: numberOption(0.05, [1e-6, 1], 'hddm-w: the weight of the latest error in a weighted mean (lambda)'),
};

/** Both tests cut the series where the upper bound of its mean was lowest. */
interface Cut extends WarningZone {
  lowestBound: number;
}

export interface HddmState extends Cut {
  errors: Moments;
  countAtCut: number;
  meanAtCut: number;
}

/** HDDM with the A-test (Frías-Blanco and others 2015): the mean has risen since the cut by more than Hoeffding's bound. */
export function hddm({ drift = DRIFT_LEVEL, warning = WARNING_LEVEL }: Levels = {}): Detector<HddmState> {
  return {
    start: () => ({ errors: newMoments(), countAtCut: 0, meanAtCut: 0, lowestBound: Infinity, inWarningZone: false }),
    update(state, error) {
      addToMoments(state.errors, error);
      const { count, mean } = state.errors;
      const upper = mean + hoeffdingBound(1, count, drift);
      if (upper <= state.lowestBound) {
        state.lowestBound = upper;
        state.countAtCut = count;
        state.meanAtCut = mean;
        return warnOnEntry(state, false);
      }
      const rise = mean - state.meanAtCut;
      const effectiveCount = (state.countAtCut * count) / (count - state.countAtCut);
      if (rise >= hoeffdingBound(1, effectiveCount, drift / 2)) return 'drift';
      return warnOnEntry(state, rise >= hoeffdingBound(1, effectiveCount, warning / 2));
    },
  };
}

/** An exponentially weighted mean that starts at its first value. */
interface WeightedMean {
  isEmpty: boolean;
  mean: number;
  squaredWeights: number;
}

export interface WeightedHddmState extends Cut {
  all: WeightedMean;
  beforeCut: WeightedMean;
  afterCut: WeightedMean;
}

function newWeightedMean(): WeightedMean {
  return { isEmpty: true, mean: 0, squaredWeights: 1 };
}

function addToWeightedMean(series: WeightedMean, value: number, weight: number): void {
  series.mean = series.isEmpty ? value : weight * value + (1 - weight) * series.mean;
  series.squaredWeights = weight ** 2 + (1 - weight) ** 2 * series.squaredWeights;
  series.isEmpty = false;
}

/** HDDM with the W-test, which compares weighted means. McDiarmid's bound is Hoeffding's with an effective count. */
export function weightedHddm({
  drift = DRIFT_LEVEL,
  warning = WARNING_LEVEL,
  hddmWeight,
}: Levels & ValuesOf<typeof HDDM_OPTIONS>): Detector<WeightedHddmState> {
  return {
    start: () => ({
      all: newWeightedMean(),
      beforeCut: newWeightedMean(),
      afterCut: newWeightedMean(),
      lowestBound: Infinity,
      inWarningZone: false,
    }),
    update(state, error) {
      addToWeightedMean(state.all, error, hddmWeight);
      const upper = state.all.mean + hoeffdingBound(1, 1 / state.all.squaredWeights, drift);
      if (upper < state.lowestBound) {
        state.lowestBound = upper;
        state.beforeCut = { ...state.all };
        state.afterCut = newWeightedMean();
      } else addToWeightedMean(state.afterCut, error, hddmWeight);
      const rise = state.afterCut.mean - state.beforeCut.mean;
      const effectiveCount = 1 / (state.beforeCut.squaredWeights + state.afterCut.squaredWeights);
      if (rise > hoeffdingBound(1, effectiveCount, drift)) return 'drift';
      return warnOnEntry(state, rise > hoeffdingBound(1, effectiveCount, warning));
    },
  };
}
