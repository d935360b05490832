import { whole } from '../../core/support/wording.js';
import { findCopy } from './copies.js';
import type { Dataset } from './definitions.js';

/** What this machine has of a dataset, in words. */
export function stateOf(dataset: Dataset): string {
  const copy = findCopy(dataset);
  if (!copy) return 'not downloaded';
  const gaps = [copy.rows < dataset.rows && `${whole(copy.rows)} of ${whole(dataset.rows)} rows`, copy.lacks];
  return gaps.some(Boolean) ? ['partial copy', ...gaps].filter(Boolean).join(', ') : copy.origin;
}
