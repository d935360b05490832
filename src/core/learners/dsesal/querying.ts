import type { LabelOracle, Revealed } from '../../learner.js';
import { type BatchRows, type ChunkTraining, indicesOfLargest, join, NO_ROWS } from './chunk.js';
import { type DsesalOptions, rankingSize, roundSize } from './options.js';
import { vote, type WeightedTrees, weightedTrees } from './voting.js';
import { byAccuracy, byVariance } from './weights.js';

function uncertainty(voters: WeightedTrees, rows: Uint32Array): Float64Array {
  const uncertainties = vote(voters, rows).tops;
  for (let place = 0; place < rows.length; place++) uncertainties[place] = 1 - uncertainties[place];
  return uncertainties;
}

/** Scores rows for querying, highest first. `labelled` may hold rows that the new tree has not learned yet. */
type Priority = (
  chunk: BatchRows,
  training: ChunkTraining,
  labelled: Revealed,
  rows: Uint32Array,
  isFirst: boolean,
) => Float64Array;

const PRIORITIES: Record<DsesalOptions['selection'], Priority> = {
  variance: ({ earlierTrees }, { newest }, labelled, rows, isFirst) =>
    vote((isFirst ? byAccuracy : byVariance)([...earlierTrees, newest], labelled), rows).losses,
  uncertainty: (_chunk, { newest }, _labelled, rows) => uncertainty(weightedTrees([newest], [1]), rows),
  'ensemble-uncertainty': ({ earlierTrees }, { newest }, labelled, rows) =>
    uncertainty(byAccuracy([...earlierTrees, newest], labelled), rows),
  random: (_chunk, _draft, _labelled, rows) => new Float64Array(rows.length),
};

/** Steps 6 to 11: spends the rest of the budget on the rows of highest priority, and retrains the new tree as it goes. */
export function query(
  chunk: BatchRows,
  start: ChunkTraining,
  oracle: LabelOracle,
  options: DsesalOptions,
): ChunkTraining {
  if (oracle.remaining === 0) return start;
  const isAvailable = chunk.marks(oracle.available());
  let pool: Uint32Array = chunk.except(chunk.shuffled, start.labelled.rows).filter((row) => isAvailable[row]);
  const perRound = roundSize(options.retrainEvery, chunk.rows, oracle.remaining);
  const perRanking = rankingSize(options, chunk.rows);
  let training = start;
  let fresh = NO_ROWS;
  while (oracle.remaining > 0) {
    const isFirst = training === start && fresh === NO_ROWS;
    const priorities = PRIORITIES[options.selection](chunk, training, join(training.labelled, fresh), pool, isFirst);
    const count = Math.min(perRanking, perRound - fresh.rows.length, oracle.remaining);
    const bought = oracle.ask(indicesOfLargest(priorities, count).map((place) => pool[place]));
    pool = chunk.except(pool, bought.rows);
    fresh = join(fresh, bought);
    if (fresh.rows.length < perRound && oracle.remaining > 0) continue;
    training = chunk.retrain(training, fresh);
    fresh = NO_ROWS;
  }
  return training;
}
