/** A swept query or detector is a method under study, so its values are compared as learners are. */
import { columnName, type RunResult, type View } from '../../core/result.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { type Axis, placeOn } from './axes.js';
import { isControl } from './contest.js';
import type { GridLayout } from './layout.js';
import { programName } from './learner-options.js';

const METHODS = ['query', 'detector'];

/** One learner's runs, renamed so that each value of the method is a column. */
export interface MethodStudy {
  /** Such as "arf by detector". */
  subject: string;
  runs: RunResult[];
  view: View;
}

function methodAxes({ axes }: GridLayout): Axis[] {
  return axes.filter(({ name }) => METHODS.includes(name));
}

/** What `--baseline` may name besides a learner. */
export function methodValues(layout: GridLayout): string[] {
  return methodAxes(layout).flatMap((axis) =>
    distinct(layout.runs.flatMap((run) => placeOn(axis, run) ?? []).map(String)),
  );
}

function studyOf(axis: Axis, runs: RunResult[], view: View): MethodStudy[] {
  const values = distinct(runs.map((run) => String(placeOn(axis, run))));
  if (values.length < 2) return [];
  const [{ learner }] = runs;
  const isShortUnique = distinct(values.map(programName)).length === values.length;
  const aliasFor = (value: string): string =>
    `${learner.alias ?? learner.name}+${isShortUnique ? programName(value) : value}`;
  const renamed = runs.map((run) => ({
    ...run,
    learner: { ...run.learner, alias: aliasFor(String(placeOn(axis, run))) },
    pinned: [...(run.pinned ?? []), axis.name],
  }));
  const baseline = values.find((value) => value === view.baseline);
  const own = { ...view, reference: [], baseline: baseline && aliasFor(baseline) };
  return [{ subject: `${columnName(learner)} by ${axis.name}`, runs: renamed, view: own }];
}

export function methodStudies(layout: GridLayout, view: View): MethodStudy[] {
  return methodAxes(layout).flatMap((axis) => {
    const following = layout.runs.filter((run) => placeOn(axis, run) !== undefined && !isControl(run, layout, view));
    return groupBy(following, ({ learner }) => columnName(learner)).flatMap((runs) => studyOf(axis, runs, view));
  });
}
