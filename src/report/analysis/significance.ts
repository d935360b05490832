/** Tests of several learners against one, over the seeds of one case or over the streams of one ranking. */
import { goodnessOf, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { holm } from '../../core/statistics/holm.js';
import { wilcoxon } from '../../core/statistics/ranks.js';
import { pairedTTest } from '../../core/statistics/student.js';
import { mean } from '../../core/support/arrays.js';
import type { Analysis } from './analysis.js';
import { type Case, runsOf } from './layout.js';
import type { Ranking } from './ranking.js';

const SIGNIFICANCE_LEVEL = 0.05;

/** One learner against the baseline. The test's figures are null if the differences allow no test. */
export interface Comparison {
  column: string;
  /** The learner's score minus the baseline's, for each seed or stream. */
  differences: number[];
  statistic: number | null;
  p: number | null;
  /** After Holm's correction over all learners that are compared with the baseline. */
  holmP: number | null;
}

/** The best learner against the second best. */
export interface Lead {
  best: string;
  runnerUp: string;
  /** Their mean scores, or their average ranks. */
  figures: [number, number];
  /** All learners that are as good as the best, the best included. */
  tied: string[];
  test: Comparison;
  /** By the one test of the best against the runner-up. */
  isSignificant: boolean;
  /** Also after Holm's correction over the best learner's tests against all others. */
  survivesHolm: boolean;
  /** The learners that are significantly worse than the best, after that correction. */
  worse: string[];
}

function corrected(comparisons: Omit<Comparison, 'holmP'>[]): Comparison[] {
  const adjusted = holm(comparisons.map(({ p }) => p));
  return comparisons.map((comparison, at) => ({ ...comparison, holmP: adjusted[at] }));
}

/** Two runs are a pair if they had the same seed and saw the same rows. */
function pairedDifferences(metric: Metric, runs: RunResult[], baseline: RunResult[]): number[] {
  return runs.flatMap((run) => {
    const partner = baseline.find(
      ({ protocol, stream }) => protocol.seed === run.protocol.seed && stream.fingerprint === run.stream.fingerprint,
    );
    const [score, other] = [metric.of(run), partner ? metric.of(partner) : null];
    return score === null || other === null ? [] : score - other;
  });
}

export function testsOverSeeds({ scoring, competitors }: Analysis, where: Case, baseline: string): Comparison[] {
  const others = where.entries.filter(({ column }) => column !== baseline && competitors.includes(column));
  return corrected(
    others.map(({ column, runs }) => {
      const differences = pairedDifferences(scoring.metric, runs, runsOf(where, baseline));
      const test = pairedTTest(differences);
      return { column, differences, statistic: test?.t ?? null, p: test?.p ?? null };
    }),
  );
}

/** One comparison for each of the ranking's learners. The baseline is included, without a test. */
export function testsOverStreams({ columns, scores }: Ranking, baseline: string): Comparison[] {
  const base = columns.indexOf(baseline);
  return corrected(
    columns.map((column, at) => {
      const differences = scores.map((row) => row[at] - row[base]);
      const test = wilcoxon(differences);
      return { column, differences, statistic: test?.statistic ?? null, p: test?.p ?? null };
    }),
  );
}

type Standing = { column: string; figure: number; goodness: number };

/** `agrees` says whether a test's differences favour the best learner too. */
function leadOf(
  standings: Standing[],
  testAgainst: (best: string) => Comparison[],
  agrees: (test: Comparison) => boolean = () => true,
): Lead | undefined {
  const [first, second] = standings.toSorted((a, b) => b.goodness - a.goodness);
  const tests = second ? testAgainst(first.column) : [];
  const test = tests.find(({ column }) => column === second.column);
  if (!test) return undefined;
  const tied = standings.filter(({ goodness }) => goodness === first.goodness).map(({ column }) => column);
  const isAhead = tied.length === 1 && agrees(test);
  return {
    best: first.column,
    runnerUp: second.column,
    figures: [first.figure, second.figure],
    tied,
    test,
    isSignificant: isAhead && (test.p ?? 1) < SIGNIFICANCE_LEVEL,
    survivesHolm: isAhead && (test.holmP ?? 1) < SIGNIFICANCE_LEVEL,
    worse: tests
      .filter((other) => !tied.includes(other.column) && agrees(other) && (other.holmP ?? 1) < SIGNIFICANCE_LEVEL)
      .map(({ column }) => column),
  };
}

/** Undefined if fewer than two competitors have a score. */
export function leadInCase(analysis: Analysis, where: Case): Lead | undefined {
  const { metric } = analysis.scoring;
  const standings = analysis.competitors.flatMap((column) => {
    const figure = meanOf(metric, runsOf(where, column));
    return figure === null ? [] : { column, figure, goodness: goodnessOf(metric, figure) };
  });
  // The means are over all seeds, and those that both learners have may favour the runner-up.
  return leadOf(
    standings,
    (best) => testsOverSeeds(analysis, where, best),
    (test) => goodnessOf(metric, mean(test.differences)) < 0,
  );
}

export function leadInRanking(ranking: Ranking): Lead | undefined {
  const standings = ranking.averageRanks.map((figure, at) => ({
    column: ranking.columns[at],
    figure,
    goodness: -figure,
  }));
  return leadOf(standings, (best) => testsOverStreams(ranking, best));
}
