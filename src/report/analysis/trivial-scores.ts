/** What a predictor that ignores the features scores on a run's rows. A learner should beat that. */
import type { Metric } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';

const PRIOR = "a constant prediction of the classes' shares";

export interface TrivialScore {
  name: string;
  value: number;
}

export function isAboutPositiveClass({ field = '' }: { field?: string }): boolean {
  return ['prAuc', 'precision', 'positiveRecall', 'f1'].includes(field);
}

/** Accuracies, which the majority and no-change rates can be compared with. */
export function isAccuracy({ field = '' }: { field?: string }): boolean {
  return ['accuracy', 'sameChunkAccuracy', 'unqueriedAccuracy', 'holdoutAccuracy'].includes(field);
}

/** The fraction of the scored rows that are of the positive class. Null if there is no such class, or no scored row. */
export function positiveFraction({ stream, summary }: RunResult): number | null {
  if (stream.positiveClass === null || summary.rowsTested === 0) return null;
  return summary.support[stream.classes.indexOf(stream.positiveClass)] / sum(summary.support);
}

/** The F1 of a class with this fraction of the rows, if it is predicted for every row. */
function constantF1(fraction: number): number {
  return (2 * fraction) / (1 + fraction);
}

/** Undefined for a metric that has no such score, such as a time. */
export function trivialScore(metric: Metric, run: RunResult): TrivialScore | undefined {
  const { support, majority } = run.summary;
  if (majority === null) return undefined;
  if (isAccuracy(metric)) return { name: 'the majority rate', value: majority };
  const shares = support.filter((rows) => rows > 0).map((rows) => rows / sum(support));
  const classes = shares.length;
  const positives = positiveFraction(run) ?? 0;
  const scores: Record<string, [name: string, value: number]> = {
    balancedAccuracy: ['chance', 1 / classes],
    gMean: ['chance', 1 / classes],
    macroF1: ['a constant prediction of the majority class', constantF1(Math.max(...support) / sum(support)) / classes],
    kappa: ['chance', 0],
    kappaM: ['the majority rate', 0],
    kappaT: ['the no-change rate', 0],
    logLoss: [PRIOR, -sum(shares.map((share) => share * Math.log(share)))],
    brier: [PRIOR, (1 - sum(shares.map((share) => share ** 2))) / (support.length === 2 ? 2 : 1)],
    rocAuc: ['chance', 0.5],
    prAuc: ['chance', positives],
    precision: ['chance', positives],
    positiveRecall: ['a constant prediction of the negative class', 0],
    f1: ['a constant prediction of the positive class', constantF1(positives)],
  };
  const found = scores[metric.field ?? ''];
  return found && { name: found[0], value: found[1] };
}
