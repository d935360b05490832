import { booleanOption, choiceOption, integerOption, numberOption, type ValuesOf } from '../../settings/options.js';

const ROWS = [0, 1_000_000_000] as const;
/** The paper's largest chunk. For larger ones, retraining after every 1% and ranking after every label is too slow. */
const PAPER_CHUNK_ROWS = 2000;
const LARGE_CHUNK_ROUNDS = 4;

export const ENSEMBLE_OPTIONS = {
  trees: integerOption(10, [1, 1000], 'Trees in the ensemble, one per batch (k)'),
  weights: choiceOption(
    'validated',
    ['validated', 'paper', 'variance', 'accuracy'],
    'Voting weights: by error on bought rows that the tree has not seen, or on its own training rows as published',
  ),
  prune: booleanOption(true, 'Prune the trees'),
  confidence: numberOption(0.25, [0.0001, 0.5], 'Confidence of the pruning; lower prunes more'),
  minLeaf: integerOption(2, [1, 1_000_000], 'The fewest rows that at least two branches of a split must have'),
};

export const QUERY_OPTIONS = {
  selection: choiceOption(
    'variance',
    ['variance', 'uncertainty', 'ensemble-uncertainty', 'random'],
    'Which rows are bought after the seed',
  ),
  seedShare: numberOption(0.025, [0, 1], 'Fraction of a batch that is labelled at random first, within the budget'),
  retrainEvery: integerOption(0, ROWS, 'Labels bought between two trainings of the new tree; 0 chooses by batch size'),
  rankEvery: integerOption(0, ROWS, 'Labels bought between two rankings by variance; 0 chooses by batch size'),
};

export const SELF_TRAINING_OPTIONS = {
  beta: numberOption(0.1, [0, 1], 'Largest fraction of a batch that gets a pseudo-label'),
  gamma: integerOption(0, ROWS, 'Pseudo-labels per round; 0 chooses by batch size'),
  teacher: choiceOption(
    'tree',
    ['tree', 'ensemble', 'oracle'],
    'Who gives the pseudo-labels: the new tree or all trees; oracle reads hidden labels',
  ),
  betaCountsSeed: booleanOption(false, "Count the seed rows towards beta, as the paper's listing does"),
};

export const GUARD_OPTIONS = {
  guard: choiceOption(
    'holdout',
    ['holdout', 'seed', 'agreement', 'oracle', 'none'],
    'What a round of self-training is checked against; oracle reads hidden labels',
  ),
};

export const ALL_OPTIONS = { ...ENSEMBLE_OPTIONS, ...QUERY_OPTIONS, ...SELF_TRAINING_OPTIONS, ...GUARD_OPTIONS };

/** Every learner of the family is one choice of these. */
export type DsesalOptions = ValuesOf<typeof ALL_OPTIONS>;

/** How many of `total` rows are labelled in one round. `chosen` is the option's value. */
export function roundSize(chosen: number, chunkRows: number, total: number): number {
  if (chosen > 0) return chosen;
  return Math.max(
    1,
    chunkRows > PAPER_CHUNK_ROWS ? Math.ceil(total / LARGE_CHUNK_ROUNDS) : Math.round(chunkRows / 100),
  );
}

/** Labels bought on one ranking. The uncertainty of a single tree changes only when the tree does. */
export function rankingSize({ rankEvery, selection }: DsesalOptions, chunkRows: number): number {
  if (selection !== 'variance') return Number.POSITIVE_INFINITY;
  return rankEvery || (chunkRows > PAPER_CHUNK_ROWS ? Number.POSITIVE_INFINITY : 1);
}
