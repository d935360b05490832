/** What a reader must know before trusting a figure. Every table and chart takes its marks from here. */

import { LEARNERS } from '../core/learners/registry.js';
import { columnName, type LearnerRecord, type RunResult } from '../core/result.js';
import type { OptionValue } from '../core/settings/options.js';
import { distinct, groupBy } from '../core/support/collections.js';
import { whole } from '../core/support/wording.js';
import { budgetText, counted, listed } from './numbers.js';

export function streamMarks({ stream: { kind, partial } }: RunResult): string[] {
  return [
    ...(partial ? [`Partial data (${partial}).`] : []),
    ...(kind === 'generator' ? ['Generated stream, not real data.'] : []),
  ];
}

export function learnerMarks({ learner, protocol }: RunResult): string[] {
  return [
    ...(protocol.readsHiddenLabels ? ['Reads hidden labels that it did not buy, so its score is not leak-free.'] : []),
    ...(protocol.fromModel ? ['Went on from a saved model, so it has learned from other rows too.'] : []),
    ...(learner.caveat ? [sentence(learner.caveat)] : []),
  ];
}

export function marksIn(runs: readonly RunResult[], marks: (run: RunResult) => string[]): string[] {
  return distinct(runs.flatMap(marks));
}

/** The marks of streams and learners with their names, for where there is no cell to hang them on. */
export function namedMarks(runs: readonly RunResult[], kinds = [streamMarks, learnerMarks]): string[] {
  const named = kinds.flatMap((marks) =>
    runs.flatMap((run) =>
      marks(run).map((mark) => ({ mark, name: marks === streamMarks ? run.stream.name : columnName(run.learner) })),
    ),
  );
  return groupBy(named, ({ mark }) => mark).map(
    (group) => `${listed(distinct(group.map(({ name }) => name)), Number.POSITIVE_INFINITY)}: ${group[0].mark}`,
  );
}

function sentence(text: string): string {
  return /[.!?]$/.test(text) ? text : `${text}.`;
}

/** Such as "25%", or "25% (a, b); 100% (c)" where owners differ. */
function byOwner(
  runs: readonly RunResult[],
  owner: (run: RunResult) => string,
  text: (run: RunResult) => string,
): string {
  const all = (items: string[]): string => listed(distinct(items), Number.POSITIVE_INFINITY);
  const owners = groupBy(runs, owner).map((own) => ({ name: owner(own[0]), value: all(own.map(text)) }));
  const groups = groupBy(owners, ({ value }) => value);
  if (groups.length === 1) return owners[0].value;
  return groups.map((group) => `${group[0].value} (${group.map(({ name }) => name).join(', ')})`).join('; ');
}

function delayText({ protocol: { delay }, summary }: RunResult): string {
  if (delay === 0) return 'none';
  return `${counted(delay, 'batch', 'batches')} (${counted(summary.labelsNeverArrived, 'label')} never arrived)`;
}

/** The terms of the protocol, all of which change scores. */
export function protocolCaption(runs: readonly RunResult[]): string[] {
  const stream = (run: RunResult): string => run.stream.name;
  const learner = (run: RunResult): string => columnName(run.learner);
  const query = ({ protocol }: RunResult): string => (protocol.query === 'own' ? "the learner's own" : protocol.query);
  const delayOwner = groupBy(runs, learner).every((own) => own.some((run) => run.protocol.delay > 0))
    ? stream
    : learner;
  return [
    `Batch size: ${byOwner(runs, stream, ({ protocol }) => whole(protocol.batchSize))}.`,
    `Labels: ${byOwner(runs, learner, ({ protocol }) => budgetText(protocol.labels))}.`,
    `Query: ${byOwner(runs, learner, query)}.`,
    ...(runs.some(({ protocol }) => protocol.delay > 0)
      ? [`Label delay: ${byOwner(runs, delayOwner, delayText)}.`]
      : []),
  ];
}

export function timingCaption(runs: readonly RunResult[]): string[] {
  if (!runs.some(({ timing }) => timing.contended)) return [];
  return ['Times are contended: runs shared the machine, each on one thread (--timed runs them one at a time).'];
}

/** The options that are neither at their default nor at the value that the learner's variant gives them. */
export function changedOptions({ name, variant, options }: LearnerRecord): [string, OptionValue][] {
  const definition = LEARNERS.find((learner) => learner.name === name);
  const varied = definition?.variants?.[variant]?.options;
  return Object.entries(options).filter(
    ([key, value]) => value !== (varied?.[key] ?? definition?.options?.[key]?.default),
  );
}

/** What stands behind each alias, and the changed options other than the `swept` ones, which have columns. */
export function optionsCaption(runs: readonly RunResult[], swept: string[]): string[] {
  return groupBy(runs, ({ learner }) => columnName(learner)).flatMap(([{ learner, pinned = [] }]) => {
    const changed = changedOptions(learner).filter(([key]) => pinned.includes(key) || !swept.includes(key));
    const options = changed.map(([key, value]) => `${key}=${value}`).join(', ');
    if (learner.alias !== undefined)
      return `${columnName(learner)} is ${learner.name}${options && ` with ${options}`}.`;
    return options ? `${columnName(learner)} has ${options}.` : [];
  });
}
