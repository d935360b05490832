import { columnName, findColumn, type Result, type View } from '../core/result.js';
import { distinct } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import { columnsCalled, type JoinedResult } from './analysis/analysis.js';
import { findAxis, layOut } from './analysis/layout.js';
import { methodValues } from './analysis/methods.js';
import { runsWithOrigin } from './analysis/origin.js';

/** Refuses a view that names a learner or a setting that the runs lack. */
function checkNames(runs: Result['runs'], { baseline, reference = [], x }: View, allReferences: string[]): void {
  const layout = layOut(runs);
  const unknown = reference.find((name) => columnsCalled(name, runs).length === 0);
  if (unknown !== undefined) throw unknownName('reference', unknown, layout.columns);
  if (x !== undefined && !findAxis(layout, x))
    throw unknownName(
      'swept setting',
      x,
      layout.axes.map(({ name }) => name),
    );
  if (baseline === undefined) return;
  const column = findColumn(
    runs.map(({ learner }) => learner),
    baseline,
  );
  if (!column && methodValues(layout).includes(baseline)) return;
  if (!column) throw unknownName('baseline', baseline, distinct(runs.map(({ learner }) => columnName(learner))));
  if (allReferences.some((name) => columnsCalled(name, runs).includes(column)))
    throw new UserError(
      `${column} is a reference, which is never tested, so it cannot be the baseline.`,
      'another --baseline',
    );
}

/**
 * Joins several results into one. `chosen` decides how it is shown. Where it is silent, a choice that all results
 * share is kept. A learner that is a reference in any result stays a reference.
 */
export function joinResults(results: Result[], chosen: View): JoinedResult {
  const runs = results.flatMap(runsWithOrigin);
  const reference = chosen.reference ?? distinct(results.flatMap(({ view }) => view?.reference ?? []));
  checkNames(runs, chosen, reference);
  const agreed = Object.entries(results[0].view ?? {}).filter(([key, value]) =>
    results.every(({ view }) => JSON.stringify(view?.[key as keyof View]) === JSON.stringify(value)),
  );
  const controls = distinct(results.flatMap(({ view }) => view?.controls ?? []));
  const given = Object.entries(chosen).filter(([, value]) => value !== undefined);
  return {
    ...results[0],
    command: results.length > 1 ? 'report' : results[0].command,
    runs,
    failures: results.flatMap(({ failures = [] }) => failures),
    view: {
      ...Object.fromEntries([...agreed, ...given]),
      ...(reference.length > 0 && { reference }),
      ...(controls.length > 0 && { controls }),
    },
    parts: results,
  };
}
