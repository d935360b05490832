// The feature stage: the one place where rows become a learner's inputs. A learner's definition names its view.
import type { Task } from '../task.js';
import { momentsTask } from './scaler.js';

/** What the stage needs in order to make a view. */
interface View {
  /** The tasks that it maps over a batch. */
  tasks: readonly Task<never, unknown>[];
}

export const VIEWS = {
  /** A batch's features as they are: numbers and category codes, with NaN where one is missing. */
  columns: { tasks: [] },
  /** Numbers scaled and clipped, and categories one-hot. `StandardisedView` makes it. */
  standardised: { tasks: [momentsTask] },
} satisfies Record<string, View>;

export type ViewName = keyof typeof VIEWS;
