import { findMetric, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { columnName, findColumn } from '../../core/result.js';
import type { OptionValue } from '../../core/settings/options.js';
import { combinations, distinct, groupBy } from '../../core/support/collections.js';
import { UserError, unknownName } from '../../core/support/errors.js';
import { findLearner } from '../../plugins/find.js';
import { chooseLearner, type ProtocolRequest } from '../plan.js';
import { checkRuns } from './limits.js';
import type { BatchChoice, Cell, GridRequest } from './request.js';
import { checkColumns, type GridLearner, routeSetting, type Setting, settingsOf, splitSettings } from './settings.js';

type Column = Omit<Cell, 'stream' | 'protocol'> & { protocol: Partial<ProtocolRequest>; order: number[] };

/** One learner at every value of the axes that it follows. */
async function columnsOf(
  learner: GridLearner,
  settings: Setting[],
  axes: string[],
  defaultLabels?: number,
): Promise<Column[]> {
  const own = settingsOf(learner, settings);
  const follows = (key: string): boolean => (own.get(key)?.length ?? 0) > 1;
  const lists = [...own].map(([key, values]) => values.map((value): [string, OptionValue] => [key, value]));
  checkRuns(lists.reduce((product, list) => product * list.length, 1));
  const definition = { ...learner.definition, defaultLabels: defaultLabels ?? learner.definition.defaultLabels };
  const columns: Column[] = [];
  for (const entries of combinations(lists)) {
    const values = Object.fromEntries(entries);
    const { options, protocol } = splitSettings(columnName(learner), values);
    columns.push({
      learner: { ...(await chooseLearner({ ...learner, options })), definition },
      protocol,
      swept: axes.filter(follows).map((key) => `${key} ${values[key]}`),
      pinned: axes.filter((key) => !follows(key)),
      order: axes.map((key) => (follows(key) ? (own.get(key)?.indexOf(values[key]) ?? 0) : 0)),
    });
  }
  return groupBy(columns, ({ learner: { record }, protocol }) => [record, protocol]).map(([first]) => first);
}

/** What the view asks to be shown must be measured. */
function sharedProtocol({ protocol, view = {} }: GridRequest): ProtocolRequest {
  const shown: Metric[] = [view.metric, view.y].map(findMetric);
  if (shown.includes(METRICS.holdout) && !protocol.folds) {
    throw new UserError('Holdout accuracy needs rows to be held out.', '--folds 10');
  }
  const needsSameChunk = shown.includes(METRICS.sameChunk) || shown.includes(METRICS.unqueried);
  return needsSameChunk ? { ...protocol, sameChunk: true } : protocol;
}

function batchProtocol(batch: BatchChoice): Partial<ProtocolRequest> {
  return typeof batch === 'number' ? { batchSize: batch, setting: null } : { batchSize: undefined, setting: batch };
}

async function gridColumns(request: GridRequest): Promise<Column[]> {
  const learners = await Promise.all(
    request.learners.map(async (learner) => {
      const definition = await findLearner(learner.name, { withVariants: Boolean(learner.variant) });
      return { ...learner, name: definition.name, definition };
    }),
  );
  checkColumns(learners);
  const baseline = request.view?.baseline;
  if (baseline !== undefined && !findColumn(learners, baseline))
    throw unknownName('baseline', baseline, learners.map(columnName));
  const settings = [
    ...Object.entries(request.set ?? {}).map(([key, value]) => routeSetting(key, [value], learners)),
    ...Object.entries(request.sweep ?? {}).map(([key, values]) => routeSetting(key, distinct(values), learners)),
  ];
  const axes = distinct(settings.filter(({ values }) => values.length > 1).map(({ key }) => key));
  const columns = await Promise.all(
    learners.map((learner) => columnsOf(learner, settings, axes, request.defaultLabels)),
  );
  return columns.flat().sort((a, b) => a.order.map((place, at) => place - b.order[at]).find(Boolean) ?? 0);
}

/** Every run of a grid, in the order of its result. It checks all that can be checked without reading data. */
export async function expandGrid(request: GridRequest): Promise<Cell[]> {
  const columns = await gridColumns(request);
  const shared = sharedProtocol(request);
  const streams = groupBy(request.streams, (stream) => stream).map(([first]) => first);
  const batches = request.batches?.length ? distinct(request.batches).map(batchProtocol) : [{}];
  const { seeds = 1 } = request;
  checkRuns(streams.length * batches.length * columns.length * seeds);
  const cells = streams.flatMap((stream) =>
    batches.flatMap((batch) =>
      columns.flatMap(({ order: _order, ...column }) =>
        Array.from({ length: seeds }, (_, offset) => ({
          ...column,
          stream,
          protocol: { ...shared, ...batch, ...column.protocol, seed: shared.seed + offset },
        })),
      ),
    ),
  );
  if (cells.length === 0) throw new UserError('The grid has no runs.', 'at least one stream, one learner and one seed');
  return cells;
}

export function describeCell({ stream, learner, protocol, swept }: Cell): string {
  const batch = protocol.setting ?? protocol.batchSize;
  const words = [...(batch ? [`batch ${batch}`] : []), ...swept, `seed ${protocol.seed}`];
  return `${columnName(learner.record)} on ${stream.source} (${words.join(', ')})`;
}
