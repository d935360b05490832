import type { Growth } from '../../../features/standardised.js';
import { appending, joinWidenings, type Widening } from '../../../features/widening.js';
import { booleanOption, numberOption, type ValuesOf, withDefaults } from '../../../settings/options.js';
import { defineLearner } from '../../definition.js';
import { trainGClass } from '../base-learners/gclass.js';
import { argmin, assess, type Chunk, clipOutput, mistakes } from '../chunks/chunk.js';
import { chunkDefinition } from '../chunks/chunk-system.js';
import { handleDrift } from '../chunks/drift-handling.js';
import { caveat, predictor, type RuleModel, shapeOf } from '../evolving-learner.js';
import { chunkOptions, confidenceOption, mergeOption } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { widenRuleBase } from '../rules/rewriting.js';
import { newRuleBase, type RuleBase, type RuleShape } from '../rules/rule-base.js';
import { count, type TrainingContext } from '../training-context.js';
import { type LayerWeight, NEW_LAYER_WEIGHT, updateVoters, vote } from './layer-vote.js';
import { redundantModel } from './redundancy.js';

const options = withDefaults(
  {
    ...chunkOptions,
    confidence: confidenceOption,
    merge: mergeOption,
    disputedOnly: booleanOption(true, 'Voting weights change only on rows where the layers differ'),
    step: numberOption(0.01, [0.0001, 0.5], "How much one prediction changes a layer's reward and penalty factor"),
  },
  { vigilance: 0.9, confidence: 0.9, warningLevel: 0.003 },
);
type Options = ValuesOf<typeof options>;

type Layer = RuleModel & LayerWeight;

function shapeAt(depth: number, { inputs, curved, classes }: RuleShape): RuleShape {
  return { inputs: inputs + depth * classes, curved: curved + depth * classes, classes };
}

/** A new class is also a new input for each layer below this one. */
function widenLayer(layer: Layer, { plainInputs, classes }: Growth, safetyWidth: number, depth: number): Layer {
  const below = new Array<Widening>(depth).fill(classes);
  const numeric = appending(layer.base.curved - depth * layer.base.classes);
  const shape = { inputs: joinWidenings([...below, plainInputs]), curved: joinWidenings([...below, numeric]), classes };
  return { ...layer, base: widenRuleBase(layer.base, shape, safetyWidth) };
}

/** Feature augmentation: each row with a layer's outputs, clipped to [0, 1], put before it. */
function augment(inputs: Float32Array, outputs: Float32Array, { inputs: width, classes }: RuleShape): Float32Array {
  const wider = new Float32Array(inputs.length + outputs.length);
  for (let row = 0, to = 0; to < wider.length; row++) {
    for (let at = row * classes; at < (row + 1) * classes; at++) wider[to++] = clipOutput(outputs[at]);
    for (let at = row * width; at < (row + 1) * width; at++) wider[to++] = inputs[at];
  }
  return wider;
}

/** Each layer's outputs, from the bottom up. A layer sees the inputs and the outputs of every layer below it. */
function forward(layers: readonly Layer[], inputs: Float32Array): Float32Array[] {
  const outputs: Float32Array[] = [];
  let seen = inputs;
  layers.forEach(({ base }, depth) => {
    if (depth > 0) seen = augment(seen, outputs[depth - 1], layers[depth - 1].base);
    outputs.push(new GaussianSystem(base).outputsFor(seen));
  });
  return outputs;
}

/** Trains `base` on the rows, as the layer on top of `below`. */
function train(
  base: RuleBase,
  below: readonly Layer[],
  { inputs, labels }: Chunk,
  context: TrainingContext<Options>,
): Layer {
  const seen = forward(below, inputs).reduce(
    (rows, outputs, depth) => augment(rows, outputs, below[depth].base),
    inputs,
  );
  return { base: trainGClass(base, { inputs: seen, labels }, context), ...NEW_LAYER_WEIGHT };
}

function newLayer(below: readonly Layer[], rows: Chunk, context: TrainingContext<Options>): Layer {
  return train(newRuleBase(shapeAt(below.length, context.shape)), below, rows, context);
}

/** Sets a redundant layer's weight to 0. The layer is kept while a voting layer above it reads its outputs. */
function retire(redundant: Layer | undefined, layers: Layer[], { events }: TrainingContext<Options>): void {
  if (!redundant) return;
  redundant.weight = 0;
  while (layers.at(-1)?.weight === 0) layers.pop();
  count(events, 'modelsMerged');
}

/**
 * DEVFNN, the deep evolving fuzzy neural network (Pratama, Pedrycz and Webb 2020): a stack of gClass layers that all
 * vote. A rise in the error adds a layer.
 *
 *     wescatter run sea --learner devfnn
 */
export const devfnn = defineLearner({
  name: 'devfnn',
  summary: 'DEVFNN, reconstructed: a stack of voting fuzzy classifiers that deepens on drift',
  caveat: caveat('gClass'),
  options,
  ...chunkDefinition<Layer, Options>({
    predictor: predictor('devfnn-predict', (layers, inputs) =>
      vote(layers, forward(layers, inputs), layers[0].base.classes),
    ),
    shape: (schema) => shapeOf(schema, 'chebyshev'),
    shapeAt,
    watches: 'errors',
    widen: widenLayer,
    trainFirst: (chunk, context) => newLayer([], chunk, context),
    learn({ models: layers, drift }, chunk, context) {
      const { options, shape } = context;
      const outputs = forward(layers, chunk.inputs);
      const errors = mistakes(vote(layers, outputs, shape.classes), chunk.labels);
      const answers = outputs.map((own) => assess(own, chunk.labels));
      const voters = layers.filter(({ weight }) => weight > 0);
      const voted = answers.filter((_, depth) => layers[depth].weight > 0);
      updateVoters(
        voters,
        voted.map((own) => mistakes(own.outputs, chunk.labels)),
        options.step,
        options.disputedOnly,
      );
      retire(voters[redundantModel(voted, chunk.labels, options.merge) ?? -1], layers, context);
      handleDrift(drift, chunk, { kind: 'errors', values: errors, columns: 1 }, context, {
        drift(rows) {
          // Upper layers read every lower one, so none can be removed. A full stack therefore starts again.
          if (layers.length >= options.maxModels) layers.length = 0;
          layers.push(newLayer(layers, rows, context));
        },
        stable() {
          const heaviest = Math.max(...layers.map(({ weight }) => weight));
          const best = argmin(
            layers.map(({ weight }, depth) => (weight === heaviest ? answers[depth].error : Number.POSITIVE_INFINITY)),
          );
          layers[best] = train(layers[best].base, layers.slice(0, best), chunk, context);
        },
      });
    },
  }),
});
