/** Tests over several data sets, as Demšar (2006) recommends them. */
import jStat from 'jstat';
import { mean, sum } from '../support/arrays.js';

/** Values closer than this are tied: means of equal scores can differ by rounding. */
const TIE = 1e-12;
/** Up to this many pairs, Wilcoxon's p-value is exact. */
const EXACT_PAIRS = 50;

/** The smallest value gets rank 1, and tied values share the mean of their ranks. */
export function ranks(values: readonly number[]): number[] {
  return values.map((value) => {
    const below = values.filter((other) => other < value - TIE).length;
    const tied = values.filter((other) => Math.abs(other - value) <= TIE).length;
    return below + (tied + 1) / 2;
  });
}

/** The chance that ranks with random signs have a positive sum of at most `limit`. Doubling makes tied ranks whole. */
function signedRankTail(ranked: number[], limit: number): number {
  const chances = new Float64Array(2 * limit + 1);
  chances[0] = 1;
  for (const rank of ranked) {
    for (let total = chances.length - 1; total >= 0; total--) {
      chances[total] = (chances[total] + (total >= 2 * rank ? chances[total - 2 * rank] : 0)) / 2;
    }
  }
  return sum(chances);
}

/** Wilcoxon's two-sided signed-rank test. Zero differences are dropped; null if all are. */
export function wilcoxon(differences: readonly number[]): { statistic: number; p: number } | null {
  const signed = differences.filter((difference) => Math.abs(difference) > TIE);
  if (signed.length === 0) return null;
  const ranked = ranks(signed.map(Math.abs));
  const positive = sum(ranked.filter((_, at) => signed[at] > 0));
  const statistic = Math.min(positive, sum(ranked) - positive);
  const tail =
    signed.length <= EXACT_PAIRS
      ? signedRankTail(ranked, statistic)
      : jStat.normal.cdf(statistic, sum(ranked) / 2, Math.sqrt(sum(ranked.map((rank) => rank * rank)) / 4));
  return { statistic, p: Math.min(1, 2 * tail) };
}

/** Each column's mean rank, given one row of ranks per data set. */
export function averageRanks(rows: readonly number[][]): number[] {
  return rows[0].map((_, column) => mean(rows.map((row) => row[column])));
}

/** Friedman's test with the correction for ties, given one row of ranks per data set. Null if every row is all ties. */
export function friedman(rows: readonly number[][]): { statistic: number; p: number } | null {
  const columns = rows[0].length;
  const squares = (values: number[]): number => sum(values.map((rank) => (rank - (columns + 1) / 2) ** 2));
  const total = squares(rows.flat());
  if (total === 0) return null;
  const statistic = ((columns - 1) * rows.length ** 2 * squares(averageRanks(rows))) / total;
  return { statistic, p: 1 - jStat.chisquare.cdf(statistic, columns - 1) };
}

/** Nemenyi's critical difference at the 5% level: two average ranks further apart than this differ. */
export function criticalDifference(columns: number, dataSets: number): number {
  const range = jStat.tukey.inv(0.95, columns, Number.POSITIVE_INFINITY);
  return range * Math.sqrt((columns * (columns + 1)) / (12 * dataSets));
}
