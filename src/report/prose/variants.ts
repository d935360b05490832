import type { RunResult } from '../../core/result.js';
import { groupBy } from '../../core/support/collections.js';
import { type Case, caseName, type Entry, type GridLayout } from '../analysis/layout.js';
import { definitionOf } from '../analysis/learner-options.js';
import { listed } from '../numbers.js';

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

function equalsFullMethod(variant: Entry, { entries }: Case): boolean {
  const family = ({ runs: [{ learner }] }: Entry): string => learner.alias ?? learner.name;
  const full = entries.find((entry) => isFullMethod(entry.runs[0]) && family(entry) === family(variant));
  return full !== undefined && !isFullMethod(variant.runs[0]) && scoresOf(full) === scoresOf(variant);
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
