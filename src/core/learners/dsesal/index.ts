import type { Schema } from '../../schema.js';
import { type OptionSchema, resolveOptions, withDefaults } from '../../settings/options.js';
import type { LearnerDefinition, Variant } from '../definition.js';
import { ChunkEnsemble, treeVoteTask } from './ensemble.js';
import { readsHiddenLabels } from './hidden-labels.js';
import { ALL_OPTIONS, type DsesalOptions, ENSEMBLE_OPTIONS, QUERY_OPTIONS, SELF_TRAINING_OPTIONS } from './options.js';

interface FamilyMember {
  name: string;
  summary: string;
  /** The settings that a user may change. */
  options: OptionSchema;
  /** Fixed values that switch off the parts of DSeSAL that this method lacks. */
  fixed?: Partial<DsesalOptions>;
  variants?: Record<string, Variant<DsesalOptions>>;
}

/** Counts the batch, two sorted copies of it, each tree's leaf per row twice, the votes, and one table of counts. */
function bytesNeeded({ features, classes }: Schema, trees: number, batchSize: number): number {
  const categories = features.reduce(
    (most, each) => Math.max(most, 'categories' in each ? each.categories.length : 0),
    0,
  );
  return batchSize * (16 * features.length + 8 * trees + 16 * classes.length) + 8 * categories * classes.length;
}

function defineMethod({ fixed, ...method }: FamilyMember): LearnerDefinition {
  return {
    ...method,
    defaultLabels: 0.1,
    tasks: [treeVoteTask],
    choosesRows: 'selection' in method.options,
    sameChunk: true,
    tuning: { trees: [3, 10, 20] },
    readsHiddenLabels,
    memory: (schema, { trees }, { batchSize }) => bytesNeeded(schema, Number(trees), batchSize),
    create: (schema, options, seed, snapshot) =>
      new ChunkEnsemble(schema, resolveOptions(method.name, ALL_OPTIONS, { ...options, ...fixed }), seed, snapshot),
  };
}

const ACTIVE_OPTIONS = { ...ENSEMBLE_OPTIONS, ...QUERY_OPTIONS };

/**
 * DSeSAL (Keyvanpour, Kholghi and Haghani 2017): an ensemble of C4.5 trees, one per batch, that combines self-training with active learning.
 * The other four are its paper's baselines, each a part of the whole method.
 *
 *     wescatter run sea --learner dsesal --labels 0.1 --batch-size 500
 */
export const dsesalLearners: LearnerDefinition[] = [
  defineMethod({
    name: 'dsesal',
    summary: 'DSeSAL: C4.5 trees, one per batch, with guarded self-training and queries by variance',
    options: ALL_OPTIONS,
    variants: {
      full: { help: 'The whole method' },
      'no-guard': { help: 'Self-training is never rolled back: SeSAL', options: { guard: 'none' } },
      'no-self-training': { help: 'No pseudo-labels: MV', options: { beta: 0 } },
      'random-queries': { help: 'The budget is spent on random rows', options: { selection: 'random' } },
      'paper-weights': { help: 'The new tree is weighed on its own training rows', options: { weights: 'paper' } },
      'ensemble-teacher': { help: 'All trees give the pseudo-labels together', options: { teacher: 'ensemble' } },
    },
  }),
  defineMethod({
    name: 'sesal',
    summary: 'SeSAL: DSeSAL without the guard on its self-training',
    options: { ...ACTIVE_OPTIONS, ...SELF_TRAINING_OPTIONS },
    fixed: { guard: 'none' },
  }),
  defineMethod({
    name: 'mv',
    summary: 'Minimal variance: C4.5 trees, one per batch, that buy the labels they disagree on',
    options: ACTIVE_OPTIONS,
    fixed: { beta: 0 },
  }),
  defineMethod({
    name: 'random-sampling',
    summary: 'C4.5 trees, one per batch, from randomly bought labels',
    options: ENSEMBLE_OPTIONS,
    fixed: { beta: 0, seedShare: 1, selection: 'random' },
  }),
  defineMethod({
    name: 'uncertainty-sampling',
    summary: 'C4.5 trees, one per batch, that buy the labels the new tree is least sure of',
    options: withDefaults(ACTIVE_OPTIONS, { selection: 'uncertainty' }),
    fixed: { beta: 0 },
  }),
];
