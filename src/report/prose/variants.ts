import { goodnessOf, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { mean } from '../../core/support/arrays.js';
import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName, type Entry, type GridLayout } from '../analysis/layout.js';
import { definitionOf } from '../analysis/learner-options.js';
import { counted, figureText, listed, unitSign } from '../numbers.js';
import { metricWords } from './metric-names.js';

/** A built-in learner lists the full method first. A user's learner is whole without a variant, or as "full". */
function isFullMethod({ learner }: RunResult): boolean {
  const [first = 'full'] = Object.keys(definitionOf(learner)?.variants ?? {});
  return ['', first].includes(learner.variant);
}

function scoresOf({ runs }: Entry): string {
  return JSON.stringify(
    runs.map(({ summary, batches }) => [summary.confusion, batches.map(({ accuracy }) => accuracy)]),
  );
}

/** Undefined for the full method itself. */
function fullMethodOf(variant: Entry, { entries }: Case): Entry | undefined {
  const family = ({ runs: [{ learner }] }: Entry): string => learner.alias ?? learner.name;
  if (isFullMethod(variant.runs[0])) return undefined;
  return entries.find((entry) => isFullMethod(entry.runs[0]) && family(entry) === family(variant));
}

function equalsFullMethod(variant: Entry, where: Case): boolean {
  const full = fullMethodOf(variant, where);
  return full !== undefined && scoresOf(full) === scoresOf(variant);
}

/** Which variant of an ablation loses most against its full method, as a mean over the cases. */
export function costliestVariant({ layout, scoring: { metric }, isOrdered }: Analysis): string[] {
  const losses = layout.cases.flatMap((where) =>
    where.entries.flatMap((entry) => {
      const [own, full] = [entry, fullMethodOf(entry, where)].map((one) => meanOf(metric, one?.runs ?? []));
      return own === null || full === null
        ? []
        : { column: entry.column, loss: goodnessOf(metric, full) - goodnessOf(metric, own) };
    }),
  );
  const variants = groupBy(losses, ({ column }) => column)
    .map((same) => ({ column: same[0].column, cases: same.length, loss: mean(same.map(({ loss }) => loss)) }))
    .sort((a, b) => b.loss - a.loss);
  if (variants.length === 0 || !isOrdered) return [];
  const [{ loss, cases }] = variants;
  const average = cases > 1 ? `, as a mean over ${counted(cases, 'stream and setting', 'streams and settings')}` : '';
  if (loss <= 0) return [`No variant is worse than the full method in ${metricWords(metric)}${average}.`];
  const names = listed(variants.filter((variant) => variant.loss === loss).map(({ column }) => column));
  const amount = `${figureText(loss, metric.unit)}${metric.unit === 'share' ? ' points' : unitSign(metric.unit)}`;
  return [`The removal or change that costs most is ${names}: ${amount} of ${metricWords(metric)}${average}.`];
}

/** Names the variants whose change had no effect, since an ablation says nothing about a mechanism that never acted. */
export function equalVariants(layout: GridLayout): string[] {
  const equal = layout.columns.flatMap((column) => {
    const cases = layout.cases.filter((where) =>
      where.entries.some((entry) => entry.column === column && equalsFullMethod(entry, where)),
    );
    const place =
      cases.length < layout.cases.length
        ? ` on ${listed(
            cases.map((where) => caseName(layout, where)),
            3,
          )}`
        : '';
    return cases.length > 0 ? { column, place } : [];
  });
  return groupBy(equal, ({ place }) => place).map((group) => {
    const names = listed(group.map(({ column }) => column));
    return `${names} ${group.length > 1 ? 'equal' : 'equals'} the full method${group[0].place}: the scores are the same in every batch.`;
  });
}
