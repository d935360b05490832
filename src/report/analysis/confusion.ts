import { goodnessOf, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import { counted } from '../numbers.js';
import type { Analysis } from './analysis.js';
import type { Case, Entry } from './layout.js';

/** A matrix with more classes than this is too large to read. */
const MOST_CLASSES = 30;

export interface Confusion {
  classes: string[];
  /** Actual class by predicted class: rows, as the mean over seeds. */
  counts: number[][];
}

/** The groups of classes that get a row and a column. Beyond the limit, the rarest classes form one group. */
export function classGroups({ stream, summary }: RunResult): { name: string; labels: number[] }[] {
  const groups = stream.classes.map((name, label) => ({ name, labels: [label] }));
  if (groups.length <= MOST_CLASSES) return groups;
  const rare = [...groups.keys()].sort((a, b) => summary.support[b] - summary.support[a]).slice(MOST_CLASSES - 1);
  const common = groups.filter((_, label) => !rare.includes(label));
  return [...common, { name: `(${counted(rare.length, 'rarer class', 'rarer classes')})`, labels: rare }];
}

export function confusionOf(runs: RunResult[], groups = classGroups(runs[0])): Confusion {
  const total = (actual: number[], predicted: number[]): number =>
    sum(runs.flatMap(({ summary }) => actual.map((row) => sum(predicted.map((at) => summary.confusion[row][at])))));
  return {
    classes: groups.map(({ name }) => name),
    counts: groups.map((actual) => groups.map((predicted) => total(actual.labels, predicted.labels) / runs.length)),
  };
}

/** The pairs of an actual and another predicted class that have rows, the commonest first. */
export function mistakesIn({ classes, counts }: Confusion): { actual: string; predicted: string; rows: number }[] {
  const cells = counts.flatMap((row, actual) =>
    row.flatMap((rows, predicted) =>
      predicted === actual || rows === 0 ? [] : { actual: classes[actual], predicted: classes[predicted], rows },
    ),
  );
  return cells.sort((a, b) => b.rows - a.rows);
}

/** A case's entries that have scored rows: the best competitor first, and the references last. */
export function bestFirst({ scoring: { metric }, competitors }: Analysis, { entries }: Case): Entry[] {
  const goodness = ({ column, runs }: Entry): number => {
    const score = competitors.includes(column) ? meanOf(metric, runs) : null;
    return score === null ? -Number.MAX_VALUE : goodnessOf(metric, score);
  };
  const scored = entries.filter(({ runs }) => runs.some(({ summary }) => summary.rowsTested > 0));
  return scored.sort((a, b) => goodness(b) - goodness(a));
}
