import { CHUNK_ROWS, EncodedRows, type Encoding } from '../../../kernels/linear/encoded-rows.js';
import { scratchHeap } from '../../../kernels/linear/kernels.js';
import { LeastSquares, newRegression, type Regression } from '../../../kernels/linear/least-squares.js';
import { packedLength } from '../../../kernels/memory/packed.js';
import { Hyperplanes } from '../../../kernels/wescatternet/hyperplanes.js';
import type { Revealed } from '../../learner.js';
import { oneHotWidth } from '../../schema.js';
import { numberOption } from '../../settings/options.js';
import { addInto, concatenate, gatherRows } from '../../support/arrays.js';
import { pack, unpack } from '../../support/snapshot.js';
import { revealedIn, type Task } from '../../task.js';
import { defineLearner } from '../definition.js';
import { encodingOf } from '../parts/encoding.js';
import { isFrozen, momentsTask, newScaler, type Scaler, updateScaler } from '../parts/scaler.js';

const STATE_VERSION = 1;

interface LinearModel {
  encoding: Encoding;
  classes: number;
  weights: Float64Array;
}

/** A linear model is a single rule, whose membership does not matter. */
function loadModel({ encoding, classes, weights }: LinearModel, capacity: number): Hyperplanes {
  const planes = new Hyperplanes(new EncodedRows(scratchHeap(), encoding, capacity), classes, 1, capacity);
  planes.load([weights]);
  return planes;
}

const predictTask: Task<LinearModel, Float32Array> = {
  name: 'linear.predict',
  run(model, features, { rows }) {
    const planes = loadModel(model, CHUNK_ROWS);
    const scores = new Float32Array(rows * model.classes);
    for (let start = 0; start < rows; start += CHUNK_ROWS) {
      const count = Math.min(CHUNK_ROWS, rows - start);
      planes.rows.encode(features, start, count);
      planes.test(0, count, 0);
      scores.set(planes.readScores(count), start * model.classes);
    }
    return scores;
  },
};

/** One partition's part of the normal equations, about the present weights. */
const equationsTask: Task<{ model: LinearModel; revealed: Revealed }, { gram: Float64Array; gradient: Float64Array }> =
  {
    name: 'linear.equations',
    run({ model, revealed: { rows, labels } }, features, part) {
      const planes = loadModel(model, CHUNK_ROWS);
      const solver = new LeastSquares(planes.rows.heap, model.encoding.inputs, model.classes);
      solver.information().fill(0);
      const labelled = gatherRows(features, features.length / part.rows, rows);
      for (let start = 0; start < rows.length; start += CHUNK_ROWS) {
        const count = Math.min(CHUNK_ROWS, rows.length - start);
        planes.rows.encode(labelled, start, count);
        planes.force(0, count, 0, labels.subarray(start));
        planes.accumulate(0, count, [solver]);
      }
      return { gram: solver.information().slice(), gradient: solver.gradient().slice() };
    },
  };

/** The partitions' equations add up, so the result is that of one fit to all labelled rows. */
export const linear = defineLearner({
  name: 'linear',
  summary: 'Control: least squares on the labelled rows',
  options: { ridge: numberOption(0.01, [1e-6, 1e6], 'Penalty on the squared weights') },
  defaultLabels: 0.25,
  tasks: [momentsTask, predictTask, equationsTask],
  memory: (schema, _options, { partitions }) => {
    const inputs = oneHotWidth(schema) + 1;
    return 8 * (packedLength(inputs) + 4 * inputs * schema.classes.length) * (partitions + 4);
  },
  create(schema, { ridge }, _seed, snapshot) {
    const classes = schema.classes.length;
    const inputs = oneHotWidth(schema) + 1;
    const state = snapshot
      ? unpack<{ scaler: Scaler; fit: Regression }>(STATE_VERSION, snapshot)
      : { scaler: newScaler(schema), fit: newRegression(inputs, classes, 0, 1 / ridge) };
    let encoding = encodingOf(schema, state.scaler);
    const model = (): LinearModel => ({ encoding, classes, weights: state.fit.weights });
    return {
      predict: async (batch) => concatenate(await batch.map(predictTask, model)),
      async learn(batch, oracle) {
        if (!isFrozen(state.scaler)) {
          state.scaler = await updateScaler(state.scaler, batch);
          encoding = encodingOf(schema, state.scaler);
        }
        const revealed = oracle.draw();
        if (revealed.rows.length === 0) return {};
        const parts = await batch.map(equationsTask, (part) => ({
          model: model(),
          revealed: revealedIn(revealed, part),
        }));
        const solver = new LeastSquares(scratchHeap(), inputs, classes).write(state.fit);
        for (const { gram, gradient } of parts) {
          addInto(solver.information(), gram);
          addInto(solver.gradient(), gradient);
        }
        solver.step(0);
        state.fit = solver.read();
        return {};
      },
      snapshot: async () => pack(STATE_VERSION, state),
    };
  },
});
