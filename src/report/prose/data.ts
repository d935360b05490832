import type { RunResult } from '../../core/result.js';
import { groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import type { GridLayout } from '../analysis/layout.js';
import { counted, listed } from '../numbers.js';

function whatWasRead(name: string, { stream }: RunResult): string {
  const { rows, labelledRows, features, classes, target, header, shuffled } = stream;
  const parts = [
    `${counted(rows, 'row')}${labelledRows < rows ? ` (${whole(labelledRows)} labelled)` : ''}`,
    counted(features, 'feature'),
    `${counted(classes.length, 'class', 'classes')} (${listed(classes)})`,
    ...(stream.kind === 'generator' ? ['generated'] : [`label: ${target}`]),
    ...(header === null ? [] : [header ? 'with a header' : 'no header']),
    ...(shuffled ? ['shuffled'] : []),
  ];
  return `${name}${stream.alias === undefined ? '' : ` (${stream.name})`}: ${parts.join(', ')}.`;
}

/** What happened to the lines of a live run, if any was not an ordinary row. */
function liveCounts({ live }: RunResult): string[] {
  if (!live) return [];
  const counts = [
    ['Labels that came on a later line', live.labelsDelivered],
    ['Labels for which no row was waiting', live.labelsUnmatched],
    ['Rows given up before their label came', live.rowsGivenUp],
    ['Rows still without a label at the end', live.rowsWaiting],
    ['Rows whose label was asked for', live.rowsAsked ?? 0],
    ['Repeated lines skipped', live.rowsRepeated ?? 0],
    ['Bad lines skipped', live.skippedLines],
  ] as const;
  return counts.flatMap(([name, count]) => (count > 0 ? `${name}: ${whole(count)}.` : []));
}

/** Says for each stream what was read. */
export function dataFacts({ cases }: GridLayout): string[] {
  return groupBy(cases, ({ stream }) => stream).map(([{ stream, entries }]) => {
    const [run] = entries[0].runs;
    return [whatWasRead(stream, run), ...liveCounts(run)].join(' ');
  });
}
