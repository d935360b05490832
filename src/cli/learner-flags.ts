import { Flags } from '@oclif/core';
import { DEFAULT_LEARNER } from '../core/learners/registry.js';
import { REPEATABLE } from './values.js';

/** For the commands that run one learner. */
export const learnerFlags = {
  learner: Flags.string({
    helpValue: 'NAME',
    summary: `See \`wescatter learners\`; or ./mine.mjs, exec:"python mine.py" or py:MODULE.CLASS (default: ${DEFAULT_LEARNER})`,
  }),
  set: Flags.string({
    ...REPEATABLE,
    helpValue: 'KEY=VALUE',
    summary: 'An option of the learner, or a setting such as protocol.warmup',
  }),
  'from-model': Flags.string({
    helpValue: 'FILE',
    helpGroup: 'Model',
    exclusive: ['folds'],
    summary: 'Continue from a saved model, with its learner and options, and by default its settings',
  }),
};
