import { UserError } from '../../core/support/errors.js';

const WAIT_KEY = 'spark.wescatter.waitSeconds';
const DEFAULT_WAIT_SECONDS = 120;

/** What the user chose. Whatever is left open comes from Spark's own configuration. */
export interface SparkRequest {
  master?: string;
  conf: Record<string, string>;
}

/** How long work may wait without any executor. */
export function waitSeconds({ conf }: SparkRequest): number {
  const seconds = Number(conf[WAIT_KEY] ?? DEFAULT_WAIT_SECONDS);
  if (seconds > 0) return seconds;
  throw new UserError(`${WAIT_KEY} is "${conf[WAIT_KEY]}", which is not a positive number.`, `--conf ${WAIT_KEY}=600`);
}
