import type { CreateLearner, Learner } from '../core/learner.js';
import { measureBatches } from '../core/protocol/batches.js';
import { countLabelled } from '../core/protocol/labels/oracle.js';
import { type MemoryStream, memorySource, plainSettings } from '../core/protocol/memory-source.js';
import type { RunResult } from '../core/result.js';
import { NO_LABEL, numericSchema, type Schema } from '../core/schema.js';
import { type SettingsByName, settingsIn, USER_SETTINGS } from '../core/settings/protocol.js';
import type { StreamRecord } from '../core/stream-record.js';
import { distinct } from '../core/support/collections.js';
import { UserError, unknownName } from '../core/support/errors.js';
import { checkLength, checkThreshold, checkTimeColumn } from './execution/checks.js';
import { withExecution } from './execution/execution.js';
import { findClass, unreadStream } from './execution/stream.js';

const NAME = 'the rows in memory';
/** These need more than one learner, or a named dataset. */
const NOT_IN_MEMORY = ['setting', 'tune', 'tune-labels', 'folds'] as const;
const MOST_CLASSES = 1000;

/** A stream in memory. */
export interface RowsInMemory {
  /** A list of numbers for each row. NaN is a missing value. */
  features: ArrayLike<number>[];
  /** The class of each row, or null if it has none. */
  labels: (string | number | null)[];
  /** The order of the learner's scores. Default: the labels that occur, in ascending order. */
  classes?: (string | number)[];
  /** The class that two-class metrics are about. Default: the second of two. */
  positive?: string | number;
  /** Where the concept is known to change. */
  drifts?: number[];
}

/** The settings of a config that apply to one learner in memory. */
export type EvaluationSettings = Omit<SettingsByName, (typeof NOT_IN_MEMORY)[number]>;

/** The measured parts of a run's result. */
export type LearnerEvaluation = Pick<RunResult, 'protocol' | 'summary' | 'batches' | 'windows' | 'notices'> & {
  classes: string[];
};

function classesOf({ labels, classes }: RowsInMemory): string[] {
  const found = distinct(labels.filter((label) => label !== null));
  const ascending = found.every((label) => typeof label === 'number') ? found.sort((a, b) => a - b) : found.sort();
  const names = distinct((classes ?? ascending).map(String));
  if (names.length <= MOST_CLASSES) return names;
  throw new UserError(
    `The rows have ${names.length} classes, and the limit is ${MOST_CLASSES}.`,
    'labels that are classes',
  );
}

function streamOf(rows: RowsInMemory): MemoryStream {
  const classes = classesOf(rows);
  const width = rows.features[0]?.length ?? 0;
  if (width === 0 || rows.features.length !== rows.labels.length) {
    throw new UserError(
      `There are ${rows.features.length} rows of ${width} features, and ${rows.labels.length} labels.`,
      'one label for each row, and at least one feature',
    );
  }
  const features = new Float32Array(rows.features.length * width);
  rows.features.forEach((row, at) => {
    if (row.length !== width)
      throw new UserError(
        `features[${at}] has ${row.length} values, and features[0] has ${width}.`,
        'NaN for a missing value',
      );
    features.set(row, at * width);
  });
  const places = new Map(classes.map((name, at) => [name, at]));
  const labels = Int16Array.from(rows.labels, (label) => {
    const place = label === null ? NO_LABEL : places.get(String(label));
    if (place === undefined) throw unknownName('class', String(label), classes);
    return place;
  });
  return { schema: numericSchema(width, classes), features, labels, drifts: rows.drifts?.toSorted((a, b) => a - b) };
}

/** A user's learner may give its scores as any list, and need not return anything from `learn`. */
function lenient(learner: Learner, isOursToClose: boolean): Learner {
  return {
    predict: async (batch) => Float32Array.from(await learner.predict(batch)),
    observe: learner.observe?.bind(learner),
    learn: async (batch, oracle) => (await learner.learn(batch, oracle)) ?? {},
    snapshot: learner.snapshot?.bind(learner),
    close: isOursToClose ? learner.close?.bind(learner) : undefined,
  };
}

/**
 * Evaluates a learner on rows in memory, on the calling thread, with the protocol of `wescatter run`. By default every
 * label is bought, and a batch has 500 rows. A learner object stays open, and has been trained when this returns.
 *
 * @example
 * const { summary } = await evaluateLearner(learner, { features, labels }, { 'batch-size': 100, labels: '10%' });
 * console.log(summary.accuracy, summary.majority);
 */
export async function evaluateLearner(
  learner: Learner | CreateLearner,
  rows: RowsInMemory,
  settings: EvaluationSettings = {},
): Promise<LearnerEvaluation> {
  const valid = USER_SETTINGS.map(({ name }) => name).filter((name) => !NOT_IN_MEMORY.includes(name as 'tune'));
  const unknown = Object.keys(settings).find((name) => !valid.includes(name));
  if (unknown !== undefined) throw unknownName('setting', unknown, valid);
  const stream = streamOf(rows);
  const { classes } = stream.schema;
  const protocol = plainSettings(
    stream,
    settingsIn(Object.fromEntries(Object.entries(settings).map(([name, value]) => [name, value?.toString()]))),
  );
  const usual = classes.length === 2 ? classes[1] : null;
  const positiveClass = rows.positive === undefined ? usual : findClass(classes, String(rows.positive), NAME);
  const source = memorySource(stream);
  const record: StreamRecord = {
    ...unreadStream(NAME, { source: NAME }, stream.schema),
    rows: source.rows,
    labelledRows: countLabelled(stream.labels),
    positiveClass,
    drifts: stream.drifts,
  };
  checkTimeColumn(record.request, protocol);
  checkThreshold(record, protocol.threshold);
  checkLength(record, protocol, measureBatches(source, protocol).count);
  const plan = { stream: record, learner: { name: 'learner', variant: '', options: {} }, protocol };
  const create = async (schema: Schema): Promise<Learner> =>
    typeof learner === 'function' ? lenient(await learner(schema, {}, protocol.seed), true) : lenient(learner, false);
  return withExecution(plan, source, { create }, async (execution) => {
    await execution.advance();
    const { summary, batches, windows, notices } = await execution.finish();
    return { classes, protocol, summary, batches, windows, ...(notices && { notices }) };
  });
}
