import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import { counted } from '../numbers.js';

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
