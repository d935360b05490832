import { numberOption, type ValuesOf } from '../../../settings/options.js';
import { argmax, sum } from '../../../support/arrays.js';
import { trainPClass } from '../base-learners/pclass.js';
import { argmin, assess, type Chunk, type ChunkResult, mistakes } from '../chunks/chunk.js';
import type { ChunkSystem, ModelSet } from '../chunks/chunk-system.js';
import { handleDrift, inputSignal } from '../chunks/drift-handling.js';
import { predictor, type RuleModel, shapeOf, widenModel } from '../evolving-learner.js';
import { type ChunkOptions, chunkOptions } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { newRuleBase } from '../rules/rule-base.js';
import type { TrainingContext } from '../training-context.js';

/** Keeps a weight above 0, because a weight of 0 could never rise again. */
export const MIN_WEIGHT = 1e-12;

export const ensembleOptions = {
  ...chunkOptions,
  penalty: numberOption(
    0.5,
    [0.001, 1],
    'A mistake multiplies a voting weight by this, and a right prediction by 2 minus this',
  ),
};
export type EnsembleOptions = ValuesOf<typeof ensembleOptions>;

/** A pClass classifier with its voting weight. */
export interface PClassMember extends RuleModel {
  weight: number;
}

/** A member with its result on the current chunk. */
export interface AssessedMember extends ChunkResult {
  member: PClassMember;
}

/** The weighted mean of the members' outputs. */
const ensemblePredictor = predictor<PClassMember>('pensemble-predict', (members, inputs) => {
  const total = sum(members.map((member) => member.weight));
  const { classes, inputs: width } = members[0].base;
  const scores = new Float32Array((inputs.length / width) * classes);
  for (const { base, weight } of members) {
    const outputs = new GaussianSystem(base).outputsFor(inputs);
    for (let at = 0; at < scores.length; at++) scores[at] += (weight / total) * outputs[at];
  }
  return scores;
});

function newMember(rows: Chunk, context: TrainingContext<ChunkOptions>): PClassMember {
  return { base: trainPClass(newRuleBase(context.shape), rows, context), weight: 1 };
}

/** The voting and the first member that pENsemble and pENsemble+ share. Each adds its own training step. */
export const pClassEnsemble: Omit<ChunkSystem<PClassMember, ChunkOptions>, 'learn'> = {
  predictor: ensemblePredictor,
  shape: (schema) => shapeOf(schema, 'linear'),
  watches: 'inputs',
  widen: widenModel,
  trainFirst: newMember,
};

/** Rewards or penalises every member on each row in turn, and leaves weights that sum to 1. */
export function reweigh(
  members: readonly PClassMember[],
  { inputs, labels }: Chunk,
  { penalty }: EnsembleOptions,
): AssessedMember[] {
  const assessed = members.map((member) => {
    const outputs = new GaussianSystem(member.base).outputsFor(inputs);
    for (const wrong of mistakes(outputs, labels)) {
      member.weight = wrong
        ? Math.max(member.weight * penalty, MIN_WEIGHT)
        : Math.min(member.weight * (2 - penalty), 1);
    }
    return { member, ...assess(outputs, labels) };
  });
  const total = sum(members.map((member) => member.weight));
  for (const member of members) member.weight /= total;
  return assessed;
}

/**
 * Makes the `kept` members the ensemble, and tests the inputs of `chunk`. A drift adds a member, in place of the worst
 * if there is no room. Without one, the best member learns `selected` and gets the full weight.
 */
export function adapt(
  ensemble: ModelSet<PClassMember>,
  kept: AssessedMember[],
  chunk: Chunk,
  selected: Chunk,
  context: TrainingContext<ChunkOptions>,
): void {
  const members = kept.map(({ member }) => member);
  const errors = kept.map(({ error }) => error);
  ensemble.models = members;
  handleDrift(ensemble.drift, selected, inputSignal(chunk), context, {
    drift(rows) {
      if (members.length >= context.options.maxModels) members.splice(argmax(errors), 1);
      members.push(newMember(rows, context));
    },
    stable() {
      const best = argmin(errors);
      members[best] = { base: trainPClass(members[best].base, selected, context), weight: 1 };
    },
  });
}
