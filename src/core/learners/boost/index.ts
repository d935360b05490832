import { trainingBytes, treeBytes } from '../../../kernels/boosting/index.js';
import { defineLearner, type LearnerDefinition } from '../definition.js';
import { mostBins } from './columns.js';
import { Boost } from './learner.js';
import { logisticBytes } from './logistic.js';
import { leavesFor } from './members.js';
import { BOOST_OPTIONS } from './options.js';
import { gatherTask } from './rows.js';
import { capacityFor } from './store.js';
import { voteTask } from './vote.js';

const boost = defineLearner({
  name: 'boost',
  summary: 'Gradient-boosted trees over the labels so far, with fast members that take over after drift',
  options: BOOST_OPTIONS,
  defaultLabels: 0.25,
  variants: {
    full: { help: 'The whole method' },
    'no-windows': { help: 'Without the fast forests over recent labels', options: { windows: 0 } },
    'no-linear': { help: 'Without the linear members', options: { linear: 0 } },
    'no-drift-test': { help: 'Without the forest that starts at a drift', options: { driftThreshold: 1e9 } },
    'self-training': {
      help: 'With pseudo-labels for a quarter of the unlabelled rows',
      options: { selfTraining: 0.25 },
    },
  },
  tasks: [voteTask, gatherTask],
  memory(schema, { capacity, bins, leaves: mostLeaves, rounds, windows, fastRounds, linear }) {
    const classes = schema.classes.length;
    const rows = capacityFor(schema, capacity);
    const leaves = leavesFor(rows, classes, mostLeaves);
    const forests = (2 * rounds + windows * fastRounds) * treeBytes(classes, leaves);
    const models = forests + linear * logisticBytes(schema);
    return 2 * models + trainingBytes(rows, schema.features.length, mostBins(schema, bins), classes, leaves);
  },
  create: (schema, options, seed, snapshot) => new Boost(schema, options, seed, snapshot),
});

export const boostLearners: LearnerDefinition[] = [boost];
