import { sameName } from '../core/metrics/catalogue.js';
import { answersTo, columnName, type RunResult } from '../core/result.js';
import { fraction } from '../core/settings/values.js';
import { distinct } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import type { JoinedResult } from './analysis/analysis.js';
import { placeOn } from './analysis/axes.js';
import { type Case, type GridLayout, layOut, runsIn, settingWords, valueText } from './analysis/layout.js';

interface Criterion {
  /** The values that the result has. */
  valid: string[];
  runs(value: string): RunResult[];
}

function criterionFor(key: string, layout: GridLayout): Criterion {
  const inCases = (holds: (where: Case) => boolean): RunResult[] => runsIn(layout.cases.filter(holds));
  if (key === 'stream') return { valid: layout.streams, runs: (name) => inCases(({ stream }) => stream === name) };
  if (key === 'learner')
    return { valid: layout.columns, runs: (name) => layout.runs.filter(({ learner }) => answersTo(learner, name)) };
  const at = layout.axes.findIndex(({ name }) => sameName(name, key));
  if (at < 0) throw unknownName('key of --where', key, ['stream', 'learner', ...layout.axes.map(({ name }) => name)]);
  return {
    valid: distinct(layout.cases.map(({ values }) => valueText(layout.axes[at], values[at]))),
    runs: (text) =>
      inCases(
        ({ values }) =>
          [String(values[at]), valueText(layout.axes[at], values[at])].includes(text) ||
          values[at] === (fraction.parse(text) ?? Number(text)),
      ),
  };
}

/** The runs that meet conditions such as "labels=10%". Conditions on one key are alternatives. */
export function selectRuns(result: JoinedResult, conditions: string[] = []): JoinedResult {
  if (conditions.length === 0) return result;
  const layout = layOut(result.runs);
  const chosen = new Map<string, Set<RunResult>>();
  for (const condition of conditions) {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(condition) ?? [];
    if (!key) throw new UserError(`--where ${condition} has no "=".`, 'such as --where labels=10%');
    const criterion = criterionFor(key, layout);
    const runs = criterion.runs(value);
    if (runs.length === 0) throw unknownName(key, value, criterion.valid);
    chosen.set(key, new Set([...(chosen.get(key) ?? []), ...runs]));
  }
  const runs = result.runs.filter((run) => [...chosen.values()].every((kept) => kept.has(run)));
  if (runs.length === 0) throw new UserError(`No run has ${conditions.join(' and ')}.`, 'fewer --where conditions');
  // The learners keep their order, on which their colours and the default baseline depend.
  const place = ({ learner }: RunResult): number => layout.columns.indexOf(columnName(learner));
  runs.sort((a, b) => place(a) - place(b));
  const remaining = layOut(runs).axes;
  const fixed = layout.axes.filter(
    (axis) =>
      [...chosen.keys()].some((key) => sameName(key, axis.name)) && !remaining.some(({ name }) => name === axis.name),
  );
  const values = fixed.map((axis) => runs.map((run) => placeOn(axis, run)).find((value) => value !== undefined));
  return {
    ...result,
    runs,
    selection: settingWords(
      fixed.map((axis) => ({ ...axis, usual: undefined })),
      values,
    ).join(', '),
  };
}
