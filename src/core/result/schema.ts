/** The one definition of today's result. Its types are inferred from here, and only reading a stored result loads it. */
import { z } from 'zod';
import { FIGURES, type FigureField } from '../metrics/registry.js';
import { type NamedSetting, type ProtocolSettings, SETTINGS } from '../settings/protocol.js';
import { STREAM_OPTIONS, type StreamRequest } from '../settings/stream.js';
import type { ValueType } from '../settings/values.js';
import { CHART_KINDS, RESULT_FORMAT } from './constants.js';

/** Rates are fractions from 0 to 1. A figure that is undefined, or was not asked for, is null. */
const figure = z.number().nullable();
const count = z.int().min(0);
const texts = z.array(z.string());

export const optionValue = z.union([z.number(), z.boolean(), z.string()], {
  error: 'Expected a number, a word, true or false',
});
const options = z.record(z.string(), optionValue);

function storedValue(type: ValueType<unknown>, others: readonly unknown[] = []): z.ZodType {
  const isValid = (value: unknown): boolean =>
    others.includes(value) || (value !== undefined && type.parse(String(value)) === value);
  return z.custom(isValid, `Expected ${type.expects}`);
}

function settingFields(setting: NamedSetting): [string, z.ZodType][] {
  const own = storedValue(setting.type, [...(setting.alsoRecorded ?? []), setting.default]);
  const units = Object.keys(setting.units ?? {});
  return [[setting.key, own.optional()], ...units.map((field): [string, z.ZodType] => [field, count.optional()])];
}

const protocol = z
  .object(Object.fromEntries(SETTINGS.flatMap(settingFields)))
  .required({ labels: true, batchSize: true, partitions: true }) as unknown as z.ZodType<ProtocolSettings>;

const request = z.object({
  source: z.string(),
  ...Object.fromEntries(
    STREAM_OPTIONS.map(({ key, type, list }) => [
      key,
      (list ? z.array(storedValue(type)) : storedValue(type)).optional(),
    ]),
  ),
}) as z.ZodType<StreamRequest>;

const stream = z.object({
  name: z.string(),
  /** Its name in tables, if the user chose one. */
  alias: z.string().optional(),
  kind: z.enum(['file', 'stdin', 'dataset', 'generator']),
  rows: count,
  labelledRows: count,
  features: count,
  classes: texts,
  /** A hash of the features and labels in their order. */
  fingerprint: z.string(),
  /** A description of the label column, for messages. */
  target: z.string(),
  /** Whether delimited text had a header; null for other sources. */
  header: z.boolean().nullable(),
  shuffled: z.boolean(),
  /** Why these are not all the rows that the name stands for; null when they are. Every table shows it. */
  partial: z.string().nullable(),
  /** The class that two-class metrics are about: the one that the user names, or else a rare one or the second of two. */
  positiveClass: z.string().nullable(),
  /** The rows, counted from 0, at which the concept starts to change. Absent when they are not known. */
  drifts: z.array(count).optional(),
  /** Opens the same stream again. A path is relative to the working folder. */
  request,
});

const tuned = z.object({
  /** The values that were chosen for the tuned options. */
  options,
  /** Each candidate with its figure on the tuning part. */
  candidates: z.array(z.object({ options, score: figure })),
  /** The rows of the tuning part, which no score includes. */
  rows: count,
  metric: z.string(),
});

const learner = z.object({
  name: z.string(),
  /** Its column's name in tables, if the user chose one. */
  alias: z.string().optional(),
  /** Empty outside an ablation. */
  variant: z.string(),
  /** All of them, defaults included. */
  options,
  caveat: z.string().optional(),
  /** The hash of a user's script. */
  hash: z.string().optional(),
  /** The hash of each local file that a user's learner loaded, and the version of each package. */
  files: z.record(z.string(), z.string()).optional(),
  packages: z.record(z.string(), z.string()).optional(),
  tuned: tuned.optional(),
});

const metricFigures = Object.fromEntries(Object.keys(FIGURES).map((field) => [field, figure])) as Record<
  FigureField,
  typeof figure
>;

const detection = z.object({
  /** For each alarm, the last row that had arrived when it was raised, counted from 0. Only the first 2,000 are listed. */
  alarms: z.array(count),
  /** For each alarm, the columns that moved, if any alarm names some. */
  columns: z.array(texts).optional(),
  /** Mean rows from a drift's start to the first alarm after it, over the drifts that were detected. */
  delay: figure,
  /** These three are null when the stream's drifts are not known. */
  f1: figure,
  missed: figure,
  falseAlarms: figure,
});

