import type { StoredModel } from '../formats.js';
import { withImpliedOptions, withImpliedSettings } from './options.js';
import { currentSnapshot } from './snapshots/index.js';

/** A model of format 1 lacks the options and settings that came later. */
export function modelOfFormat1(old: StoredModel): StoredModel {
  const protocol = withImpliedSettings(old.protocol);
  const learner = { ...old.learner, options: withImpliedOptions(old.learner) };
  const snapshot = currentSnapshot({ ...learner, schema: old.schema, seed: protocol.seed, snapshot: old.snapshot });
  return { ...old, learner, protocol, snapshot };
}
