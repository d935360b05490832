/** `--require`: floors and ceilings that every learner's mean over seeds must meet. */
import { findMetric, type Metric, meanOf } from '../core/metrics/catalogue.js';
import type { Result } from '../core/result.js';
import { anyNumber } from '../core/settings/values.js';
import { UserError } from '../core/support/errors.js';
import { isControl } from './analysis/contest.js';
import { caseName, distinctEntries, layOut } from './analysis/layout.js';

const RELATIONS: Record<string, (value: number, limit: number) => boolean> = {
  '>=': (value, limit) => value >= limit,
  '<=': (value, limit) => value <= limit,
  '>': (value, limit) => value > limit,
  '<': (value, limit) => value < limit,
};
const EXAMPLE = "--require 'pr-auc>=0.3', with the quotes";

export interface Requirement {
  text: string;
  metric: Metric;
  isMet(value: number): boolean;
}

/** A limit is in the units of a result: a fraction unless it ends in %, seconds, or bytes. */
export function parseRequirement(text: string): Requirement {
  const [, name, relation, number, percent] = /^\s*([^<>=]+?)\s*([<>]=?)\s*(.*?)\s*(%?)\s*$/.exec(text) ?? [];
  const amount = name === undefined ? undefined : anyNumber.parse(number);
  if (amount === undefined) throw new UserError(`"${text}" is not a metric, a comparison and a number.`, EXAMPLE);
  const metric = findMetric(name);
  const limit = rounded(percent ? amount / 100 : amount);
  if (metric.unit === 'share' && limit > 1)
    throw new UserError(`${metric.name} is a fraction, and never more than 1.`, `'${name}${relation}${number}%'`);
  return { text, metric, isMet: (value) => RELATIONS[relation](rounded(value), limit) };
}

/** A mean that equals its limit must not miss it through rounding. */
function rounded(value: number): number {
  return Number(value.toPrecision(12));
}

/** A sentence for each requirement that a learner fails. A figure that is undefined fails. Controls are exempt. */
export function unmetRequirements({ runs, view }: Result, requirements: Requirement[]): string[] {
  const layout = layOut(runs);
  const entries = distinctEntries(layout);
  const judged = entries.filter(({ entry }) => !isControl(entry.runs[0], layout, view));
  return (judged.length > 0 ? judged : entries).flatMap(({ where, entry }) =>
    requirements.flatMap(({ text, metric, isMet }) => {
      const value = meanOf(metric, entry.runs);
      if (value !== null && isMet(value)) return [];
      const found = value === null ? 'no value' : Number(value.toPrecision(6));
      return `${entry.column} on ${caseName(layout, where)} fails ${text}: it has ${found}.`;
    }),
  );
}
