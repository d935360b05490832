import type { Encoding } from '../../../../kernels/linear/encoded-rows.js';
import { plainRows } from '../../../../kernels/linear/encoded-rows.js';
import type { Revealed } from '../../../learner.js';
import { booleanOption, integerOption, numberOption, withDefaults } from '../../../settings/options.js';
import { gatherRows } from '../../../support/arrays.js';
import { revealedIn, type Task } from '../../../task.js';
import { defineLearner } from '../../definition.js';
import { type PanfisOptions, type TrainedPanfis, trainPanfis } from '../base-learners/panfis.js';
import {
  bytesFor,
  caveat,
  evolvingLearner,
  predictor,
  type RuleModel,
  shapeOf,
  widenModel,
} from '../evolving-learner.js';
import { ruleOptions } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { newRuleBase, type RuleBase } from '../rules/rule-base.js';
import { count, type Events } from '../training-context.js';
import { mergeRuleBases } from './rule-merging.js';

/** With fewer labelled rows, the partitions' rules are too noisy to merge, so one PANFIS learns all the rows. */
const MIN_ROWS_TO_MERGE = 100;

const options = withDefaults(
  {
    ...ruleOptions,
    grow: numberOption(
      1,
      [0, 100],
      "A rule is added when a row's error times its fraction of the volume reaches this (kgrow)",
    ),
    prune: numberOption(0.25, [0, 100], 'A rule is removed when its significance is under this (kprune)'),
    reunite: booleanOption(true, "Merge the partitions' copies of a rule with each other first"),
    dominantRules: integerOption(5, [1, 200], 'The most rules that are left after merging'),
    leastSupport: numberOption(0.05, [0, 1], 'A rule with a smaller fraction of both recent and all rows is dropped'),
    similarity: numberOption(0.9, [0, 1], 'A rule that is less like every dominant rule is dropped, not merged'),
  },
  { safetyWidth: 0.05 },
);

interface PanfisTraining {
  base: RuleBase;
  revealed: Revealed;
  encoding: Encoding;
  options: PanfisOptions;
}

function trainOn({ base, revealed, encoding, options }: PanfisTraining, features: Float32Array): TrainedPanfis | null {
  if (revealed.rows.length === 0) return null;
  const inputs = plainRows(encoding, gatherRows(features, encoding.columns.length, revealed.rows));
  return trainPanfis(base, { inputs, labels: revealed.labels }, options);
}

const trainTask: Task<PanfisTraining, TrainedPanfis | null> = { name: 'panfis-train', run: trainOn };
const predictTask = predictor<RuleModel>('panfis-predict', ([{ base }], inputs) =>
  new GaussianSystem(base).outputsFor(inputs),
);

/**
 * Scalable PANFIS (Za'in, Pratama and Pardede 2019): each partition trains a copy of one PANFIS fuzzy system, and their
 * rules are merged after the batch.
 *
 *     wescatter run sea --learner scalable-panfis
 */
export const scalablePanfis = defineLearner({
  name: 'scalable-panfis',
  summary: 'Scalable PANFIS, reconstructed: a fuzzy system per partition, merged after every batch',
  caveat: caveat('PANFIS'),
  options,
  defaultLabels: 1,
  tuning: { grow: [0.5, 1, 2] },
  view: 'standardised',
  givesProbabilities: false,
  tasks: [trainTask, predictTask],
  memory: (schema, { maxRules }, { batchSize, partitions }) =>
    bytesFor(shapeOf(schema, 'linear'), maxRules * (2 * partitions + 1), 2 * batchSize),
  create: (schema, options, _seed, snapshot) =>
    evolvingLearner(
      {
        predictor: predictTask,
        start: { models: [] as RuleModel[] },
        async learn(state, batch, revealed, view) {
          const base = state.models.at(0)?.base ?? newRuleBase(shapeOf(view.schema, 'linear'));
          const whole = { base, revealed, encoding: view.encoding, options };
          const merging = revealed.rows.length >= MIN_ROWS_TO_MERGE;
          const results = merging
            ? await batch.map(trainTask, (part) => ({ ...whole, revealed: revealedIn(revealed, part) }))
            : [trainOn(whole, batch.features())];
          const parts = results.filter((part) => part !== null);
          const events: Events = {};
          for (const [name, times] of parts.flatMap((part) => Object.entries(part.events))) count(events, name, times);
          if (parts.length > 0)
            state.models = [{ base: merging ? mergeRuleBases(parts, options, events) : parts[0].base }];
          return events;
        },
        widen(state, growth) {
          state.models = state.models.map((model) => widenModel(model, growth, options.safetyWidth));
        },
      },
      schema,
      options.scaling,
      snapshot,
    ),
});
