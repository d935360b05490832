import type { LabelOracle, Revealed } from '../../learner.js';
import { type BatchRows, type ChunkTraining, indicesOfLargest, join } from './chunk.js';
import { createGuard, hasFallen } from './guard.js';
import { corrected } from './hidden-labels.js';
import { type DsesalOptions, roundSize } from './options.js';
import { brierScore, vote, weightedTrees } from './voting.js';
import { byAccuracy } from './weights.js';

/** Steps 5.1 to 5.3: the rows whose predicted label adds the least variance, with that label. */
function mostConfidentRows(
  chunk: BatchRows,
  training: ChunkTraining,
  pool: Uint32Array,
  count: number,
  options: DsesalOptions,
): Revealed {
  const teacher =
    options.teacher === 'ensemble'
      ? byAccuracy([...chunk.earlierTrees, training.newest], training.labelled)
      : weightedTrees([training.newest], [1]);
  const { labels, tops, squares } = vote(teacher, pool);
  const confidences = new Float64Array(pool.length);
  for (let at = 0; at < pool.length; at++) confidences[at] = -brierScore(squares[at], tops[at]);
  const places = indicesOfLargest(confidences, count);
  return { rows: places.map((at) => pool[at]), labels: Uint16Array.from(places, (at) => labels[at]) };
}

/**
 * The rows that may get a pseudo-label, and how many of them. Enough rows must remain to spend the budget on.
 * If too few would remain, only rows that have no label to buy get a pseudo-label.
 */
function candidates(chunk: BatchRows, oracle: LabelOracle, bought: Uint32Array, cap: number): [Uint32Array, number] {
  const free = chunk.except(chunk.shuffled, bought);
  const available = oracle.available();
  const spare = available.length - oracle.remaining;
  const unlabelled = free.length - available.length;
  if (spare >= cap || spare >= unlabelled) return [free, Math.min(cap, spare)];
  return [chunk.except(free, available), Math.min(cap, unlabelled)];
}

/** Step 5: the new tree learns its most confident predictions in rounds, until the cap or a rollback. */
export function selfTrain(
  chunk: BatchRows,
  seeded: ChunkTraining,
  oracle: LabelOracle,
  options: DsesalOptions,
): { training: ChunkTraining; rolledBack: boolean } {
  const cap = Math.round(options.beta * chunk.rows) - (options.betaCountsSeed ? seeded.set.size : 0);
  if (cap <= 0) return { training: seeded, rolledBack: false };
  const guard = createGuard(options.guard, chunk, seeded, oracle);
  const [pool, limit] = candidates(chunk, oracle, join(seeded.labelled, guard.heldOut).rows, cap);
  const perRound = roundSize(options.gamma, chunk.rows, limit);
  const scores = [guard.score(seeded.newest)];
  let training = seeded;
  let rolledBack = false;
  while (training.pseudoLabelled.rows.length < limit && !rolledBack) {
    const count = Math.min(perRound, limit - training.pseudoLabelled.rows.length);
    const confident = mostConfidentRows(
      chunk,
      training,
      chunk.except(pool, training.pseudoLabelled.rows),
      count,
      options,
    );
    const taught = options.teacher === 'oracle' ? corrected(oracle, confident, chunk.layout.classes) : confident;
    const next = chunk.retrain({ ...training, pseudoLabelled: join(training.pseudoLabelled, taught) }, taught);
    scores.push(guard.score(next.newest));
    rolledBack = hasFallen(scores);
    if (!rolledBack) training = next;
  }
  return { training: guard.heldOut.rows.length > 0 ? chunk.retrain(training, guard.heldOut) : training, rolledBack };
}
