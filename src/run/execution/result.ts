/** Turns what the protocol measured into a run's result. */
import { hashedNames } from '../../core/features/view.js';
import type { Measurements } from '../../core/protocol/record/summary.js';
import { MOST_RECORDS } from '../../core/result/constants.js';
import type { RunResult, RunSummary } from '../../core/result.js';
import { categoryCounts, type Schema } from '../../core/schema.js';
import { settingFor, settingValue } from '../../core/settings/protocol.js';
import { sum } from '../../core/support/arrays.js';
import { distinct } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { listed } from '../../data/wording.js';
import { isOwnLearner } from '../../plugins/find.js';
import type { RunDescription } from '../../store/run-plan.js';

/** What an execution knows at its end, beside the measurements. */
export interface Ending {
  /** The stream's, with its classes in the order of their scores. */
  schema: Schema;
  rawSchema?: Schema;
  /** Present if the learner could not take the categories that the stream added to this schema. */
  fixedSchema?: Schema;
  /** Whether the learner chose rows to label itself. */
  choseRows?: boolean;
  timing: Pick<RunResult['timing'], 'seconds' | 'parallelSeconds'> & { learnerPeakBytes?: number };
}

export function unseenNotices(known: Schema, schema: Schema): string[] {
  const [had, has] = [known, schema].map(categoryCounts);
  const names = schema.features.filter((_, at) => has[at] > had[at]).map(({ name }) => name);
  return names.length === 0 ? [] : [`Values in ${listed(names)} that the model has not seen are read as missing.`];
}

/** The figures of each class, in the order of `names`. `scored` has the classes in the order of their scores. */
function inClassOrder(summary: RunSummary, scored: string[], names: string[]): RunSummary {
  const places = names.map((name) => scored.indexOf(name));
  const ordered = <T>(values: T[]): T[] => places.map((place) => values[place]);
  const { recall, support, confusion } = summary;
  return { ...summary, recall: ordered(recall), support: ordered(support), confusion: ordered(confusion).map(ordered) };
}

function delayNotices({ stream, protocol }: RunDescription, { summary }: Measurements): string[] {
  const delay = settingValue(settingFor('delay'), protocol);
  const causes = [...(delay ? [`--delay ${delay}`] : []), ...(stream.request.labelTime ? ['--label-time'] : [])];
  const noneInTime = summary.labelsUsed === 0 || summary.rowsTested === 0;
  if (causes.length === 0 || !noneInTime || summary.labelsNeverArrived === 0) return [];
  const cause = `With ${causes.join(' and ')}`;
  if (summary.rowsTested === 0)
    return [`${cause}, the first labels were not due before ${stream.name} ended, so no row was scored.`];
  const which = protocol.warmup > 0 ? 'after the warm-up ' : '';
  return [`${cause}, no label ${which}arrived before the last prediction on ${stream.name}.`];
}

function windowNotices({ protocol: { window } }: RunDescription, { windows }: Measurements): string[] {
  const size = windows[0]?.rows ?? 0;
  if (window === undefined || size <= window) return [];
  return [
    `A run keeps at most ${whole(MOST_RECORDS)} windows, so each has ${whole(size)} rows and not ${whole(window)}.`,
  ];
}

export function runResult(described: RunDescription, measured: Measurements, ending: Ending): RunResult {
  const { stream, learner, rowView } = described;
  const { batches, windows } = measured;
  const { schema, fixedSchema } = ending;
  const isOwnQuery = ending.choseRows && [learner.name, String(learner.options.base)].some(isOwnLearner);
  const protocol = isOwnQuery ? { ...described.protocol, query: 'own' } : described.protocol;
  const notices = distinct([
    ...(described.notices ?? []),
    ...(fixedSchema ? unseenNotices(fixedSchema, schema) : []),
    ...(measured.notices ?? []),
    ...delayNotices(described, measured),
    ...windowNotices(described, measured),
  ]);
  const timing = {
    ...ending.timing,
    trainSeconds: sum(batches.map((batch) => batch.timing.trainSeconds)),
    testSeconds: sum(batches.map((batch) => batch.timing.testSeconds)),
    peakBytes: 1024 * process.resourceUsage().maxRSS + (ending.timing.learnerPeakBytes ?? 0),
  };
  // A stream that has grown has its classes in the order in which they came.
  const classes =
    protocol.fromModel || schema.classes.length > stream.classes.length ? schema.classes.toSorted() : stream.classes;
  const summary = inClassOrder(measured.summary, schema.classes, classes);
  const hashed = rowView?.width &&
    !rowView.givesTokens && {
      hashed: { columns: hashedNames(rowView, ending.rawSchema ?? schema), width: rowView.width },
    };
  const run = { stream: { ...stream, classes }, learner, protocol, summary, batches, windows, timing, ...hashed };
  return notices.length > 0 ? { ...run, notices } : run;
}
