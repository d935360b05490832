import { findMetric, isAboutDetection, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { columnName } from '../../core/result.js';
import {
  type ProtocolRequest,
  parseSetting,
  readSetting,
  settingFor,
  settingValue,
} from '../../core/settings/protocol.js';
import { groupBy } from '../../core/support/collections.js';
import { UserError } from '../../core/support/errors.js';
import { type Feedback, SILENT } from '../../core/support/feedback.js';
import { checkTimeColumn } from '../execution/checks.js';
import { gridColumns } from './columns.js';
import { checkRuns } from './limits.js';
import type { BatchChoice, Cell, GridRequest } from './request.js';

const BATCH_SIZE = settingFor('batchSize');
const NO_BATCH_SIZE: ProtocolRequest = { batchSize: undefined, batchSeconds: undefined, setting: null };

/** Switches on the measurements that the requested tables and charts need. */
function sharedProtocol({ protocol, view = {} }: GridRequest): ProtocolRequest {
  const shown: Metric[] = [view.metric, view.y].map(findMetric);
  if (shown.includes(METRICS.holdout) && !protocol.folds) {
    throw new UserError('Holdout accuracy needs rows to be held out.', '--folds 10');
  }
  const needsSameChunk = shown.includes(METRICS.sameChunk) || shown.includes(METRICS.unqueried);
  return needsSameChunk ? { ...protocol, sameChunk: true } : protocol;
}

function batchProtocol(batch: BatchChoice): ProtocolRequest {
  return readSetting(settingFor('setting'), batch) ?? parseSetting(BATCH_SIZE, batch);
}

/** In a batch, every detector would seem to have the batch's delay. */
function defaultBatch({ sweep = {}, view = {} }: GridRequest, shared: ProtocolRequest): ProtocolRequest {
  const studiesDetectors =
    Object.keys(sweep).some((key) => /(^|\.)detector$/.test(key)) ||
    [view.metric, view.y].map(findMetric).some(isAboutDetection);
  return studiesDetectors && !hasBatchSize(shared) ? { batchSize: 1 } : {};
}

function hasBatchSize(request: ProtocolRequest): boolean {
  return Boolean(request.setting ?? settingValue(BATCH_SIZE, request));
}

/** Later requests override earlier ones. A batch size in any form replaces one in another form. */
function combined(requests: ProtocolRequest[]): ProtocolRequest {
  return Object.assign(
    {},
    ...requests.flatMap((request) => (hasBatchSize(request) ? [NO_BATCH_SIZE, request] : request)),
  );
}

/** Every run of a grid, in the order of its result. It checks all that can be checked without reading data. */
export async function expandGrid(request: GridRequest, feedback: Feedback = SILENT): Promise<Cell[]> {
  const columns = await gridColumns(request, feedback);
  const shared = sharedProtocol(request);
  const unique = <T>(items: T[]): T[] => groupBy(items, (item) => item).map(([first]) => first);
  const streams = unique(request.streams);
  const batches = request.batches?.length
    ? unique(request.batches.map(batchProtocol))
    : [defaultBatch(request, shared)];
  const { seeds = 1 } = request;
  checkRuns(streams.length * batches.length * columns.length * seeds);
  const cells = streams.flatMap((stream) =>
    batches.flatMap((batch) =>
      columns.flatMap(({ order: _order, ...column }) => {
        const protocol = combined([shared, batch, column.protocol]);
        checkTimeColumn(stream, protocol);
        const firstSeed = protocol.seed ?? (settingFor('seed').default as number);
        return Array.from({ length: seeds }, (_, at) => ({
          ...column,
          stream,
          protocol: { ...protocol, seed: firstSeed + at },
        }));
      }),
    ),
  );
  if (cells.length === 0) throw new UserError('The grid has no runs.', 'at least one stream, one learner and one seed');
  if (shared.query !== undefined && columns.every(({ learner }) => learner.definition.choosesRows)) {
    feedback.notice(`${columns[0].learner.record.name} chooses the rows to label itself, so --query does not apply.`);
  }
  return cells;
}

export function describeCell({ stream, learner, protocol, swept }: Cell): string {
  const batch = protocol.setting ?? settingValue(BATCH_SIZE, protocol);
  const words = [...(batch ? [`batch ${batch}`] : []), ...swept, `seed ${protocol.seed}`];
  return `${columnName(learner.record)} on ${stream.source} (${words.join(', ')})`;
}
