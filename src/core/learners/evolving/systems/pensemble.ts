import { numberOption, type ValuesOf } from '../../../settings/options.js';
import { defineLearner } from '../../definition.js';
import { chunkDefinition } from '../chunks/chunk-system.js';
import { caveat } from '../evolving-learner.js';
import { count } from '../training-context.js';
import { adapt, ensembleOptions, type PClassMember, pClassEnsemble, reweigh } from './pclass-ensemble.js';

const options = {
  ...ensembleOptions,
  leastWeight: numberOption(0.01, [0, 1], 'A member is removed when its fraction of the voting weight is under this'),
};

/**
 * pENsemble (Pratama, Pedrycz and Lughofer 2018): a weighted ensemble of pClass fuzzy classifiers. A drift in the inputs
 * adds a member, and members with a small voting weight are removed.
 *
 *     wescatter run sea --learner pensemble
 */
export const pensemble = defineLearner({
  name: 'pensemble',
  summary: 'pENsemble, reconstructed: a weighted ensemble of fuzzy classifiers that grows on drift',
  caveat: caveat('pClass'),
  options,
  ...chunkDefinition<PClassMember, ValuesOf<typeof options>>({
    ...pClassEnsemble,
    learn(ensemble, chunk, context) {
      const assessed = reweigh(ensemble.models, chunk, context.options);
      const least = Math.min(context.options.leastWeight, Math.max(...ensemble.models.map(({ weight }) => weight)));
      const kept = assessed.filter(({ member }) => member.weight >= least);
      count(context.events, 'modelsRemoved', assessed.length - kept.length);
      adapt(ensemble, kept, chunk, chunk, context);
    },
  }),
});
