/** What `report` does to a result's runs before it shows them. */
import { sameName } from '../core/metrics/catalogue.js';
import { kappaOver } from '../core/metrics/kinds/confusion.js';
import { defined, FIGURES, type FigureField } from '../core/metrics/registry.js';
import { answersTo, columnName, type RunResult, type WindowRecord } from '../core/result.js';
import { fraction } from '../core/settings/values.js';
import { sum } from '../core/support/arrays.js';
import { distinct, piecesOf } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import { whole } from '../core/support/wording.js';
import type { JoinedResult } from './analysis/analysis.js';
import { placeOn } from './analysis/axes.js';
import { type Case, type GridLayout, layOut, runsIn, settingWords, valueText } from './analysis/layout.js';
import { programName } from './analysis/learner-options.js';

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

/** Each figure is the mean over the rows. For one such as F1, that is not quite the figure of the larger window. */
function mergedWindow(windows: WindowRecord[]): WindowRecord {
  const meanOf = (field: FigureField): number => {
    const known = windows.filter((window) => window[field] !== null);
    return sum(known.map((window) => window.rows * (window[field] ?? 0))) / sum(known.map(({ rows }) => rows));
  };
  const means = Object.keys(FIGURES).map((field) => [field, defined(meanOf(field as FigureField))]);
  return {
    ...windows[0],
    ...Object.fromEntries(means),
    rows: sum(windows.map(({ rows }) => rows)),
    kappaM: defined(kappaOver(meanOf('majority'), meanOf('accuracy'))),
    kappaT: defined(kappaOver(meanOf('noChange'), meanOf('accuracy'))),
  };
}

/** Merges each run's windows into ones of about `rows` rows. */
export function withWindows(result: JoinedResult, rows?: number): JoinedResult {
  if (rows === undefined) return result;
  const sizes = result.runs.flatMap(({ windows }) => windows[0]?.rows ?? []);
  const least = sizes.reduce((a, b) => Math.min(a, b), sizes[0] ?? 0);
  if (rows < least)
    throw new UserError(
      `--window ${rows} is less than the ${whole(least)} rows of the windows that were saved.`,
      `--window ${2 * least}, or a new run with --window ${rows}`,
    );
  const runs = result.runs.map((run) => {
    const count = Math.max(1, Math.round(rows / (run.windows[0]?.rows ?? rows)));
    return count > 1 ? { ...run, windows: piecesOf(run.windows, count).map(mergedWindow) } : run;
  });
  return { ...result, runs, isSmoothed: true, parts: result.parts ?? [result] };
}

/** For a paper: a learner that is named by a command gets its script's name, unless another has that. */
export function withProgramNames(result: JoinedResult): JoinedResult {
  const names = distinct(result.runs.map(({ learner }) => learner.alias ?? learner.name));
  const runs = result.runs.map((run) => {
    const { name, alias = programName(name) } = run.learner;
    const isShared = names.filter((other) => programName(other) === alias).length > 1;
    return alias === name || isShared ? run : { ...run, learner: { ...run.learner, alias } };
  });
  return { ...result, runs, parts: result.parts ?? [result] };
}
