import { isOwnCode } from '../own-parts.js';
import { QUERY_STRATEGIES } from '../protocol/queries/index.js';
import { defaultBatchSize, defaultLabels, defaultPartitions, defaultWindow } from './defaults.js';
import { setting } from './setting.js';
import {
  anyNumber,
  anyText,
  countWith,
  duration,
  fraction,
  oneOf,
  properFraction,
  trueOrFalse,
  wholeNumber,
} from './values.js';

const BUILT_IN_QUERY = oneOf(['random', ...Object.keys(QUERY_STRATEGIES)]);

/** Every setting of the protocol: how a stream is fed to a learner, and how it is scored. Defaults are filled in from the top. */
export const PROTOCOL_TABLE = {
  setting: setting<'large' | 'small' | null>({
    heading: 'Setting',
    help: "Batches of 166,667 (large) or 55,556 (small) rows, or the dataset's own sizes",
    placeholder: 'large|small',
    type: oneOf(['large', 'small']),
    default: null,
    changesFigures: false,
    axis: 'never',
  }),
  /** When batches are cut by time, their mean number of rows. */
  batchSize: setting<number, 'batchSeconds'>({
    heading: 'Batch',
    help: "Rows per batch, or with --time a period such as 1d (default: the dataset's, or by row count)",
    type: wholeNumber(1),
    units: { batchSeconds: duration(1) },
    default: defaultBatchSize,
    changesFigures: true,
    inModel: true,
    axis: 'stream',
  }),
  /** The fraction of the labelled rows whose label may be bought. */
  labels: setting<number, 'labelsPerBatch'>({
    heading: 'Labels',
    help: "Label budget, such as 0.25, 25% or 50/batch (default: its paper's share of all rows, or every label if fewer)",
    placeholder: 'BUDGET',
    type: fraction,
    units: { labelsPerBatch: countWith('/batch', /\s*(\/|per)\s*batch\s*$/i, 'a count such as 50/batch') },
    default: defaultLabels,
    changesFigures: true,
    bare: true,
    inModel: true,
  }),
  seed: setting<number>({
    heading: 'Seed',
    help: 'Seed of every random choice (default: 1)',
    type: wholeNumber(0, 2 ** 31 - 1),
    default: 1,
    changesFigures: true,
    axis: 'never',
  }),
  warmup: setting<number, 'warmupPercent'>({
    heading: 'Warm-up',
    help: 'The first rows, or a share such as 5%, bring all their labels and are not scored (default: 0)',
    placeholder: 'ROWS',
    type: wholeNumber(0),
    units: { warmupPercent: countWith('%', /\s*%\s*$/, 'a whole percentage of the rows, such as 5%') },
    default: 0,
    changesFigures: true,
  }),
  /** In batches. */
  delay: setting<number, 'delayRows' | 'delaySeconds'>({
    heading: 'Delay',
    help: 'How late labels arrive: in batches (3), rows (2000rows), or with --time in time (3d) (default: 0)',
    type: wholeNumber(0),
    units: { delayRows: countWith('rows', /\s*rows?\s*$/i, 'rows such as 2000rows'), delaySeconds: duration(0) },
    default: 0,
    changesFigures: true,
    bare: true,
    inModel: true,
  }),
  /** "own" for a learner that chooses the rows to label itself. */
  query: setting<string>({
    heading: 'Query',
    help: `Which rows the budget is spent on: random (default), ${Object.keys(QUERY_STRATEGIES).join(', ')}, or your own`,
    placeholder: 'NAME',
    type: {
      expects: `${BUILT_IN_QUERY.expects}, or a module or program`,
      parse: (text) => (isOwnCode(text) ? text : BUILT_IN_QUERY.parse(text)),
    },
    default: 'random',
    alsoRecorded: ['own'],
    changesFigures: true,
    bare: true,
    inModel: true,
  }),
  threshold: setting<number | undefined>({
    heading: 'Threshold',
    help: 'Predict the positive class when its score is at least this (default: the largest score wins)',
    placeholder: 'X',
    type: anyNumber,
    default: undefined,
    changesFigures: true,
    inModel: true,
  }),
  tune: setting<number | undefined>({
    heading: 'Tuning part',
    help: "Choose each learner's options on this first fraction of the stream, and score only the rest",
    placeholder: 'SHARE',
    type: properFraction,
    default: undefined,
    changesFigures: true,
  }),
  tuneLabels: setting<'bought' | 'all' | undefined>({
    heading: 'Tuning labels',
    help: 'With all, --tune also judges on labels that were not bought, and the result is marked (default: bought)',
    placeholder: 'bought|all',
    type: oneOf(['bought', 'all']),
    default: undefined,
    changesFigures: true,
  }),
  /** Absent from results that have no windows. */
  window: setting<number | undefined>({
    heading: 'Window',
    help: 'Scored rows in each window of the learning curves (default: about 100 windows)',
    placeholder: 'ROWS',
    type: wholeNumber(1),
    default: defaultWindow,
    changesFigures: true,
    axis: 'never',
  }),
  maxDelay: setting<number | undefined>({
    heading: 'Max delay',
    help: 'A later drift alarm is a false one (default: a quarter of the way to the next drift or the end)',
    placeholder: 'ROWS',
    type: wholeNumber(0),
    default: undefined,
    changesFigures: true,
  }),
  /** 0 for none. */
  folds: setting<number>({
    heading: 'Folds',
    help: 'Also score on held-out rows, one Nth of them in turn',
    type: wholeNumber(2, 100),
    default: 0,
    changesFigures: true,
  }),
  partitions: setting<number>({
    heading: 'Partitions',
    help: 'Partitions per batch (default: by batch size)',
    type: wholeNumber(1, 4096),
    default: ({ earlier }) => defaultPartitions(earlier.batchSize),
    changesFigures: true,
    bare: true,
    inModel: true,
    axis: 'batch',
  }),
  sameChunk: setting<boolean>({
    heading: 'Same-chunk',
    help: 'Also score each batch just after learning it (default: for the DSeSAL family)',
    type: trueOrFalse,
    default: ({ learner }) => learner.sameChunk ?? false,
    changesFigures: true,
    axis: 'never',
  }),
  /** The learner's options, or `--tune-labels all`, let labels that were not bought decide something. */
  readsHiddenLabels: setting<boolean>({
    heading: 'Reads hidden labels',
    type: trueOrFalse,
    default: false,
    changesFigures: false,
    axis: 'never',
  }),
  /** The checksum of the saved model that the learner started from. */
  fromModel: setting<string | undefined>({
    heading: 'From model',
    type: anyText,
    default: undefined,
    changesFigures: true,
    axis: 'never',
  }),
};
