import type { Unit, ValueType } from './values.js';

export type SettingValue = number | boolean | string | null | undefined;

/** What a default may depend on: the stream, the learner, and the settings that stand earlier in the table. */
export interface DefaultContext {
  rows: number;
  labelledRows: number;
  /** A dataset's or generator's own batch sizes. */
  batchSizes: { default?: number; large?: number; small?: number };
  learner: { defaultLabels: number; sameChunk?: boolean };
  /** How many windows the default window size should give. */
  windows: number;
  earlier: {
    setting: 'large' | 'small' | null;
    batchSize: number;
    warmup: number;
    labelsPerBatch?: number;
    tune?: number;
  };
}

/**
 * The one declaration of a protocol setting. Its flag, its config key, its place in `--set`, in a result and in a
 * checkpoint's identity, a model's defaults and a report's axes are all derived from it.
 */
export interface Setting<T extends SettingValue = SettingValue> {
  /** Its name in tables and captions. */
  heading: string;
  /** One line for `--help`. Without it, the tool sets the value and the user cannot. */
  help?: string;
  /** What stands for the value in `--help`. */
  placeholder?: string;
  type: ValueType<NonNullable<T>>;
  /** Other units that the user may choose. A result holds each in a field of its own, named by the key. */
  units?: Record<string, Unit>;
  default: T | ((context: DefaultContext) => T);
  /** Values that the tool records but a user cannot type. */
  alsoRecorded?: readonly T[];
  /** Whether a checkpoint is refused when the setting differs. */
  changesFigures: boolean;
  /** Whether `--set` and `--sweep` take its bare name. Every setting can be written `protocol.NAME`. */
  bare?: boolean;
  /** Whether a run that continues from a model takes the model's value by default. */
  inModel?: boolean;
  /**
   * When its values give a report separate rows: if they differ among the runs of one learner (the default), of one
   * stream, or of one learner on one stream at one batch size. `never` is for a setting such as the seed.
   */
  axis?: 'learner' | 'stream' | 'batch' | 'never';
}

/** Keeps the types of a declaration's value and units, from which the type of a result's `protocol` is inferred. */
export function setting<T extends SettingValue, UnitField extends string = never>(
  declaration: Setting<T> & { units?: Record<UnitField, Unit> },
): Setting<T> & { units?: Record<UnitField, Unit> } {
  return declaration;
}

/** `batchSize` is `--batch-size` on the command line and `batch-size` in a config. */
export function flagName(key: string): string {
  return key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
