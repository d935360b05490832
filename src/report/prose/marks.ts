/** What a reader must know before trusting a figure. Every table and chart takes its marks from here. */
import { columnName, type RunResult } from '../../core/result.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import { streamName } from '../analysis/layout.js';
import { definitionOf } from '../analysis/learner-options.js';
import { listed } from '../numbers.js';

export function streamMarks({ stream: { kind, partial } }: RunResult): string[] {
  return [
    ...(partial ? [`Partial data (${partial}).`] : []),
    ...(kind === 'generator' ? ['Generated stream, not real data.'] : []),
  ];
}

export function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** A result that was stored before its learner had a caveat gets today's. */
export function learnerMarks({ learner, protocol }: RunResult): string[] {
  const caveat = learner.caveat ?? definitionOf(learner)?.caveat;
  return [
    ...(protocol.readsHiddenLabels ? ['Reads hidden labels that it did not buy, so its score is not leak-free.'] : []),
    ...(protocol.fromModel ? ['Continued from a saved model, so it has learned from other rows too.'] : []),
    ...(caveat ? [sentence(caveat)] : []),
  ];
}

/** What the learner's variant changes. */
export function variantMarks({ learner }: RunResult): string[] {
  const help = definitionOf(learner)?.variants?.[learner.variant]?.help;
  return help ? [sentence(help)] : [];
}

export function marksIn(runs: readonly RunResult[], marks: (run: RunResult) => string[]): string[] {
  return distinct(runs.flatMap(marks));
}

/** Marks with the names of their streams and learners, for a caption. */
export function namedMarks(runs: readonly RunResult[], kinds = [streamMarks, learnerMarks]): string[] {
  const named = kinds.flatMap((marks) =>
    runs.flatMap((run) =>
      marks(run).map((mark) => ({ mark, name: marks === streamMarks ? streamName(run) : columnName(run.learner) })),
    ),
  );
  return groupBy(named, ({ mark }) => mark).map(
    (group) => `${listed(distinct(group.map(({ name }) => name)), Number.POSITIVE_INFINITY)}: ${group[0].mark}`,
  );
}
