import { findMetric } from '../../core/metrics/catalogue.js';
import { answersTo, columnName, findColumn, type Result, type RunResult, type View } from '../../core/result.js';
import { hasOrder, type UnlikeLearner, unlikeLearners } from './contest.js';
import { type GridLayout, layOut } from './layout.js';
import { methodStudies } from './methods.js';
import { type Scoring, scoringOf } from './scoring.js';

/** The input of a report: one result or several joined ones, perhaps narrowed by `--where`. */
export interface JoinedResult extends Result {
  /** The separate results. */
  parts?: Result[];
  /** The values of swept settings that the runs were selected by, such as "labels 10%". */
  selection?: string;
  /** Whether `--window` has merged the runs' windows. */
  isSmoothed?: boolean;
  /** The flags of `report` that chose what is shown, by name. The recipe repeats them. */
  flags?: Record<string, unknown>;
}

/** A result's runs, arranged as a grid and ready to be scored. */
export interface Analysis {
  layout: GridLayout;
  scoring: Scoring;
  view: View;
  /** The learners that are ranked and tested: all but the references and the unlike ones. */
  competitors: string[];
  unlike: UnlikeLearner[];
  /** False if the metric cannot tell which learner is better. Then there are no competitors. */
  isOrdered: boolean;
  /** The learner that the competitors are tested against. Only one that the user names may be unlike them. */
  baseline: string;
  /**
   * See `JoinedResult`. It is added to file names and LaTeX labels, so that two selections do not overwrite each
   * other.
   */
  selection: string;
  isSmoothed: boolean;
  /** For each learner whose query or detector was swept, an analysis whose columns are those. */
  methods: Analysis[];
}

/** The column with exactly this name, or else every column whose learner, alias or variant has it. */
export function columnsCalled(name: string, runs: RunResult[]): string[] {
  const found = runs.filter(({ learner }) => answersTo(learner, name)).map(({ learner }) => columnName(learner));
  return found.includes(name) ? [name] : found;
}

function mostSeeds({ cases }: GridLayout): number {
  return cases.flatMap(({ entries }) => entries).reduce((most, entry) => Math.max(most, entry.runs.length), 1);
}

async function analyseLearners({
  runs,
  view = {},
  selection = '',
  isSmoothed = false,
}: JoinedResult): Promise<Analysis> {
  const layout = layOut(runs);
  const references = (view.reference ?? []).flatMap((name) => columnsCalled(name, runs));
  const candidates = layout.columns.filter((column) => !references.includes(column));
  const unlike = unlikeLearners(layout, candidates);
  const alike = candidates.filter((column) => !unlike.some((learner) => learner.column === column));
  const scoring = await scoringOf(findMetric(view.metric), layout.runs, mostSeeds(layout), view.spread);
  const isOrdered = hasOrder(scoring.metric, layout, alike);
  const competitors = isOrdered ? alike : [];
  const learners = runs.map(({ learner }) => learner).filter((learner) => candidates.includes(columnName(learner)));
  const baseline = (view.baseline && findColumn(learners, view.baseline)) || competitors[0];
  return { layout, view, competitors, unlike, isOrdered, baseline, selection, isSmoothed, scoring, methods: [] };
}

export async function analyse(result: JoinedResult): Promise<Analysis> {
  const analysis = await analyseLearners(result);
  const methods = methodStudies(analysis.layout, analysis.view).map(({ subject, ...study }) =>
    analyseLearners({ ...result, ...study, selection: subject }),
  );
  return { ...analysis, methods: await Promise.all(methods) };
}
