import { goodnessOf, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { averageRanks, criticalDifference, friedman, ranks } from '../../core/statistics/ranks.js';
import { groupBy } from '../../core/support/collections.js';
import { listed } from '../numbers.js';
import type { Analysis } from './analysis.js';
import { type Case, runsOf, settingWords } from './layout.js';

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
  /** Sentences on the streams and learners that could not be ranked. */
  leftOut: string[];
}

type Block = Pick<Ranking, 'cases' | 'columns'>;
type HasScore = (where: Case, column: string) => boolean;

/**
 * Ranks need a score for every learner on every stream. If at least two streams have all learners, only the other
 * streams are dropped. Otherwise learners must be dropped too: this tries the streams that each learner, or each pair,
 * has scores on, and keeps the choice with the most scores.
 */
function completeBlock({ cases, columns }: Block, hasScore: HasScore): Block | undefined {
  const blockOf = (kept: string[]): Block => {
    const shared = cases.filter((where) => kept.every((column) => hasScore(where, column)));
    return { cases: shared, columns: columns.filter((column) => shared.every((where) => hasScore(where, column))) };
  };
  const isUsable = (block: Block): boolean => block.cases.length > 1 && block.columns.length > 1;
  const size = (block: Block): number => block.cases.length * block.columns.length;
  const whole = blockOf(columns.filter((column) => cases.some((where) => hasScore(where, column))));
  if (isUsable(whole)) return whole;
  const blocks = columns.flatMap((one, at) => columns.slice(at).map((other) => blockOf([one, other])));
  return blocks.filter(isUsable).sort((a, b) => size(b) - size(a))[0];
}

function leftOutOf(all: Block, kept: Block, hasScore: HasScore): string[] {
  const learners = all.columns
    .filter((column) => !kept.columns.includes(column))
    .map((column) => {
      const lacking = kept.cases.filter((where) => !hasScore(where, column)).map(({ stream }) => stream);
      return `${column} is left out of the ranks, as it has no score on ${listed(lacking)}.`;
    });
  const streams = all.cases
    .filter((where) => !kept.cases.includes(where))
    .map((where) => {
      const lacking = kept.columns.filter((column) => !hasScore(where, column));
      return `${where.stream} is left out of the ranks, as it has no score for ${listed(lacking)}.`;
    });
  return [...learners, ...streams];
}

function rankingOf({ layout, scoring: { metric }, competitors }: Analysis, candidates: Case[]): Ranking | undefined {
  const score = (where: Case, column: string): number | null => meanOf(metric, runsOf(where, column));
  const hasScore: HasScore = (where, column) => score(where, column) !== null;
  const all = { cases: candidates, columns: competitors };
  const block = completeBlock(all, hasScore);
  if (!block) return undefined;
  const { cases, columns } = block;
  const scores = cases.map((where) => columns.flatMap((column) => score(where, column) ?? []));
  const ranked = scores.map((row) => ranks(row.map((value) => -goodnessOf(metric, value))));
  return {
    ...block,
    setting: settingWords(layout.axes, cases[0].values).join(', '),
    scores,
    averageRanks: averageRanks(ranked),
    friedman: columns.length > 2 ? friedman(ranked) : null,
    criticalDifference: criticalDifference(columns.length, cases.length),
    leftOut: leftOutOf(all, block, hasScore),
  };
}

export function rankedRuns({ cases, columns }: Ranking): RunResult[] {
  return cases.flatMap((where) => columns.flatMap((column) => runsOf(where, column)));
}

/**
 * Groups the cases by budget and setting. Each group is ranked alone, since the groups use the same rows and are not
 * independent.
 */
export function bySetting({ layout }: Analysis): Case[][] {
  return groupBy(
    layout.cases.filter(({ stream }) => !layout.outdated.includes(stream)),
    ({ values }) => values,
  );
}

/** Nemenyi's critical difference is slow to compute, and the summary, the tables and the charts all need it. */
const known = new WeakMap<Analysis, Ranking[]>();

export function rankingsOf(analysis: Analysis): Ranking[] {
  const rankings = known.get(analysis) ?? bySetting(analysis).flatMap((cases) => rankingOf(analysis, cases) ?? []);
  known.set(analysis, rankings);
  return rankings;
}
