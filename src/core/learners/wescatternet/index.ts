import { packedLength } from '../../../kernels/memory/packed.js';
import { oneHotWidth, type Schema } from '../../schema.js';
import { withDefaults } from '../../settings/options.js';
import { defineLearner, type LearnerDefinition } from '../definition.js';
import { testPass } from './ensemble/test-pass.js';
import { WeScatterNet } from './learner.js';
import { OPTIONS, type Options } from './options.js';
import { trainPass } from './training/train-pass.js';

/** Every partition may return a full set of rules, a trainer holds two matrices for each, and fusion leaves ten or Z. */
function memory(schema: Schema, options: Options, protocol: { batchSize: number; partitions: number }): number {
  const inputs = oneHotWidth(schema) + 1;
  const ruleBytes = 8 * (packedLength(inputs) + 3 * inputs * schema.classes.length);
  const rules = options.maxRules * (protocol.partitions + 2) + options.maxLearners * (options.z || 10);
  return ruleBytes * rules + (4 * (schema.features.length + 8) * protocol.batchSize) / protocol.partitions;
}

const common = {
  view: 'standardised' as const,
  givesProbabilities: false,
  tasks: [testPass, trainPass],
  memory,
  create: (...parameters: ConstructorParameters<typeof WeScatterNet>) => new WeScatterNet(...parameters),
};

const singleNode = { help: 'One partition, and so one worker', partitions: 1 };

/**
 * WeScatterNet is an ensemble of fuzzy rule systems for large streams with few labels. Partitions of a batch train copies
 * of one member, which are then fused. See Pratama, Za'in, Lughofer, Pardede and Rahayu, "Scalable Teacher Forcing Network
 * for Semi-Supervised Large Scale Data Streams", and docs/methods/wescatternet.md.
 *
 *     wescatter run sea --learner wescatternet --labels 0.25
 */
export const wescatternetLearners: LearnerDefinition[] = [
  defineLearner({
    ...common,
    name: 'wescatternet',
    summary: 'WeScatterNet: an evolving ensemble of hyperplane rules that also learns from pseudo-labels',
    caveat:
      'By default it departs from its paper: votes also count mistakes on bought labels (audit), and the regulariser is stronger than printed. Its test time includes voting and pseudo-labelling.',
    options: OPTIONS,
    defaultLabels: 0.25,
    tuning: { gamma: [0.7, 0.2], z: [0, 1] },
    variants: {
      reg: { help: 'The full method' },
      'no-reg': { help: 'Pseudo-labels are learned like real ones', options: { regulariser: 'none' } },
      'no-aug': { help: 'No noisy copies', options: { augment: false } },
      'single-node': singleNode,
      'no-pseudo': { help: 'No pseudo-labels', options: { pseudo: false } },
      'no-audit': { help: 'Learners vote by coverage alone, as in the paper', options: { audit: 0 } },
      'no-pull': { help: 'Pseudo-labelled steps are not pulled back', options: { strength: 0 } },
      'printed-reg': { help: 'The regulariser exactly as the paper prints it', options: { regulariser: 'printed' } },
    },
  }),
  defineLearner({
    ...common,
    name: 'scatternet',
    summary: "ScatterNet: WeScatterNet's supervised predecessor",
    caveat:
      'By default it departs from its paper: votes also count mistakes on bought labels (audit). Its test time includes voting.',
    options: withDefaults(OPTIONS, { gamma: 1.4, k3: 0.4, augment: false, pseudo: false, forgetting: 1 }),
    defaultLabels: 1,
    tuning: { gamma: [1.4, 0.2], z: [0, 1] },
    variants: { full: { help: 'The full method' }, 'single-node': singleNode },
  }),
];
