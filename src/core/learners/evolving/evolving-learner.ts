import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import { plainRows } from '../../../kernels/linear/encoded-rows.js';
import { inputCount } from '../../features/encoding.js';
import type { Move, Rescaling } from '../../features/rescaling.js';
import { newScaler, type Scaler } from '../../features/scaler.js';
import { type Growth, type ScalingName, StandardisedView } from '../../features/standardised.js';
import { appending } from '../../features/widening.js';
import type { Learner, Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { concatenate, sum } from '../../support/arrays.js';
import { pack, type Snapshot, unpack } from '../../support/snapshot.js';
import type { PartitionedBatch, Task } from '../../task.js';
import { rescaleRuleBase, widenRuleBase } from './rules/rewriting.js';
import { forInference, type RuleBase, type RuleShape, ruleSize } from './rules/rule-base.js';
import type { Events } from './training-context.js';

const STATE_VERSION = 2;

/** The layout of a snapshot. `State` and the rule bases in it are stored types: renaming a field needs a migration. */
interface StoredSystem<State> {
  scaler: Scaler;
  state: State;
}

/** A member of an ensemble, or a layer of a stack. */
export interface RuleModel {
  base: RuleBase;
}

export type Predictor<M extends RuleModel> = Task<{ encoding: Encoding; models: M[] }, Float32Array>;

/** One of the five systems. Its state is plain data that `learn` changes in place. */
export interface EvolvingSystem<M extends RuleModel, State extends { models: M[] }> {
  predictor: Predictor<M>;
  start: State;
  learn(state: State, batch: PartitionedBatch, revealed: Revealed, view: StandardisedView): Promise<Events> | Events;
  widen(state: State, growth: Growth): void;
  /** Rewrites any rows of `width` inputs that it keeps beside its models. */
  moveRows?(state: State, moves: readonly Move[], width: number): void;
}

/** For a model that reads the stream's own inputs and no others. */
export function widenModel<M extends RuleModel>(model: M, { plainInputs, classes }: Growth, safetyWidth: number): M {
  const shape = { inputs: plainInputs, curved: appending(model.base.curved), classes };
  return { ...model, base: widenRuleBase(model.base, shape, safetyWidth) };
}

/** The stream's inputs are a model's last. It may have others before them, which do not move. */
function rescaleModel<M extends RuleModel>(model: M, { moves, jumps }: Rescaling, view: StandardisedView): M {
  const first = model.base.inputs - inputCount(view.schema);
  const own = {
    moves: moves.map((move) => ({ ...move, input: first + move.input })),
    jumps: jumps.map((input) => first + input),
  };
  return { ...model, base: rescaleRuleBase(model.base, own) };
}

/** Makes the task that predicts a partition. `score` gives the models' outputs for encoded rows. */
export function predictor<M extends RuleModel>(
  name: string,
  score: (models: M[], inputs: Float32Array) => Float32Array,
): Predictor<M> {
  return { name, run: ({ encoding, models }, features) => score(models, plainRows(encoding, features)) };
}

/** What the systems have in common as learners: scaling, buying labels, predicting by partition and snapshots. */
export function evolvingLearner<M extends RuleModel, State extends { models: M[] }>(
  system: EvolvingSystem<M, State>,
  schema: Schema,
  scalingName: ScalingName,
  snapshot?: Snapshot,
): Learner<PartitionedBatch> {
  const stored: StoredSystem<State> = snapshot
    ? unpack(STATE_VERSION, snapshot)
    : { scaler: newScaler(schema), state: system.start };
  const { state } = stored;
  const view = new StandardisedView(schema, scalingName, stored.scaler);
  return {
    async predict(batch) {
      const classes = view.schema.classes.length;
      if (state.models.length === 0) return new Float32Array(batch.rows * classes).fill(1 / classes);
      const models = state.models.map((model) => ({ ...model, base: forInference(model.base) }));
      return concatenate(await batch.map(system.predictor, () => ({ encoding: view.encoding, models })));
    },
    async learn(batch, oracle) {
      const rescaling = await view.update(batch);
      if (rescaling) {
        state.models = state.models.map((model) => rescaleModel(model, rescaling, view));
        system.moveRows?.(state, rescaling.moves, inputCount(view.schema));
      }
      const events = await system.learn(state, batch, oracle.draw(), view);
      const rules = sum(state.models.map(({ base }) => base.rules.length));
      return { models: state.models.length, rules, events };
    },
    grow: (grown) => system.widen(state, view.grow(grown)),
    snapshot: async () => pack(STATE_VERSION, stored),
  };
}

export function caveat(baseLearner: string): string {
  return `Its base learner, ${baseLearner}, is a reconstruction: the authors' own is not published in readable form.`;
}

/** The shape of a rule base over a stream's encoded rows. The square of a one-hot input would add nothing. */
export function shapeOf(schema: Schema, consequents: 'linear' | 'chebyshev'): RuleShape {
  const numeric = schema.features.filter((feature) => feature.kind === 'numeric').length;
  return {
    inputs: inputCount(schema),
    curved: consequents === 'linear' ? 0 : numeric,
    classes: schema.classes.length,
  };
}

/** The bytes of `rules` rules, and of `rows` encoded rows with their outputs. */
export function bytesFor(shape: RuleShape, rules: number, rows: number): number {
  return 8 * rules * ruleSize(shape) + 4 * rows * (shape.inputs + shape.classes);
}
