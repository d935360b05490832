import { trainingBytes } from '../../../kernels/boosting/fit.js';
import { treeBytes } from '../../../kernels/boosting/forest.js';
import { MOST_RECENT_LABELS } from '../../distances/recent-labels.js';
import type { Snapshot } from '../../support/snapshot.js';
import { THIS_THREAD } from '../../workers.js';
import { defineLearner, type LearnerDefinition } from '../definition.js';
import { Corrected, correctionBytes } from './corrections/index.js';
import { mostBins } from './forests/columns.js';
import { fitThreads } from './forests/fitter.js';
import { leavesFor } from './forests/plan.js';
import { capacityFor } from './forests/store.js';
import { Boost } from './learner.js';
import { logisticBytes } from './logistic.js';
import { BOOST_OPTIONS } from './options.js';
import { gatherTask } from './rows.js';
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
    'no-distance': { help: 'Without the three distance members', options: { distanceMembers: false } },
    'no-drift-test': { help: 'Without the forest that starts at a drift', options: { driftThreshold: 1e9 } },
    'no-tokens': { help: 'Without the correction by ids, categories and words', options: { tokenModel: false } },
    'no-changes': { help: 'Without the correction by earlier rows', options: { changeModel: false } },
    'self-training': {
      help: 'With pseudo-labels for a quarter of the unlabelled rows',
      options: { selfTraining: 0.25 },
    },
  },
  tuning: { rate: [0.1, 0.05], leafRows: [3, 10] },
  tasks: [voteTask, gatherTask],
  takesTokens: ({ tokenModel }) => tokenModel,
  wantsHashedColumns: true,
  residents: [fitThreads],
  memory(schema, { capacity, bins, leaves: mostLeaves, rounds, windows, fastRounds, linear }) {
    const classes = schema.classes.length;
    const rows = capacityFor(schema, capacity);
    const leaves = leavesFor(rows, classes, mostLeaves);
    const forests = (2 * rounds + windows * fastRounds) * treeBytes(classes, leaves);
    const models = forests + linear * logisticBytes(schema) + 4 * MOST_RECENT_LABELS * schema.features.length;
    return (
      2 * models +
      correctionBytes(schema) +
      trainingBytes(rows, schema.features.length, mostBins(schema, bins), classes, leaves)
    );
  },
  create(schema, options, seed, snapshot, workers = THIS_THREAD) {
    const createBoost = (saved?: Snapshot): Boost => new Boost(schema, options, seed, saved, workers);
    const isCorrected = options.changeModel || schema.categoryTokens !== undefined;
    return isCorrected ? new Corrected(schema, options, snapshot, createBoost) : createBoost(snapshot);
  },
});

export const boostLearners: LearnerDefinition[] = [boost];
