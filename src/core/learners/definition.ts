import { VIEWS, type ViewRequest } from '../features/view.js';
import type { Learner } from '../learner.js';
import type { CreatePart, OwnDetector } from '../own-parts.js';
import type { Schema } from '../schema.js';
import type { OptionSchema, OptionValues, ValuesOf } from '../settings/options.js';
import type { Snapshot } from '../support/snapshot.js';
import type { PartitionedBatch, Task } from '../task.js';
import type { Workers } from '../workers.js';

/** One column of an ablation. */
export interface Variant<Options = OptionValues> {
  help: string;
  options?: Partial<Options>;
  partitions?: number;
}

/** The value that each option takes in turn under `--tune`, when the user sweeps none. */
export type TuningGrid<Options = OptionValues> = { [Key in keyof Options]?: readonly Options[Key][] };

/** All that the tool knows about a learner. */
export interface LearnerDefinition<Options = OptionValues> extends ViewRequest<Options> {
  name: string;
  /** One line for `wescatter learners`. */
  summary: string;
  /** What every table that shows this learner must say about it. */
  caveat?: string;
  /** Left out by a user's learner, whose options pass unchecked. */
  options?: OptionSchema;
  /** Of a user's learner: checks and types the given options, and adds no defaults. */
  readOptions?(given: OptionValues): OptionValues;
  /** The label budget of its paper. */
  defaultLabels: number;
  /** The first is the full method. */
  variants?: Record<string, Variant<Options>>;
  /** Every task that it maps over a batch. `defineLearner` adds those of its view. */
  tasks?: readonly Task<never, unknown>[];
  /** Every kind of object that it keeps on workers. */
  residents?: readonly { name: string; create(setup: never): unknown }[];
  /** A few settings for `--tune` to choose from. It includes the defaults. */
  tuning?: TuningGrid<Options>;
  /** It picks the rows to label itself, so `--query` does not apply. */
  choosesRows?: boolean;
  /** Its paper scores the batch just learned, so that score is measured too unless switched off. */
  sameChunk?: boolean;
  /** False if its scores are not probabilities, even where they look like them. */
  givesProbabilities?: boolean;
  /** Of a user's script. */
  hash?: string;
  readsHiddenLabels?(options: Options): boolean;
  /**
   * For a learner that wraps another, which its option `base` names. The definition that it returns is the one that
   * runs. That takes the options of both, or any option if `base` declares none.
   */
  wrap?(base: LearnerDefinition, createDetector?: CreatePart<OwnDetector>): LearnerDefinition;
  /** With a snapshot, the learner continues from it. Without `workers`, it keeps all its state on this thread. */
  create(
    schema: Schema,
    options: Options,
    seed: number,
    snapshot?: Snapshot,
    workers?: Workers,
  ): Learner<PartitionedBatch> | Promise<Learner<PartitionedBatch>>;
}

/** Checks a definition against its own option schema, and gives it the registry's common type. */
export function defineLearner<S extends OptionSchema>(
  definition: LearnerDefinition<ValuesOf<S>> & { options: S },
): LearnerDefinition {
  const tasks = [...VIEWS[definition.view ?? 'columns'].tasks, ...(definition.tasks ?? [])];
  return { ...definition, tasks } as unknown as LearnerDefinition;
}
