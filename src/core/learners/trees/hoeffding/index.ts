import { pieceRows, testBatch, testTask } from '../../../passes.js';
import { andThen } from '../../../task.js';
import { defineLearner } from '../../definition.js';
import { TREE_OPTIONS, TREE_TUNING, type TreeOptions } from '../options.js';
import { newModel, predictRows, type TreeModel, trimmed } from './model.js';
import { cellLayoutOf } from './observations.js';
import { loadTree, saveTree } from './snapshot.js';
import { HoeffdingTree, leafBytes } from './tree.js';

/** A smaller batch is predicted in one piece, which is quicker than preparing tasks. */
const FEWEST_ROWS_FOR_TASKS = 64;

/** Used again for every piece of rows that this thread reads. */
let piece = new Float32Array(0);

const predictTask = testTask<{ model: TreeModel; leafPrediction: TreeOptions['leafPrediction'] }, void>(
  'hoeffding-tree.predict',
  ({ model, leafPrediction }, rows, predictions) => {
    const step = pieceRows(rows.width);
    if (piece.length < step * rows.width) piece = new Float32Array(step * rows.width);
    for (let start = 0; start < rows.count; start += step) {
      const count = Math.min(step, rows.count - start);
      rows.read(piece, start, count);
      predictions.add(count, predictRows(model, leafPrediction, piece, count));
    }
  },
);

/**
 * The Hoeffding tree, or very fast decision tree: a leaf splits once enough rows show which feature is best.
 * Domingos and Hulten, "Mining high-speed data streams", 2000.
 *
 *     wescatter run sea --learner hoeffding-tree
 *
 * It computes in float64 and in a fixed order, on which its stored results depend. The other trees use float32 kernels.
 */
export const hoeffdingTree = defineLearner({
  name: 'hoeffding-tree',
  summary: "Baseline: a Hoeffding tree with adaptive naive Bayes leaves and MOA's defaults",
  options: TREE_OPTIONS,
  defaultLabels: 1,
  tasks: [predictTask],
  tuning: TREE_TUNING,
  memory: (schema, { megabytes }) => Math.max(leafBytes(cellLayoutOf(schema)), megabytes * 2 ** 20),
  create(schema, options, _seed, snapshot) {
    const width = schema.features.length;
    const layout = cellLayoutOf(schema);
    const { leafPrediction } = options;
    const tree = snapshot ? loadTree(snapshot, layout, options) : new HoeffdingTree(newModel(layout), options);
    return {
      scoresOnHosts: true,
      predict(batch) {
        if (batch.rows < FEWEST_ROWS_FOR_TASKS)
          return predictRows(tree.model, leafPrediction, batch.features(), batch.rows);
        const input = { model: trimmed(tree.model), leafPrediction };
        return andThen(testBatch(batch, predictTask, { input, classes: layout.classes }), ({ scores }) => scores);
      },
      learn(batch, oracle) {
        const { rows, labels } = oracle.draw();
        for (let at = 0; at < rows.length; at++) tree.learn(batch.features(), rows[at] * width, labels[at]);
        return { rules: tree.leaves };
      },
      snapshot: async () => saveTree(tree),
    };
  },
});
