import { PROBABILITY_SUMS, sumProbabilities } from '../../../kernels/scoring/index.js';
import { addInto, sum } from '../../support/arrays.js';
import { defineMetric } from '../metric.js';

export interface ProbabilitySums {
  /** Whether the scores of every row so far were probabilities. */
  valid: boolean;
  /** As `sumProbabilities` lays them out. */
  cells: Float64Array;
}

/** The rows whose probability is in one tenth of the range: their mean probability, and the fraction that came true. */
export interface CalibrationBin {
  rows: number;
  predicted: number;
  observed: number;
}

/** The bins that have rows. Null if the scores are not probabilities. */
export function calibrationOf({ valid, cells }: ProbabilitySums): CalibrationBin[] | null {
  if (!valid) return null;
  const bins: CalibrationBin[] = [];
  for (let at = 2; at < PROBABILITY_SUMS.length; at += 3) {
    const rows = cells[at];
    if (rows > 0)
      bins.push({ rows, predicted: cells[at + 1] / PROBABILITY_SUMS.units / rows, observed: cells[at + 2] / rows });
  }
  return bins;
}

/**
 * Log loss and the Brier score as scikit-learn defines them, and the expected calibration error over ten equal bins. That
 * is about the positive class's probability, or without such a class about the predicted one's.
 */
export const probabilities = defineMetric({
  figures: {
    logLoss: { name: 'log-loss', heading: 'Log loss', unit: 'loss' },
    brier: { name: 'brier', heading: 'Brier score', unit: 'loss' },
    calibrationError: { name: 'calibration-error', heading: 'Calibration error', unit: 'loss' },
  },
  empty: ({ givesProbabilities = true }): ProbabilitySums => ({
    valid: givesProbabilities,
    cells: new Float64Array(givesProbabilities ? PROBABILITY_SUMS.length : 0),
  }),
  add(sums, { scores, labels }, rules) {
    sums.valid &&= sumProbabilities(scores, labels, rules, sums.cells);
  },
  merge(sums, other) {
    sums.valid &&= other.valid;
    if (sums.valid) addInto(sums.cells, other.cells);
  },
  mirror({ valid, cells }) {
    const mirrored = cells.slice();
    for (let bin = 0; valid && bin < PROBABILITY_SUMS.bins; bin++) {
      const [rows, claimed, hits] = cells.subarray(2 + 3 * (PROBABILITY_SUMS.bins - 1 - bin));
      mirrored.set([rows, rows * PROBABILITY_SUMS.units - claimed, rows - hits], 2 + 3 * bin);
    }
    return { valid, cells: mirrored };
  },
  values(sums, { classes }) {
    const bins = calibrationOf(sums) ?? [];
    const rows = sum(bins.map((bin) => bin.rows)) || Number.NaN;
    const [loss, error] = [0, 1].map((at) => sums.cells[at] / PROBABILITY_SUMS.units / rows);
    return {
      logLoss: Math.max(0, loss),
      // Two classes have the same error, and it counts once.
      brier: classes === 2 ? error / 2 : error,
      calibrationError: sum(bins.map((bin) => bin.rows * Math.abs(bin.predicted - bin.observed))) / rows,
    };
  },
});
