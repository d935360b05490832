import type { Revealed } from '../../learner.js';
import { NO_LABEL } from '../../schema.js';
import { argmax, concatenate, gatherRows, indices } from '../../support/arrays.js';
import type { Random } from '../../support/random.js';
import { type PartitionedBatch, revealedIn, type Task } from '../../task.js';
import type { Examples } from './forests/store.js';
import type { BoostOptions } from './options.js';
import { type VotingMembers, vote } from './vote.js';

export const gatherTask: Task<Uint32Array, Float32Array> = {
  name: 'boost-gather',
  run: (chosen, features, { rows }) => gatherRows(features, features.length / rows, chosen),
};

/** Fetched by partition, so a large batch is never in memory as a whole. */
export async function fetchRows(batch: PartitionedBatch, revealed: Revealed): Promise<Examples> {
  const parts = await batch.map(gatherTask, (part) => revealedIn(revealed, part).rows);
  return { features: concatenate(parts), labels: revealed.labels };
}

export type ThinnedRows = Examples & { spacing: number };

/** At most `count` of the rows, evenly spread: one in every `spacing`. */
export function thinOut(rows: Examples, count: number): ThinnedRows {
  const spacing = Math.ceil(rows.labels.length / count);
  if (spacing === 1) return { features: rows.features, labels: rows.labels, spacing };
  const chosen = indices(Math.ceil(rows.labels.length / spacing)).map((at) => at * spacing);
  const features = gatherRows(rows.features, rows.features.length / rows.labels.length, chosen);
  return { features, labels: Uint16Array.from(chosen, (row) => rows.labels[row]), spacing };
}

/** Self-training: draws a random fraction of the unbought rows, and labels those that are predicted with confidence. */
export function pseudoLabel(
  batch: PartitionedBatch,
  bought: Uint32Array,
  votingMembers: VotingMembers,
  { selfTraining, confidence }: BoostOptions,
  random: Random,
): Examples & { pseudoLabels: Int16Array } {
  const { classes } = votingMembers;
  const width = batch.features().length / batch.rows;
  const taken = new Set(bought);
  const offered = indices(batch.rows).filter((row) => !taken.has(row) && random.uniform() < selfTraining);
  const scores = vote(votingMembers, gatherRows(batch.features(), width, offered), offered.length);
  const pseudoLabels = new Int16Array(batch.rows).fill(NO_LABEL);
  offered.forEach((row, at) => {
    const best = argmax(scores, at * classes, classes);
    if (scores[at * classes + best] >= confidence) pseudoLabels[row] = best;
  });
  const sure = offered.filter((row) => pseudoLabels[row] !== NO_LABEL);
  const labels = Uint16Array.from(sure, (row) => pseudoLabels[row]);
  return { features: gatherRows(batch.features(), width, sure), labels, pseudoLabels };
}
