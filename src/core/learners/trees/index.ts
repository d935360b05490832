import { pack, unpack } from '../../support/snapshot.js';
import { defineLearner, type LearnerDefinition } from '../definition.js';
import { layoutOf } from './observations.js';
import { TREE_OPTIONS } from './options.js';
import { HoeffdingTree, leafBytes, type TreeNode } from './tree.js';

const STATE_VERSION = 1;

const hoeffdingTree = defineLearner({
  name: 'hoeffding-tree',
  summary: "Baseline: a Hoeffding tree with adaptive naive Bayes leaves and MOA's defaults",
  options: TREE_OPTIONS,
  defaultLabels: 1,
  memory: (schema, { megabytes }) => Math.max(leafBytes(layoutOf(schema)), megabytes * 2 ** 20),
  create(schema, options, _seed, snapshot) {
    const [width, classes] = [schema.features.length, schema.classes.length];
    const tree = new HoeffdingTree(layoutOf(schema), options, snapshot && unpack<TreeNode[]>(STATE_VERSION, snapshot));
    return {
      predict(batch) {
        const values = batch.features();
        const scores = new Float32Array(batch.rows * classes);
        for (let row = 0; row < batch.rows; row++) tree.predict(values, row * width, scores, row * classes);
        return scores;
      },
      learn(batch, oracle) {
        const values = batch.features();
        const { rows, labels } = oracle.draw();
        for (let at = 0; at < rows.length; at++) tree.learn(values, rows[at] * width, labels[at]);
        return { rules: tree.leaves };
      },
      snapshot: async () => pack(STATE_VERSION, tree.nodes),
    };
  },
});

export const hoeffdingTreeLearners: LearnerDefinition[] = [hoeffdingTree];
