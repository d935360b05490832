import type { Batch } from '../../../learner.js';
import type { OwnAlarm, OwnPart } from '../../../own-parts.js';

export type Verdict = 'stable' | 'warning' | 'drift';

/**
 * A drift detector. It holds only its parameters, so many models can share one. What it remembers is in `State`, which is
 * plain data that a snapshot can store. The usual input is a model's error on one row: 1 for a mistake, otherwise 0.
 */
export interface Detector<State = unknown, Input = number> {
  start(): State;
  /** Adds one input to `state`, in place. After a drift in its errors, the caller starts a new state. */
  update(state: State, input: Input): Verdict;
}

type Answer = OwnAlarm | undefined;

/**
 * A detector that is called once a batch, as a user's own is. It has either method, or both. They give the first alarm,
 * after which the detector has started afresh.
 */
export interface BatchDetector extends OwnPart {
  /** The errors on a batch's bought rows, in order. */
  update?(errors: Uint8Array): Answer | Promise<Answer>;
  /** A batch's rows when they arrive. `modelScores` gives nothing while the model has had no label. */
  observe?(batch: Batch, modelScores: () => Promise<Float32Array | undefined>): Answer | Promise<Answer>;
}

/** Significance levels, for the detectors that have them. Each detector has its own defaults. */
export interface Levels {
  drift?: number;
  warning?: number;
}

/** The state of a detector that has a warning zone. */
export interface WarningZone {
  inWarningZone: boolean;
}

/** Warns once, on entering the zone, so that a caller can start a replacement model at each warning. */
export function warnOnEntry(state: WarningZone, inZone: boolean): Verdict {
  const entered = inZone && !state.inWarningZone;
  state.inWarningZone = inZone;
  return entered ? 'warning' : 'stable';
}
