import { type ValuesOf, withDefaults } from '../../../settings/options.js';
import { argmax, gatherRows, indices } from '../../../support/arrays.js';
import { defineLearner } from '../../definition.js';
import { outputConfidence } from '../base-learners/selection.js';
import type { Chunk } from '../chunks/chunk.js';
import { chunkDefinition } from '../chunks/chunk-system.js';
import { caveat } from '../evolving-learner.js';
import { confidenceOption, mergeOption } from '../options.js';
import { GaussianSystem } from '../rules/gaussian-system.js';
import { count } from '../training-context.js';
import { adapt, ensembleOptions, type PClassMember, pClassEnsemble, reweigh } from './pclass-ensemble.js';
import { redundantModel } from './redundancy.js';

/** These first rows of a chunk, and its last, are never skipped. */
const ALWAYS_KEPT = 6;

const options = withDefaults(
  { ...ensembleOptions, confidence: confidenceOption, merge: mergeOption },
  { warningLevel: 0.008 },
);

/** The rows on which the rules of all members, pooled into one rule base, are unsure. The labels are not used. */
function selectRows(members: readonly PClassMember[], { inputs, labels }: Chunk, confidence: number): Chunk {
  const pool = new GaussianSystem({ ...members[0].base, rules: members.flatMap(({ base }) => base.rules) });
  const kept = indices(labels.length).filter((row) => {
    if (row < ALWAYS_KEPT || row === labels.length - 1) return true;
    pool.infer(inputs, row);
    return outputConfidence(pool.outputs, argmax(pool.outputs)) <= confidence;
  });
  return { inputs: gatherRows(inputs, pool.base.inputs, kept), labels: Uint16Array.from(kept, (row) => labels[row]) };
}

/**
 * pENsemble+ (Pratama and others 2020): pENsemble that trains only on the rows it is unsure of, and merges redundant
 * members instead of removing weak ones.
 *
 *     wescatter run sea --learner pensemble-plus
 */
export const pensemblePlus = defineLearner({
  name: 'pensemble-plus',
  summary: 'pENsemble+, reconstructed: pENsemble that skips rows it is sure of and merges redundant members',
  caveat: caveat('pClass'),
  options,
  ...chunkDefinition<PClassMember, ValuesOf<typeof options>>({
    ...pClassEnsemble,
    learn(ensemble, chunk, context) {
      const { options, events } = context;
      const selected = selectRows(ensemble.models, chunk, options.confidence);
      count(events, 'rowsSkipped', chunk.labels.length - selected.labels.length);
      const assessed = reweigh(ensemble.models, selected, options);
      const redundant = redundantModel(assessed, selected.labels, options.merge);
      if (redundant !== undefined) count(events, 'modelsMerged');
      adapt(
        ensemble,
        assessed.filter((_, at) => at !== redundant),
        chunk,
        selected,
        context,
      );
    },
  }),
});
