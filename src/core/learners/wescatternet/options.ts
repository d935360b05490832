import { scalingOption } from '../../features/standardised.js';
import { booleanOption, choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

/** The paper's symbols and equation numbers are in brackets. */
export const OPTIONS = {
  gamma: numberOption(0.7, [0, 50], 'How fast membership falls with distance from a hyperplane (gamma, 2)'),
  fac: numberOption(0.3, [0, 1], 'Reward and penalty factor of a voting weight (fac, 5 and 6)'),
  delta: numberOption(0.001, [0, 1], 'Chance of a false drift alarm in one test; 0 switches detection off (delta, 8)'),
  k3: numberOption(0.2, [-10, 10], 'Every weight of a new rule (k3, 15)'),
  k4: numberOption(0.4, [0, 10], 'Largest distance between rules that merge (k4, 27)'),
  k5: numberOption(0.6, [0, 1], 'Smallest dihedral angle, as a fraction of pi, between rules that merge (k5, 27)'),
  omega: numberOption(100, [1e-6, 1e6], 'Initial covariance of a rule (omega, 15)'),
  decay: numberOption(3e-7, [0, 1e-3], 'Weight decay of FWGRLS (alpha, 19)'),
  coverage: numberOption(0.6065, [0, 1], 'Firing strength that earns a learner a reward (4)'),
  weightFloor: numberOption(0.001, [1e-12, 1], 'Smallest voting weight before normalising'),
  audit: integerOption(16, [0, 100], 'Most penalties that a learner carries for mistakes on bought labels; 0 for none'),
  pruneLearners: booleanOption(true, 'Remove learners with a low voting weight (9)'),
  maxLearners: integerOption(10, [1, 100], 'Most learners in the ensemble'),
  growRules: booleanOption(true, 'Add a rule when the bias rises (13)'),
  pruneRules: booleanOption(true, 'Remove a rule when the variance rises (14)'),
  maxRules: integerOption(12, [1, 100], 'Most rules that a learner grows to'),
  grace: integerOption(30, [1, 1e6], 'Rows between two changes to the rules'),
  forgetting: numberOption(0.9, [0.5, 1], 'Smallest forgetting factor of the input mean; 1 for none (11)'),
  augment: booleanOption(true, 'Learn a noisy copy of each labelled row (17)'),
  noise: numberOption(0.001, [0, 10], 'Variance of that noise'),
  pseudo: booleanOption(true, 'Learn from pseudo-labels (17)'),
  confidence: numberOption(0.55, [0, 1], 'Confidence that every learner needs for a pseudo-label (18)'),
  regulariser: choiceOption('pull', ['pull', 'printed', 'none'], 'What limits the effect of pseudo-labelled rows (23)'),
  strength: numberOption(1, [0, 1], 'Strength of the pull back to the weights from real labels'),
  supportFloor: numberOption(0.02, [0, 1], "Fraction of its partition's rows that a rule must win to enter fusion"),
  z: integerOption(0, [0, 100], 'Rules left by fusion; 0 chooses among 3, 5, 8 and 10 (Z, 28)'),
  sample: integerOption(400, [1, 100_000], 'Most labelled rows on which fusion ranks rules and chooses Z'),
  review: integerOption(
    100,
    [1, 100_000],
    'With small batches, rule growth, drift tests and fusion wait for this many labels',
  ),
  block: integerOption(4096, [1, 8192], 'Most rows in one FWGRLS update; 1 is the row-by-row form'),
  scaling: scalingOption,
};

export type Options = ValuesOf<typeof OPTIONS>;
