import { numberOption, type ValuesOf } from '../../settings/options.js';
import { defineLearner } from '../definition.js';
import { chunkDefinition } from './chunk-system.js';
import { adapt, ensembleOptions, type Member, ofPClasses, reweigh } from './ensemble.js';
import { caveat } from './evolving-learner.js';
import { count } from './lesson.js';

const options = {
  ...ensembleOptions,
  leastWeight: numberOption(0.01, [0, 1], 'A member goes when its share of the voting weight is under this'),
};

/** Pratama, Pedrycz and Lughofer (2018). Its own part is that members who lose their vote are removed. */
export const pensemble = defineLearner({
  name: 'pensemble',
  summary: 'pENsemble, reconstructed: a weighted ensemble of fuzzy classifiers that grows on drift',
  caveat: caveat('pClass'),
  options,
  ...chunkDefinition<Member, ValuesOf<typeof options>>({
    ...ofPClasses,
    learn(ensemble, chunk, lesson) {
      const assessed = reweigh(ensemble.models, chunk, lesson.options);
      const least = Math.min(lesson.options.leastWeight, Math.max(...ensemble.models.map(({ weight }) => weight)));
      const kept = assessed.filter(({ member }) => member.weight >= least);
      count(lesson.events, 'modelsRemoved', assessed.length - kept.length);
      adapt(ensemble, kept, chunk, chunk, lesson);
    },
  }),
});
