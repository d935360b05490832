import type { Random } from '../../support/random.js';
import type { Shape } from './rules/rule-base.js';

/** Named counts of what happened while a batch was learned. */
export type Events = Record<string, number>;

export function count(events: Events, name: string, times = 1): void {
  if (times > 0) events[name] = (events[name] ?? 0) + times;
}

/** What learning one batch needs beside the model and the rows. */
export interface Lesson<Options> {
  options: Options;
  /** That of a rule base over the stream's own inputs. */
  shape: Shape;
  random: Random;
  events: Events;
  /** The squared Mahalanobis distance up to which a rule over so many inputs covers a row. */
  reach(inputs: number): number;
}
