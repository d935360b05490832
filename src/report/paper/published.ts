import { METRICS, type Metric } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { defaultPartitions } from '../../core/settings/defaults.js';
import type { OptionValues } from '../../core/settings/options.js';
import { SETTINGS, settingValue } from '../../core/settings/protocol.js';
import { STREAM_OPTIONS } from '../../core/settings/stream.js';
import { changedOptions } from '../analysis/learner-options.js';
import {
  DSESAL_FIGURES,
  DSESAL_LEARNERS,
  SINGLE_NODE_LEARNERS,
  SINGLE_NODE_SHARES,
  WESCATTERNET_BATCHES,
  WESCATTERNET_FIGURES,
  WESCATTERNET_STREAMS,
} from './figures.js';

/** A published figure, the metric of ours that it is compared with, and how we depart from its paper. */
export interface Published {
  percent: number;
  metric: Metric;
  departures: string[];
}

const WESCATTERNET_DEPARTURES =
  'From the WeScatterNet paper, compared with our accuracy. We depart from it in formulas that fail as printed (the ' +
  'distance, the rule variance, the regulariser), in standardising inputs, in weighing votes by mistakes, in how ' +
  'rules are merged, in the number of partitions, and in shuffling kddcup and rlcps; its comparison systems are ' +
  'rebuilt from their descriptions.';

const DSESAL_DEPARTURES =
  'From the DSeSAL paper, compared with our same-chunk accuracy. The paper leaves open the seed share, the sizes of its ' +
  "rounds, the generator's thresholds and the order of rows, so these are our choices; its guard reads hidden labels, " +
  'which ours does only with guard=oracle.';

/**
 * Whether each option has its default, its variant's value, or the value in `readings`, which is how we read the paper.
 * The papers do not say how inputs are scaled.
 */
function hasPaperOptions({ learner }: RunResult, readings: OptionValues = {}): boolean {
  return changedOptions(learner).every(([key, value]) => key === 'scaling' || value === readings[key]);
}

function fromWescatternet(run: RunResult): Published | undefined {
  const { stream, learner, protocol } = run;
  const at = WESCATTERNET_STREAMS.indexOf(stream.name);
  const name = ['', 'reg'].includes(learner.variant) ? learner.name : `${learner.name}/${learner.variant}`;
  const row = WESCATTERNET_FIGURES.find(
    ([known, labels, setting]) =>
      known === name && labels === protocol.labels && WESCATTERNET_BATCHES[setting][at] === protocol.batchSize,
  );
  const percent = row?.[3][at];
  const partitioned =
    learner.variant === 'single-node' || protocol.partitions === defaultPartitions(protocol.batchSize);
  if (!percent || !partitioned || !hasPaperOptions(run)) return undefined;
  const share = SINGLE_NODE_LEARNERS.includes(name)
    ? [`The paper ran it on ${SINGLE_NODE_SHARES[at]}% of the rows.`]
    : [];
  return { percent, metric: METRICS.accuracy, departures: [WESCATTERNET_DEPARTURES, ...share] };
}

function fromDsesal(run: RunResult): Published | undefined {
  const { stream, learner, protocol } = run;
  const row = DSESAL_FIGURES.find(([name, batchSize]) => name === stream.name && batchSize === protocol.batchSize);
  const percent = row?.[2][DSESAL_LEARNERS.indexOf(learner.name)];
  if (!percent || protocol.labels !== 0.1 || !protocol.sameChunk) return undefined;
  const plain = { ...run, learner: { ...learner, variant: '' } };
  if (!hasPaperOptions(plain, { guard: 'oracle', weights: 'paper' })) return undefined;
  return { percent, metric: METRICS.sameChunk, departures: [DSESAL_DEPARTURES] };
}

/** The settings that the papers vary, or that change nothing about the rows, the labels and the predictions. */
const FREE_SETTINGS = [
  'setting',
  'batchSize',
  'labels',
  'seed',
  'window',
  'folds',
  'partitions',
  'sameChunk',
  'readsHiddenLabels',
];

/** Whether the stream is read as its definition says, apart from `--limit`, and every other setting has its default. */
function followsPaper({ stream: { kind, request }, protocol }: RunResult): boolean {
  const keepsRows = STREAM_OPTIONS.every(
    ({ key, affects }) => affects || key === 'limit' || request[key] === undefined,
  );
  const keepsProtocol = SETTINGS.every(
    (one) =>
      FREE_SETTINGS.includes(one.key) ||
      [one.default, ...(one.alsoRecorded ?? [])].includes(settingValue(one, protocol)),
  );
  return ['dataset', 'generator'].includes(kind) && keepsRows && keepsProtocol && protocol.labelsPerBatch === undefined;
}

/** The figure that a paper gives for this run's stream, learner and settings. It is for the whole stream. */
export function publishedFor(run: RunResult): Published | undefined {
  return followsPaper(run) ? (fromWescatternet(run) ?? fromDsesal(run)) : undefined;
}
