import { plainRows } from '../../../kernels/evolving/plain-rows.js';
import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import type { Learner, Revealed } from '../../learner.js';
import { oneHotWidth, type Schema } from '../../schema.js';
import { concatenate, sum } from '../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { PartitionedBatch, Task } from '../../task.js';
import { encodingOf } from '../parts/encoding.js';
import { newScaler, type Scaler, updateScaler } from '../parts/scaler.js';
import type { Events } from './lesson.js';
import { forInference, type RuleBase, ruleSize, type Shape } from './rules/rule-base.js';

const STATE_VERSION = 1;

/** A member of an ensemble, or a layer of a stack. */
export interface Model {
  base: RuleBase;
}

export type Predictor<M extends Model> = Task<{ encoding: Encoding; models: M[] }, Float32Array>;

/** One of the five systems. Its state is plain data that `learn` changes in place. */
export interface System<M extends Model, State extends { models: M[] }> {
  predictor: Predictor<M>;
  start: State;
  learn(state: State, batch: PartitionedBatch, revealed: Revealed, encoding: Encoding): Promise<Events> | Events;
}

/** The task that scores a partition, given how one or more models score encoded rows. */
export function predictor<M extends Model>(
  name: string,
  score: (models: M[], inputs: Float32Array) => Float32Array,
): Predictor<M> {
  return { name, run: ({ encoding, models }, features) => score(models, plainRows(encoding, features)) };
}

/** What the systems have in common as learners: scaling, buying labels, predicting by partition and snapshots. */
export function evolvingLearner<M extends Model, State extends { models: M[] }>(
  system: System<M, State>,
  schema: Schema,
  snapshot?: Snapshot,
): Learner<PartitionedBatch> {
  const saved = snapshot
    ? unpack<{ scaler: Scaler; state: State }>(STATE_VERSION, snapshot)
    : { scaler: newScaler(schema), state: system.start };
  const { state } = saved;
  const classes = schema.classes.length;
  let encoding = encodingOf(schema, saved.scaler);
  return {
    async predict(batch) {
      if (state.models.length === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
      const models = state.models.map((model) => ({ ...model, base: forInference(model.base) }));
      return concatenate(await batch.map(system.predictor, () => ({ encoding, models })));
    },
    async learn(batch, oracle) {
      const scaler = await updateScaler(saved.scaler, batch);
      if (scaler !== saved.scaler) encoding = encodingOf(schema, scaler);
      saved.scaler = scaler;
      const events = await system.learn(state, batch, oracle.draw(), encoding);
      return { models: state.models.length, rules: sum(state.models.map(({ base }) => base.rules.length)), events };
    },
    snapshot: async () => pack(STATE_VERSION, saved),
  };
}

export function caveat(baseLearner: string): string {
  return `Its base learner, ${baseLearner}, is a reconstruction: the authors' own is not published in readable form.`;
}

/** The shape of a rule base over a stream's encoded rows. The square of a one-hot input would add nothing. */
export function shapeOf(schema: Schema, consequents: 'linear' | 'chebyshev'): Shape {
  const numeric = schema.features.filter((feature) => feature.kind === 'numeric').length;
  return {
    inputs: oneHotWidth(schema),
    curved: consequents === 'linear' ? 0 : numeric,
    classes: schema.classes.length,
  };
}

/** The bytes of `rules` rules, and of `rows` encoded rows with their outputs. */
export function bytesFor(shape: Shape, rules: number, rows: number): number {
  return 8 * rules * ruleSize(shape) + 4 * rows * (shape.inputs + shape.classes);
}
