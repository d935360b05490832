import { Flags, type Interfaces } from '@oclif/core';
import { UserError } from '../core/support/errors.js';
import type { EngineRequest } from '../engines/request.js';
import { terminalFeedback } from './feedback.js';
import { countFlag, parseAssignments, REPEATABLE } from './values.js';

const helpGroup = 'Engine';
const MOST_THREADS = 256;

export const engineFlags = {
  engine: Flags.option({ options: ['threads', 'spark'] as const })({
    helpGroup,
    summary: 'Where the work runs; changes only time (default: threads)',
  }),
  workers: countFlag({
    min: 1,
    max: 10_000,
    helpGroup,
    summary: 'Threads, or Spark tasks at once; changes only time (default: one per core)',
  }),
  master: Flags.string({
    helpGroup,
    helpValue: 'URL',
    summary: "Spark's master, such as spark://HOST:7077 (default: that of Spark's own configuration)",
  }),
  conf: Flags.string({ ...REPEATABLE, helpGroup, helpValue: 'KEY=VALUE', summary: 'A property for spark-submit' }),
};

type EngineFlags = Interfaces.InferredFlags<typeof engineFlags>;

export function engineRequest({ engine, workers, master, conf }: EngineFlags): EngineRequest {
  if (engine === 'spark') {
    const notice = async (text: string): Promise<void> => (await terminalFeedback()).notice(text);
    return { workers, spark: { master, conf: parseAssignments(conf, '--conf') }, notice };
  }
  if (master !== undefined || conf) throw new UserError('--master and --conf are for Spark.', 'add --engine spark');
  if (workers && workers > MOST_THREADS) {
    throw new UserError(`--workers ${workers} is too many threads.`, `a number from 1 to ${MOST_THREADS}`);
  }
  return { workers };
}
