import { numberOption, type ValuesOf } from '../../settings/options.js';
import { argmax, sum } from '../../support/arrays.js';
import { trainPClass } from './base-learners/pclass.js';
import { type Answers, argmin, assess, type Chunk, mistakes } from './chunk.js';
import type { ChunkSystem, Population } from './chunk-system.js';
import { type Model, predictor, shapeOf } from './evolving-learner.js';
import type { Lesson } from './lesson.js';
import { type ChunkOptions, chunkOptions } from './options.js';
import { GaussianSystem } from './rules/gaussian-system.js';
import { newRuleBase } from './rules/rule-base.js';
import { inputSignal, respond } from './watch.js';

/** Keeps a weight from underflowing to 0, from which it could not return. */
export const LEAST_WEIGHT = 1e-12;

export const ensembleOptions = {
  ...chunkOptions,
  penalty: numberOption(0.5, [0.001, 1], 'A mistake multiplies a voting weight by this, a right answer by 2 less this'),
};
export type EnsembleOptions = ValuesOf<typeof ensembleOptions>;

/** A pClass in either pENsemble. */
export interface Member extends Model {
  weight: number;
}

/** A member as it did on the current chunk. */
export interface Assessed extends Answers {
  member: Member;
}

/** The weighted mean of the members' outputs. */
const ensemblePredictor = predictor<Member>('pensemble-predict', (members, inputs) => {
  const total = sum(members.map((member) => member.weight));
  const { classes, inputs: width } = members[0].base;
  const scores = new Float32Array((inputs.length / width) * classes);
  for (const { base, weight } of members) {
    const outputs = new GaussianSystem(base).outputsFor(inputs);
    for (let at = 0; at < scores.length; at++) scores[at] += (weight / total) * outputs[at];
  }
  return scores;
});

function newMember(rows: Chunk, lesson: Lesson<ChunkOptions>): Member {
  return { base: trainPClass(newRuleBase(lesson.shape), rows, lesson), weight: 1 };
}

/** All of either pENsemble but how it learns a chunk. */
export const ofPClasses: Omit<ChunkSystem<Member, ChunkOptions>, 'learn'> = {
  predictor: ensemblePredictor,
  shape: (schema) => shapeOf(schema, 'linear'),
  begin: newMember,
};

/** Rewards or penalises every member on each row in turn, and leaves weights that sum to 1. */
export function reweigh(
  members: readonly Member[],
  { inputs, labels }: Chunk,
  { penalty }: EnsembleOptions,
): Assessed[] {
  const assessed = members.map((member) => {
    const outputs = new GaussianSystem(member.base).outputsFor(inputs);
    for (const wrong of mistakes(outputs, labels)) {
      member.weight = wrong
        ? Math.max(member.weight * penalty, LEAST_WEIGHT)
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
  ensemble: Population<Member>,
  kept: Assessed[],
  chunk: Chunk,
  selected: Chunk,
  lesson: Lesson<ChunkOptions>,
): void {
  const members = kept.map(({ member }) => member);
  const errors = kept.map(({ error }) => error);
  ensemble.models = members;
  respond(ensemble.watch, selected, inputSignal(chunk), lesson, {
    drift(rows) {
      if (members.length >= lesson.options.maxModels) members.splice(argmax(errors), 1);
      members.push(newMember(rows, lesson));
    },
    stable() {
      const best = argmin(errors);
      members[best] = { base: trainPClass(members[best].base, selected, lesson), weight: 1 };
    },
  });
}