const summary = z.object({
  ...metricFigures,
  /** Sample deviation over batches. */
  accuracyStd: figure,
  /** On each batch just after learning it, bought rows included. Not prequential. */
  sameChunkAccuracy: figure,
  /** The same without the bought rows. */
  unqueriedAccuracy: figure,
  /** On held-out rows: mean and sample deviation over `--folds`. */
  holdoutAccuracy: figure,
  holdoutAccuracyStd: figure,
  rowsTested: count,
  /** The rows after the first batch that were left unscored, because no labels were due yet. */
  rowsBeforeLabels: figure,
  /** All of them, including those that only train. */
  batches: count,
  /** How many of them were predicted, how many were part of the warm-up, and how often the learner was trained. */
  batchesTested: count,
  warmupBatches: count,
  batchesLearned: count,
  /** Without the warm-up. */
  labelsUsed: count,
  warmupLabels: count,
  /** What the budget allowed for rows whose labels were still delayed at the end. */
  labelsNeverArrived: count,
  /** Rows that the learner gave a label itself, and those among them that it trained on. */
  pseudoLabels: count,
  pseudoLabelsLearned: figure,
  pseudoLabelAccuracy: figure,
  augmented: z.number(),
  /** Mean and sample deviation over batches. */
  models: figure,
  modelsStd: figure,
  rules: figure,
  /** The size of the final model. Null for a learner that cannot be saved. */
  modelBytes: figure,
  detection,
  /** The reliability curve. Null if the learner's scores are not probabilities, and absent if it was not measured. */
  calibration: z
    .array(z.object({ rows: count, predicted: z.number(), observed: z.number() }))
    .nullable()
    .optional(),
  /** Per class. */
  recall: z.array(figure),
  support: z.array(z.number()),
  /** Actual class by predicted class. */
  confusion: z.array(z.array(z.number())),
});

const seconds = { trainSeconds: z.number(), testSeconds: z.number() };

const batch = z.object({
  /** More than 1 where a long run has merged neighbouring batches into one record. */
  batches: count,
  rows: count,
  /** With `--time`, in ISO form: the start of its period, or the time of its first row. */
  time: z.string().optional(),
  rowsTested: count,
  accuracy: figure,
  labels: count,
  pseudoLabels: count,
  pseudoLabelAccuracy: figure,
  augmented: z.number(),
  models: figure,
  rules: figure,
  events: z.record(z.string(), z.number()),
  /** The learner's own measurements. */
  figures: z.record(z.string(), z.number()).optional(),
  timing: z.object(seconds),
});

const window = z.object({
  /** Its first row, counted from 0 over all rows of the stream. */
  start: count,
  /** Its scored rows. */
  rows: count,
  /** With `--time`, the time of its first row in ISO form. */
  time: z.string().optional(),
  ...metricFigures,
});

const timing = z.object({
  ...seconds,
  /** The protocol from its first batch to its last, without reading the source. */
  seconds: z.number(),
  /** The part of `seconds` during which tasks were running on workers. */
  parallelSeconds: z.number(),
  /** The most memory that the process had held when the run ended. The runs of a grid share one process. */
  peakBytes: figure,
  /** The part of `peakBytes` that the process of a user's learner held. */
  learnerPeakBytes: z.number().optional(),
  /** Other runs shared the machine. */
  contended: z.boolean().optional(),
});

const run = z.object({
  stream,
  learner,
  protocol,
  summary,
  batches: z.array(batch),
  windows: z.array(window),
  timing,
  /** The columns that were hashed into `width` numbers for a learner that takes no tokens. */
  hashed: z.object({ columns: texts, width: count }).optional(),
  /** Of `wescatter live`. */
  live: z
    .object({
      /** Bad lines, and lines with a class that the learner does not know. */
      skippedLines: count,
      /** Labels that came on a line of their own, and those among such lines for which no row was waiting. */
      labelsDelivered: count,
      labelsUnmatched: count,
      /** Rows that stopped waiting for a label, and those that still waited at the end. */
      rowsGivenUp: count,
      rowsWaiting: count,
      /** Lines that came a second time. */
      rowsRepeated: count.optional(),
      /** With `--ask`, the rows whose labels were asked for. */
      rowsAsked: count.optional(),
      /** `--max-waiting`, if the rows had ids. */
      maxWaiting: count.optional(),
    })
    .optional(),
  /** What was noted while reading the stream, or by the protocol or the learner. */
  notices: texts.optional(),
  /** The axes of its grid that this learner does not follow. Tables show it beside the others at every value of them. */
  pinned: texts.optional(),
});

/** How a result is shown unless `report` is told otherwise. */
export const viewSchema = z.object({
  title: z.string().optional(),
  /** What tables, tests and charts use. Default: accuracy. */
  metric: z.string().optional(),
  /** The column that the others are tested against. Default: the first. */
  baseline: z.string().optional(),
  /** Learners that are shown in tables, but never bold, ranked or tested. */
  reference: texts.optional(),
  /** What ± is over several seeds: half the 95% confidence interval (the default), or the standard deviation. */
  spread: z.enum(['ci', 'sd']).optional(),
  /** The swept setting and the metric of the sweep chart. */
  x: z.string().optional(),
  y: z.string().optional(),
  /** Default: all that apply. */
  charts: z.array(z.enum(CHART_KINDS)).optional(),
});

const failure = z.object({
  /** A description of its stream, learner and settings. */
  run: z.string(),
  error: z.object({ message: z.string(), remedy: z.string().optional(), exitCode: z.number() }),
});

export const resultSchema = z.object({
  format: z.number().refine((format) => format === RESULT_FORMAT, `Expected ${RESULT_FORMAT}`),
  command: z.string(),
  /** The config that described the experiment, if there was one. */
  config: z.string().optional(),
  environment: z.object({
    version: z.string(),
    node: z.string(),
    platform: z.string(),
    cpu: z.string(),
    engine: z.string(),
    workers: z.number(),
    /** When the result was made. */
    date: z.iso.datetime(),
  }),
  runs: z.array(run).min(1),
  /** The runs of a grid that did not end. */
  failures: z.array(failure).optional(),
  /** `controls` are the learners that `compare` added by itself. */
  view: viewSchema.extend({ controls: texts.optional() }).optional(),
});
