import type { RunResult } from '../../core/result.js';
import { groupBy } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import type { Layout } from '../analysis/layout.js';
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

/** A sentence for each stream on what was read. */
export function dataFacts({ cases }: Layout): string[] {
  return groupBy(cases, ({ stream }) => stream).map(([{ stream, entries }]) => whatWasRead(stream, entries[0].runs[0]));
}
