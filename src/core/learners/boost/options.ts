import { booleanOption, choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

export const BOOST_OPTIONS = {
  rounds: integerOption(100, [1, 2000], 'Trees in a full forest'),
  rate: numberOption(0.1, [0.001, 1], 'Learning rate of a full forest'),
  leaves: integerOption(63, [2, 255], 'Most leaves of a tree; with few labels, trees are smaller'),
  leafRows: integerOption(3, [1, 100_000], 'Fewest sampled rows in a leaf'),
  l2: numberOption(1, [0.001, 1e6], 'Penalty on the scores in a leaf; it rises with many labels'),
  bins: integerOption(63, [2, 254], 'Most bins of a numeric feature'),
  featureShare: numberOption(0.7, [0.001, 1], 'Fraction of the features that each tree may split on'),
  sampleBelow: numberOption(
    0.5,
    [0, 1],
    'Rows with a smaller error are subsampled in the search for splits; 0 uses all',
  ),
  capacity: integerOption(250_000, [16, 10_000_000], 'Most labelled rows kept; fewer are kept if rows are very wide'),
  growth: numberOption(0.12, [0.01, 10], 'A full forest is refitted when its labels have grown by this fraction'),
  windows: integerOption(6, [0, 10], 'Fast forests over recent labels, each over 4 times as many as the one before'),
  shortestWindow: integerOption(32, [4, 1_000_000], 'Labels in the shortest window'),
  fastRounds: integerOption(30, [1, 2000], 'Trees in a fast forest'),
  fastRate: numberOption(0.2, [0.001, 1], 'Learning rate of a fast forest'),
  linear: integerOption(2, [0, 4], 'Linear members, each with 6 times the step of the one before'),
  linearStep: numberOption(0.3, [0.001, 10], 'Step size of the slowest linear member'),
  distanceMembers: booleanOption(true, 'Use kernel ridge, class means and nearest neighbours over the latest labels'),
  tokenModel: booleanOption(true, 'Correct the probabilities by ids, categories and words'),
  changeModel: booleanOption(
    true,
    'Correct the probabilities by how a row differs from those before, and by the latest errors',
  ),
  classWeights: choiceOption('none', ['none', 'balanced'], 'With balanced, every class counts the same, however rare'),
  discountRuns: booleanOption(true, 'Count each label for less when errors come in runs'),
  driftThreshold: numberOption(10, [1, 1e9], 'Log-likelihood ratio at which a rise in errors counts as drift'),
  selfTraining: numberOption(0, [0, 1], 'Fraction of the unlabelled rows that are offered a pseudo-label'),
  confidence: numberOption(0.9, [0, 1], 'Probability that a pseudo-label needs'),
};

export type BoostOptions = ValuesOf<typeof BOOST_OPTIONS>;
