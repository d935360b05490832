import { choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

/** Of every rule base. */
export const ruleOptions = {
  maxRules: integerOption(20, [1, 200], 'The most rules in one rule base'),
  safetyWidth: numberOption(0.01, [0.001, 100], 'The least deviation of a rule along a standardised input (kfs)'),
  prune: numberOption(0.3, [0, 1], 'A rule goes when its significance is under this share of the mean (kprune)'),
  significance: choiceOption(
    'firing',
    ['firing', 'volume'],
    'What measures the part of the input space that a rule holds',
  ),
  newRuleOmega: numberOption(0.01, [1e-6, 100], 'How far a new rule may leave the consequent that it inherits'),
  decay: numberOption(1e-7, [0, 1e-4], 'Weight decay of the least-squares update'),
};
export type RuleOptions = ValuesOf<typeof ruleOptions>;

/** Of every system that learns chunk by chunk. */
export const chunkOptions = {
  ...ruleOptions,
  vigilance: numberOption(0.99, [0.01, 0.999999], 'The share of its own Gaussian that a rule is taken to cover'),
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
  'A row answered with more confidence is skipped; 1 skips none',
);
