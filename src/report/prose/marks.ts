/** A mark is a sentence that a reader must see before trusting a score. Tables show marks as footnotes, and charts in their captions. */
import { columnName, type RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import { definitionOf } from '../analysis/learner-options.js';
import { streamName } from '../analysis/streams.js';
import { listed } from '../numbers.js';

export function streamMarks({ stream: { kind, partial } }: RunResult): string[] {
  return [
    ...(partial ? [`Partial data (${partial}).`] : []),
    ...(kind === 'generator' ? ['Generated stream, not real data.'] : []),
  ];
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

export function learnerMarks({ learner: { caveat }, protocol }: RunResult): string[] {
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

/** For a caption, which has no footnotes: each mark after the names of the streams or learners that it is about. */
export function namedMarks(runs: readonly RunResult[], kinds = [streamMarks, variantMarks, learnerMarks]): string[] {
  return kinds.flatMap((marks) => {
    const isAboutStreams = marks === streamMarks;
    const namesOf = (some: readonly RunResult[]): string[] =>
      distinct(some.map((run) => (isAboutStreams ? streamName(run) : columnName(run.learner))));
    return marksIn(runs, marks).map((mark) => {
      const names = namesOf(runs.filter((run) => marks(run).includes(mark)));
      const isAll = names.length > 2 && names.length === namesOf(runs).length;
      const all = isAboutStreams ? 'All streams' : 'All learners';
      return `${isAll ? all : listed(names, Number.POSITIVE_INFINITY)}: ${mark}`;
    });
  });
}
