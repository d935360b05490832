import type { Random } from '../../support/random.js';
import type { RuleShape } from './rules/rule-base.js';

/** Named counts of what happened while a batch was learned. */
export type Events = Record<string, number>;

export function count(events: Events, name: string, times = 1): void {
  if (times > 0) events[name] = (events[name] ?? 0) + times;
}

/** What a system needs to learn one batch, apart from its models and the rows. */
export interface TrainingContext<Options> {
  options: Options;
  /** The shape of a rule base over the stream's own inputs. */
  shape: RuleShape;
  random: Random;
  events: Events;
  /** The squared Mahalanobis distance up to which a rule over so many inputs covers a row. */
  coveredDistance(inputs: number): number;
}
