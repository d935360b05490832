import { type Metric, meanOf } from '../core/metrics/catalogue.js';
import { averageRanks, criticalDifference, friedman, ranks } from '../core/statistics/ranks.js';
import { groupBy } from '../core/support/collections.js';
import { type Case, type Layout, runsOf, settingWords } from './layout.js';
import { pText } from './numbers.js';

/** The learners' order over several streams at one budget and setting. Each stream counts once. */
export interface Ranking {
  /** The swept settings in words; empty if there are none. */
  setting: string;
  cases: Case[];
  columns: string[];
  /** Streams x columns: means over seeds. */
  scores: number[][];
  averageRanks: number[];
  /** Null for two learners, or where all are tied. */
  friedman: { statistic: number; p: number } | null;
  criticalDifference: number;
  caption: string[];
}

/** A figure that is larger for the better score. */
export function merit(metric: Metric, score: number): number {
  return metric.unit === 'share' ? score : -score;
}

function rankingOf(layout: Layout, metric: Metric, candidates: Case[]): Ranking | undefined {
  const score = (where: Case, column: string): number | null => meanOf(metric, runsOf(where, column));
  const columns = layout.columns.filter((column) => candidates.some((where) => score(where, column) !== null));
  const cases = candidates.filter((where) => columns.every((column) => score(where, column) !== null));
  if (cases.length < 2 || columns.length < 2) return undefined;
  const scores = cases.map((where) => columns.flatMap((column) => score(where, column) ?? []));
  const ranked = scores.map((row) => ranks(row.map((value) => -merit(metric, value))));
  const test = columns.length > 2 ? friedman(ranked) : null;
  const difference = criticalDifference(columns.length, cases.length);
  const leftOut = candidates.filter((where) => !cases.includes(where)).map(({ stream }) => stream);
  return {
    setting: settingWords(layout.axes, cases[0].values).join(', '),
    cases,
    columns,
    scores,
    averageRanks: averageRanks(ranked),
    friedman: test,
    criticalDifference: difference,
    caption: [
      `Ranks by ${metric.name} over n = ${cases.length} streams, each with its mean over seeds; 1 is best.`,
      ...(leftOut.length > 0 ? [`Left out for want of a score: ${leftOut.join(', ')}.`] : []),
      ...(test
        ? [`Friedman test: chi-square ${test.statistic.toFixed(2)}, df ${columns.length - 1}, p ${pText(test.p)}.`]
        : []),
      `Nemenyi critical difference at the 5% level: ${difference.toFixed(2)}.`,
    ],
  };
}

/** One ranking per budget and setting, since those are no independent repeats. */
export function rankingsOf(layout: Layout, metric: Metric): Ranking[] {
  return groupBy(layout.cases, ({ values }) => values).flatMap((cases) => rankingOf(layout, metric, cases) ?? []);
}
