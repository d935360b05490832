import { booleanOption, integerOption, numberOption, type ValuesOf, withDefaults } from '../../../settings/options.js';
import { DETECTOR_OPTIONS, detectorOption } from '../../parts/detectors/index.js';
import { TREE_OPTIONS } from '../options.js';
import { MOST_MEGABYTES, type SplitOptions } from '../tree/workspace.js';

/** The options of every ensemble, with the defaults of leveraging bagging. */
export const ENSEMBLE_OPTIONS = {
  members: integerOption(10, [1, 10_000], 'Trees in the ensemble'),
  meanWeight: numberOption(6, [0.01, 100], 'Mean of the Poisson weight that a member gives a row (lambda)'),
  detectDrift: booleanOption(true, 'Replace trees when a drift is detected'),
  detector: detectorOption,
  driftLevel: numberOption(0.002, [1e-300, 1], 'Significance level of a drift, for ADWIN and HDDM'),
  ...DETECTOR_OPTIONS,
  ...TREE_OPTIONS,
  megabytes: numberOption(
    640,
    [0.001, MOST_MEGABYTES],
    'Memory for all trees. A tree stops growing when it has used its part',
  ),
};

/** The options of the ensembles whose trees see subsets of the features, with the defaults of `srp`. */
export const SUBSET_OPTIONS = {
  ...withDefaults(ENSEMBLE_OPTIONS, { members: 100, gracePeriod: 50, splitConfidence: 0.01, driftLevel: 1e-5 }),
  features: numberOption(0.6, [0, 1], 'Fraction of the features in each random subset'),
  weightedVote: booleanOption(true, "Weight each member's vote by its accuracy"),
};

export function splitOptionsOf({
  gracePeriod,
  splitConfidence,
  tieThreshold,
  splitPoints,
  leafPrediction,
}: ValuesOf<typeof TREE_OPTIONS>): SplitOptions {
  return { gracePeriod, splitConfidence, tieThreshold, splitPoints, leafPrediction };
}
