import jStat from 'jstat';
import { mean, sampleDeviation } from '../support/arrays.js';

function standardError(values: readonly number[]): number {
  return sampleDeviation(values) / Math.sqrt(values.length);
}

/** Half the width of the 95% confidence interval of the mean; null for fewer than two values. */
export function confidenceHalfWidth(values: readonly number[]): number | null {
  return values.length < 2 ? null : jStat.studentt.inv(0.975, values.length - 1) * standardError(values);
}

/** Differences this close together are equal but for rounding. */
const NO_VARIATION = 1e-14;

/**
 * The two-sided paired t-test, given each pair's difference. Null where the differences do not vary: seeds that change
 * nothing are one observation repeated, and would otherwise make any gap look certain.
 */
export function pairedTTest(differences: readonly number[]): { t: number; p: number } | null {
  const error = standardError(differences);
  if (!(error > NO_VARIATION)) return null;
  const t = mean(differences) / error;
  const degrees = differences.length - 1;
  // The tail as an incomplete beta function keeps its digits where 1 - cdf would lose them.
  return { t, p: jStat.ibeta(degrees / (degrees + t * t), degrees / 2, 0.5) };
}
