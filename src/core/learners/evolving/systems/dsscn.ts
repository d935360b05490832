import type { Growth } from '../../../features/standardised.js';
import { widenMatrix, widenVector } from '../../../features/widening.js';
import { integerOption, numberOption, type ValuesOf, withDefaults } from '../../../settings/options.js';
import { argmax } from '../../../support/arrays.js';
import { defineLearner } from '../../definition.js';
import { trainEscn } from '../base-learners/escn.js';
import { assess, type Chunk, clipOutput } from '../chunks/chunk.js';
import { chunkDefinition } from '../chunks/chunk-system.js';
import { handleDrift, inputSignal } from '../chunks/drift-handling.js';
import { caveat, predictor, shapeOf, widenModel } from '../evolving-learner.js';
import { chunkOptions, mergeOption } from '../options.js';
import { EVEN_MIX, type IntervalBase, IntervalSystem, newIntervalBase } from '../rules/interval-system.js';
import { count, type TrainingContext } from '../training-context.js';
import { redundantModel } from './redundancy.js';

const options = withDefaults(
  {
    ...chunkOptions,
    merge: mergeOption,
    shift: numberOption(0.001, [0, 1], "How far a layer's outputs move the inputs of the next"),
    uncertainty: numberOption(0.1, [0, 5], "Half the width of the interval in which a rule's centre lies"),
    candidates: integerOption(20, [1, 1000], 'Random shapes drawn for a new rule in each scope'),
    mixRate: numberOption(0.01, [0, 1], 'Learning rate of the mix of upper and lower memberships (q)'),
  },
  { driftLevel: 0.09, warningLevel: 0.1 },
);
type Options = ValuesOf<typeof options>;

interface Layer {
  base: IntervalBase;
  /** Classes x inputs, random and drawn once: how the outputs of the layer below move this layer's inputs. */
  projection: Float32Array;
}

/** The inputs as a layer sees them. */
function shifted(inputs: Float32Array, { base, projection }: Layer, below?: Float32Array): Float32Array {
  if (!below) return inputs;
  const { inputs: width, classes } = base;
  const moved = inputs.slice();
  for (let row = 0; row < inputs.length / width; row++) {
    for (let label = 0; label < classes; label++) {
      const output = clipOutput(below[row * classes + label]);
      for (let at = 0; at < width; at++) moved[row * width + at] += output * projection[label * width + at];
    }
  }
  return moved;
}

/** Each layer's outputs, from the bottom up. */
function forward(layers: readonly Layer[], inputs: Float32Array): Float32Array[] {
  const outputs: Float32Array[] = [];
  for (const layer of layers)
    outputs.push(new IntervalSystem(layer.base).outputsFor(shifted(inputs, layer, outputs.at(-1))));
  return outputs;
}

function train(
  layer: Layer,
  below: readonly Layer[],
  { inputs, labels }: Chunk,
  context: TrainingContext<Options>,
): Layer {
  const chunk = { inputs: shifted(inputs, layer, forward(below, inputs).at(-1)), labels };
  return { ...layer, base: trainEscn(layer.base, chunk, context) };
}

function newLayer(below: readonly Layer[], rows: Chunk, context: TrainingContext<Options>): Layer {
  const { shape, random, options } = context;
  const projection = new Float32Array(shape.classes * shape.inputs).map(() => options.shift * random.uniform());
  return train({ base: newIntervalBase(shape, options.uncertainty), projection }, below, rows, context);
}

/** A new class moves no input of the layer, and a new category is not moved. */
function widenLayer(layer: Layer, growth: Growth, safetyWidth: number): Layer {
  const { base, projection } = widenModel(layer, growth, safetyWidth);
  return {
    base: { ...base, mix: widenVector(base.mix, growth.classes, EVEN_MIX) },
    projection: widenMatrix(projection, growth.classes, growth.plainInputs),
  };
}

/**
 * DSSCN, the deep stacked stochastic configuration network (Pratama and Wang 2019): a stack of eSCN fuzzy networks. Only
 * the top layer predicts and learns, and a drift in the inputs adds a layer.
 *
 *     wescatter run sea --learner dsscn
 */
export const dsscn = defineLearner({
  name: 'dsscn',
  summary: 'DSSCN, reconstructed: a stack of randomly shaped type-2 fuzzy networks that deepens on drift',
  caveat: caveat('eSCN'),
  options,
  ...chunkDefinition<Layer, Options>({
    predictor: predictor('dsscn-predict', (layers, inputs) => forward(layers, inputs)[layers.length - 1]),
    shape: (schema) => shapeOf(schema, 'chebyshev'),
    watches: 'inputs',
    widen: widenLayer,
    trainFirst: (chunk, context) => newLayer([], chunk, context),
    learn({ models: layers, drift }, chunk, context) {
      const { options, events } = context;
      const answers =
        layers.length > 1 ? forward(layers, chunk.inputs).map((outputs) => assess(outputs, chunk.labels)) : [];
      const redundant = redundantModel(answers, chunk.labels, options.merge);
      if (redundant !== undefined) {
        layers.splice(redundant, 1);
        count(events, 'modelsMerged');
      }
      handleDrift(drift, chunk, inputSignal(chunk), context, {
        drift(rows) {
          if (layers.length >= options.maxModels) layers.splice(argmax(answers.map(({ error }) => error)), 1);
          layers.push(newLayer(layers, rows, context));
        },
        stable() {
          const top = layers.length - 1;
          layers[top] = train(layers[top], layers.slice(0, top), chunk, context);
        },
      });
    },
  }),
});
