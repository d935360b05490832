import { scalingOption } from '../../features/standardised.js';
import { choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

/** The options of all five systems. */
export const ruleOptions = {
  scaling: scalingOption,
  maxRules: integerOption(20, [1, 200], 'The most rules in one rule base'),
  safetyWidth: numberOption(0.01, [0.001, 100], 'The smallest deviation of a rule along a standardised input (kfs)'),
  prune: numberOption(
    0.3,
    [0, 1],
    'A rule is removed when its significance is under this fraction of the mean (kprune)',
  ),
  significance: choiceOption('firing', ['firing', 'volume'], "How a rule's part of the input space is measured"),
  newRuleOmega: numberOption(0.01, [1e-6, 100], 'How uncertain a new rule is of the consequent that it inherits'),
  decay: numberOption(1e-7, [0, 1e-4], 'Weight decay of the least-squares update'),
};
export type RuleOptions = ValuesOf<typeof ruleOptions>;

/** The options of the four systems that learn chunk by chunk. */
export const chunkOptions = {
  ...ruleOptions,
  vigilance: numberOption(
    0.99,
    [0.01, 0.999999],
    'The fraction of its Gaussian that a rule covers; rows outside it are novel',
  ),
  chunkRows: integerOption(500, [10, 1_000_000], 'The most labelled rows between two drift tests'),
  maxModels: integerOption(10, [1, 100], 'The most members or layers'),
  detector: choiceOption('quarters', ['quarters', 'first-cut'], "Where a chunk is cut; first-cut is the authors' way"),
  driftLevel: numberOption(0.001, [1e-12, 0.999], 'Significance level of a drift'),
  warningLevel: numberOption(0.005, [1e-12, 0.999], 'Significance level of a warning'),
};
export type ChunkOptions = ValuesOf<typeof chunkOptions>;

export const mergeOption = numberOption(0.005, [0, 1], 'Two models are redundant when their MICI is under this');
export const confidenceOption = numberOption(
  0.95,
  [0.5, 1],
  'A row predicted with more confidence is skipped; 1 skips none',
);
