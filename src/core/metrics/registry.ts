import { baselines } from './kinds/baselines.js';
import { confusion } from './kinds/confusion.js';
import { probabilities } from './kinds/probabilities.js';
import { ranking } from './kinds/ranking.js';
import type { FigureName, MetricKind, ScoredRows, ScoringRules } from './metric.js';

/** Every metric. Being listed here puts its figures in each summary and window, in `--metric` and in `verify`. */
const KINDS = { confusion, baselines, ranking, probabilities };

type Kinds = typeof KINDS;

/** The sums of every metric over the same rows. Plain data. A checkpoint may lack a later metric, whose figures are then null. */
export type MetricSums = { [Name in keyof Kinds]: ReturnType<Kinds[Name]['empty']> };

export type FigureField = { [Name in keyof Kinds]: keyof Kinds[Name]['figures'] }[keyof Kinds];

const ALL = Object.entries(KINDS) as [keyof Kinds, MetricKind<unknown, string>][];

export const FIGURES: Record<FigureField, FigureName> = Object.assign({}, ...ALL.map(([, { figures }]) => figures));

/** A figure that is undefined is null in a result, never NaN. */
export function defined(value: number): number | null {
  return Number.isFinite(value) ? value : null;
}

export function emptySums(rules: ScoringRules, mostRows = Number.POSITIVE_INFINITY): MetricSums {
  return Object.fromEntries(ALL.map(([name, metric]) => [name, metric.empty(rules, mostRows)])) as MetricSums;
}

export function addRows(sums: MetricSums, rows: ScoredRows, rules: ScoringRules): void {
  for (const [name, metric] of ALL) if (name in sums) metric.add(sums[name], rows, rules);
}

export function mergeSums(sums: MetricSums, other: MetricSums): void {
  for (const [name, metric] of ALL) {
    if (name in sums && name in other) metric.merge(sums[name], other[name]);
    else delete sums[name];
  }
}

export function widenSums(sums: MetricSums, classes: number, wanted: number): void {
  for (const [name, { widen }] of ALL) if (widen) Object.assign(sums, { [name]: widen(sums[name], classes, wanted) });
}

export function mirroredSums(sums: MetricSums): MetricSums {
  return Object.fromEntries(ALL.map(([name, { mirror }]) => [name, mirror?.(sums[name]) ?? sums[name]])) as MetricSums;
}

export function figuresOf(sums: MetricSums, rules: ScoringRules): Record<FigureField, number | null> {
  const figures: Record<string, number | null> = {};
  for (const [name, metric] of ALL) {
    const values = name in sums ? metric.values(sums[name], rules) : {};
    for (const field in metric.figures) figures[field] = defined(values[field]);
  }
  return figures;
}
