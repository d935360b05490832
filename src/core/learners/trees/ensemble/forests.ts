import type { Schema } from '../../../schema.js';
import { booleanOption, numberOption, type ValuesOf, withDefaults } from '../../../settings/options.js';
import { type Snapshot, unpack } from '../../../support/snapshot.js';
import type { Workers } from '../../../workers.js';
import { defineLearner } from '../../definition.js';
import { TREES_VERSION } from '../tree/tree.js';
import { shapeFor } from '../tree/workspace.js';
import { Ensemble, type EnsembleState, ensembleBytes } from './ensemble.js';
import { MEMBER_GROUP } from './group.js';
import { SUBSET_OPTIONS, splitOptionsOf } from './options.js';
import type { EnsemblePlan } from './plan.js';

const SRP_OPTIONS = {
  ...SUBSET_OPTIONS,
  backgroundTrees: booleanOption(true, 'Start a replacement tree at a warning, so that it is ready at the drift'),
  warningLevel: numberOption(1e-4, [1e-300, 1], 'Significance level of a warning, for ADWIN and HDDM'),
};

const ARF_OPTIONS = {
  ...withDefaults(SRP_OPTIONS, { driftLevel: 1e-3, warningLevel: 1e-2 }),
  independentSubsets: booleanOption(
    false,
    'Each tree draws its own subsets, as in the paper. In MOA all draw the same sequence',
  ),
};

const VARIANTS = {
  full: { help: 'The whole method' },
  'no-drift-detection': { help: 'Trees are never replaced', options: { detectDrift: false } },
  'no-background-trees': {
    help: 'A tree that drifts is replaced by an empty one',
    options: { backgroundTrees: false },
  },
  'equal-votes': { help: 'Votes are not weighted by accuracy', options: { weightedVote: false } },
  'all-features': { help: 'No random subsets of the features', options: { features: 1 } },
};

const TUNING = { features: [0.6, 0.3, 0.9] };

/** An ensemble whose trees each see one subset of the features, and are never replaced. As in MOA, that is at least two. */
export function patchesPlan(
  schema: Schema,
  options: ValuesOf<typeof SUBSET_OPTIONS>,
  seed: number,
  fewestFeatures = 2,
): EnsemblePlan {
  const { members, megabytes, meanWeight, weightedVote } = options;
  const width = schema.features.length;
  const shape = shapeFor(schema, Math.min(width, Math.max(fewestFeatures, Math.round(options.features * width))));
  return {
    shape,
    classes: schema.classes.length,
    splitOptions: splitOptionsOf(options),
    seed,
    members,
    megabytes,
    meanWeight,
    weightedVote,
    subsets: 'tree',
    drift: null,
  };
}

function driftPlan(
  options: ValuesOf<typeof SRP_OPTIONS>,
  background: 'weighted' | 'unweighted',
): EnsemblePlan['drift'] {
  const { detectDrift, detector, driftLevel, warningLevel, backgroundTrees } = options;
  if (!detectDrift) return null;
  if (!backgroundTrees) return { detector, settings: { ...options, drift: driftLevel }, background: 'none' };
  return { detector, settings: { ...options, drift: driftLevel, warning: warningLevel }, background };
}

function srpPlan(schema: Schema, options: ValuesOf<typeof SRP_OPTIONS>, seed: number): EnsemblePlan {
  return { ...patchesPlan(schema, options, seed), drift: driftPlan(options, 'weighted') };
}

function arfPlan(schema: Schema, options: ValuesOf<typeof ARF_OPTIONS>, seed: number): EnsemblePlan {
  const subsets = options.independentSubsets ? 'leaf' : 'leaf-in-step';
  return { ...patchesPlan(schema, options, seed, 1), subsets, drift: driftPlan(options, 'unweighted') };
}

function createForest(plan: EnsemblePlan, snapshot?: Snapshot, workers?: Workers): Ensemble {
  return new Ensemble(plan, workers, snapshot && unpack<EnsembleState>(TREES_VERSION, snapshot));
}

/**
 * The adaptive random forest: each leaf considers a random subset of the features, and each tree is replaced when its
 * errors rise. Gomes and others, "Adaptive random forests for evolving data stream classification", 2017.
 *
 *     wescatter run sea --learner arf --set members=30
 */
export const arf = defineLearner({
  name: 'arf',
  summary: "Baseline: an adaptive random forest with MOA's defaults",
  options: ARF_OPTIONS,
  defaultLabels: 1,
  variants: {
    ...VARIANTS,
    'independent-subsets': {
      help: 'Each tree draws its own subsets, as in the paper',
      options: { independentSubsets: true },
    },
  },
  tuning: TUNING,
  residents: [MEMBER_GROUP],
  memory: (schema, options) => ensembleBytes(arfPlan(schema, options, 0)),
  create: (schema, options, seed, snapshot, workers) => createForest(arfPlan(schema, options, seed), snapshot, workers),
});

/**
 * Streaming random patches: like `arf`, but a whole tree sees one random subset of the features.
 * Gomes, Read and Bifet, "Streaming random patches for evolving data stream classification", 2019.
 *
 *     wescatter run sea --learner srp --set members=30
 */
export const srp = defineLearner({
  name: 'srp',
  summary: "Baseline: streaming random patches with MOA's defaults",
  options: SRP_OPTIONS,
  defaultLabels: 1,
  variants: VARIANTS,
  tuning: TUNING,
  residents: [MEMBER_GROUP],
  memory: (schema, options) => ensembleBytes(srpPlan(schema, options, 0)),
  create: (schema, options, seed, snapshot, workers) => createForest(srpPlan(schema, options, seed), snapshot, workers),
});
