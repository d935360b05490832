import { sizeOf } from '../../core/schema.js';
import { defaultPositiveClass } from '../../data/table/classes.js';
import type { StoredModel } from '../formats.js';
import { withImpliedOptions, withImpliedSettings } from './options.js';
import { currentSnapshot } from './snapshots/index.js';

/** A model of format 1 lacks the options and settings that came later. Its positive class did not depend on how rare it was, so it keeps that only for its threshold. */
export function modelOfFormat1(old: StoredModel): StoredModel {
  const protocol = withImpliedSettings(old.protocol);
  const learner = { ...old.learner, options: withImpliedOptions(old.learner) };
  const snapshot = currentSnapshot({ ...learner, schema: old.schema, seed: protocol.seed, snapshot: old.snapshot });
  return {
    ...old,
    learnerSchema: sizeOf(old.schema),
    positiveClass: protocol.threshold === undefined ? null : defaultPositiveClass(old.schema.classes),
    learner,
    protocol,
    snapshot,
  };
}
