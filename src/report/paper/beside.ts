import { METRICS, type Metric, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { defaultPartitions } from '../../core/settings/defaults.js';
import type { OptionValues } from '../../core/settings/options.js';
import { distinct } from '../../core/support/collections.js';
import { changedOptions } from '../marks.js';
import type { Cell, Column } from '../model.js';
import { differenceCell, figureCell } from '../numbers.js';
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
interface Published {
  percent: number;
  metric: Metric;
  departures: string[];
}

const WESCATTERNET_DEPARTURES =
  'From the WeScatterNet paper, against our accuracy. We depart from it in formulas that fail as printed (the ' +
  'distance, the rule variance, the regulariser), in standardising inputs, in weighing votes by mistakes, in how ' +
  'rules are merged, in the number of partitions, and in shuffling kddcup and rlcps; its comparison systems are ' +
  'rebuilt from their descriptions.';

const DSESAL_DEPARTURES =
  'From the DSeSAL paper, against our same-chunk accuracy. The paper leaves open the seed share, the sizes of its ' +
  "rounds, the generator's thresholds and the order of rows, so these are our choices; its guard reads hidden labels, " +
  'which ours does only with guard=oracle.';

/** Whether each option has its default, its variant's value, or the value that is the paper's reading. */
function hasPaperOptions({ learner }: RunResult, readings: OptionValues = {}): boolean {
  return changedOptions(learner).every(([key, value]) => value === readings[key]);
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

/** The stream as its definition has it, but perhaps not all of it, under the papers' protocol. */
function followsPaper({ stream: { kind, request }, protocol }: RunResult): boolean {
  const { source: _source, limit: _limit, ...changes } = request;
  return (
    ['dataset', 'generator'].includes(kind) &&
    Object.values(changes).every((change) => change === undefined) &&
    protocol.delay === 0 &&
    !protocol.fromModel &&
    ['random', 'own'].includes(protocol.query)
  );
}

function publishedFor(run: RunResult): Published | undefined {
  return followsPaper(run) ? (fromWescatternet(run) ?? fromDsesal(run)) : undefined;
}

function cellsOf(runs: RunResult[], published: Published | undefined): Cell[] {
  if (!published) return [figureCell(null, 'share'), figureCell(null, 'share')];
  const [ours, theirs] = [meanOf(published.metric, runs), published.percent / 100];
  return [
    { ...figureCell(theirs, 'share'), notes: published.departures },
    differenceCell(ours === null ? null : ours - theirs, 'share'),
  ];
}

/** Two more columns, for a table in which some row matches a paper's dataset, setting and protocol. */
export function besidePaper(rows: RunResult[][]): { columns: Column[]; rows: Cell[][]; caption: string[] } {
  const candidates = rows.map(([first]) => publishedFor(first));
  const published = candidates.map((figure, at) => (rows[at][0].stream.partial ? undefined : figure));
  const withheld = distinct(rows.flatMap(([first], at) => (candidates[at] && !published[at] ? first.stream.name : [])));
  const caption =
    withheld.length > 0 ? [`The paper's figures for ${withheld.join(', ')} are for all rows, and are left out.`] : [];
  if (!published.some(Boolean)) return { columns: [], rows: rows.map(() => []), caption };
  return {
    columns: [{ text: 'Paper (%)' }, { text: 'Ours - paper' }],
    rows: rows.map((runs, at) => cellsOf(runs, published[at])),
    caption,
  };
}
