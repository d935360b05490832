import { boostLearners } from '../boost/index.js';
import type { LearnerDefinition } from '../definition.js';
import { unpackWithBase } from '../wrappers/nested-snapshot.js';
import { defineWrapper } from '../wrappers/wrapper.js';
import { amanda } from './baselines/amanda.js';
import { scargc } from './baselines/scargc.js';
import { ClusterTracking, type ClusterTrackingState, newClusterTrackingState } from './tracking/learner.js';

/**
 * Follows the classes through unlabelled rows, and predicts in place of any learner once that has fallen behind. It
 * assumes that each class is a cluster that moves: see docs/methods/moving-clusters.md.
 *
 *     wescatter run clusters --learner cluster-tracking --warmup 500 --labels 0 --batch-size 100
 */
const clusterTracking = defineWrapper({
  name: 'cluster-tracking',
  summary: 'Wrapper: follows classes that are moving clusters, while labels are scarce, late or absent',
  defaultBase: boostLearners[0],
  options: {},
  async create(createBase, schema, _options, seed, snapshot) {
    const saved = snapshot && unpackWithBase<ClusterTrackingState>(snapshot);
    return new ClusterTracking(
      await createBase(schema, saved?.base),
      schema,
      saved?.state ?? newClusterTrackingState(),
      seed,
    );
  },
});

export const movingClusterLearners: LearnerDefinition[] = [clusterTracking, scargc, amanda];
