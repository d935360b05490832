import { unknownName } from '../support/errors.js';
import { boostLearners } from './boost/index.js';
import { clusterAndLabel } from './cluster-and-label/index.js';
import type { LearnerDefinition } from './definition.js';
import { dsesalLearners } from './dsesal/index.js';
import { evolvingLearners } from './evolving/index.js';
import { hashedLinear } from './hashed-linear/index.js';
import { knn } from './knn/index.js';
import { linear } from './linear/index.js';
import { majority } from './majority/index.js';
import { movingClusterLearners } from './moving-clusters/index.js';
import { treeLearners } from './trees/index.js';
import { wescatternetLearners } from './wescatternet/index.js';
import { wrapperLearners } from './wrappers/index.js';

export const DEFAULT_LEARNER = 'wescatternet';

/** Every built-in learner. Being listed here puts a learner in every command and under the contract suite. */
export const LEARNERS: readonly LearnerDefinition[] = [
  ...wescatternetLearners,
  ...evolvingLearners,
  ...dsesalLearners,
  ...boostLearners,
  ...treeLearners,
  knn,
  clusterAndLabel,
  ...wrapperLearners,
  ...movingClusterLearners,
  hashedLinear,
  linear,
  majority,
];

export function builtInLearner(name: string): LearnerDefinition {
  const definition = LEARNERS.find((learner) => learner.name === name.toLowerCase());
  if (definition) return definition;
  throw unknownName(
    'learner',
    name,
    LEARNERS.map((learner) => learner.name),
  );
}
