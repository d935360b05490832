import { packedLength } from '../../../kernels/memory/packed.js';
import { oneHotWidth } from '../../schema.js';
import { defineLearner } from '../definition.js';
import { LinearLearner, OPTIONS } from './learner.js';
import { testPass, trainByClassPass, trainPass } from './passes.js';

/**
 * Ridge regression on one-hot targets, as a control for WeScatterNet. The partitions' normal equations add up, so the
 * result is that of one fit to all bought labels.
 *
 *     wescatter run sea --learner linear --labels 0.25
 */
export const linear = defineLearner({
  name: 'linear',
  summary: 'Control: least squares on the labelled rows',
  options: OPTIONS,
  defaultLabels: 0.25,
  view: 'standardised',
  givesProbabilities: false,
  tasks: [testPass, trainPass, trainByClassPass],
  tuning: { ridge: [0.01, 1, 100] },
  memory: (schema, { classWeights }, { partitions }) => {
    const inputs = oneHotWidth(schema) + 1;
    const classes = schema.classes.length;
    const classGrams = classWeights === 'balanced' ? classes * (partitions + 1) : 0;
    return 8 * ((packedLength(inputs) + 4 * inputs * classes) * (partitions + 4) + packedLength(inputs) * classGrams);
  },
  create: (schema, options, _seed, snapshot) => new LinearLearner(schema, options, snapshot),
});
