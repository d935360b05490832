import { whole } from '../../core/support/wording.js';
import { findCopy } from './copies.js';
import type { Dataset } from './definitions.js';

/** What this machine has of a dataset, in words. */
export function stateOf(dataset: Dataset): string {
  const copy = findCopy(dataset);
  if (!copy) return 'not downloaded';
  return copy.rows < dataset.rows ? `partial copy, ${whole(copy.rows)} of ${whole(dataset.rows)} rows` : copy.origin;
}
