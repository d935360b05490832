/** Which learners can be ranked against each other. */
import { METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { columnName, type RunResult, type View } from '../../core/result.js';
import { mean } from '../../core/support/arrays.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { type Axis, CONDITIONS } from './axes.js';
import type { Entry, GridLayout } from './layout.js';
import { originOf } from './origin.js';

/** A learner that stands beside others although it was given other conditions. */
export interface UnlikeLearner {
  column: string;
  conditions: Axis[];
}

/** A learner that `compare` added, or `majority` beside others. */
export function isControl({ learner }: RunResult, { columns }: GridLayout, view: View = {}): boolean {
  return columns.length > 1 && (learner.name === 'majority' || (view.controls ?? []).includes(columnName(learner)));
}

/** The conditions that count are those of the learners that follow the sweep, or else of most learners. */
function unlikeIn(entries: Entry[]): UnlikeLearner[] {
  const followsSweep = (group: Entry[]): number =>
    Number(group.some(({ runs: [{ pinned = [] }] }) => !CONDITIONS.some(({ name }) => pinned.includes(name))));
  const [usual, ...others] = groupBy(entries, ({ runs }) => CONDITIONS.map(({ of }) => of(runs[0]))).sort(
    (a, b) => followsSweep(b) - followsSweep(a) || b.length - a.length,
  );
  return others.flat().map(({ column, runs }) => ({
    column,
    conditions: CONDITIONS.filter(({ of }) => of(runs[0]) !== of(usual[0].runs[0])),
  }));
}

export function unlikeLearners({ cases }: GridLayout, candidates: string[]): UnlikeLearner[] {
  const found = cases.flatMap(({ entries }) => unlikeIn(entries.filter(({ column }) => candidates.includes(column))));
  return groupBy(found, ({ column }) => column).map((same) => ({
    column: same[0].column,
    conditions: distinct(same.flatMap(({ conditions }) => conditions)),
  }));
}

/**
 * The runs of a grid share a process, whose peak memory only rises. Such a run surely needed only what the learner's own
 * process held, so two learners have an order only if that is more than all of the other's.
 */
export function hasOrder(metric: Metric, layout: GridLayout, candidates: string[]): boolean {
  if (metric !== METRICS.peakMemory) return true;
  const surely = (run: RunResult): number =>
    ((originOf(run)?.runs ?? layout.runs.length) > 1 ? run.timing.learnerPeakBytes : metric.of(run)) ?? 0;
  return layout.cases.every(({ entries }) => {
    const ranges = entries
      .filter(({ column }) => candidates.includes(column))
      .map(({ runs }) => ({ least: mean(runs.map(surely)), most: meanOf(metric, runs) ?? 0 }))
      .sort((a, b) => a.most - b.most);
    return ranges.every(({ least }, at) => at === 0 || least >= ranges[at - 1].most);
  });
}
