import { measureBatches } from '../../core/protocol/batches.js';
import { type ProtocolRequest, type ProtocolSettings, withDefaultSettings } from '../../core/settings/protocol.js';
import type { DefaultContext } from '../../core/settings/setting.js';
import { UserError } from '../../core/support/errors.js';
import type { StreamTable } from '../../data/stream.js';
import { withSource } from '../../engines/table-source.js';
import type { StoredModel } from '../../store/formats.js';
import type { RunPlan } from '../../store/run-plan.js';
import { checkLength, checkThreshold } from './checks.js';
import type { ChosenLearner } from './learner.js';
import { chooseView } from './memory.js';

export { chooseLearner } from './learner.js';
export type { RunPlan };

/** About this many windows make a readable curve. */
export const USUAL_WINDOWS = 100;

/** The user's settings, then those that the learner or its variant fixes, then the defaults. */
export function settingsFor(
  { definition, variant, record }: ChosenLearner,
  request: ProtocolRequest,
  context: Omit<DefaultContext, 'earlier' | 'learner'>,
): ProtocolSettings {
  const { tune, tuneLabels } = request;
  if (tuneLabels !== undefined && tune === undefined) {
    throw new UserError(
      '--tune-labels says which labels --tune is judged on.',
      '--tune 10%, or leave out --tune-labels',
    );
  }
  const fixed = {
    ...(variant?.partitions && { partitions: variant.partitions }),
    ...(definition.choosesRows && { query: 'own' }),
    readsHiddenLabels: tuneLabels === 'all' || (definition.readsHiddenLabels?.(record.options) ?? false),
  };
  return withDefaultSettings({ ...request, ...fixed }, { ...context, learner: definition });
}

/** Settles everything about one run, and refuses it if it cannot work. `windows` is how many the default size gives. */
export async function planRun(
  { table, record: stream, batchSizes, notices }: StreamTable,
  chosen: ChosenLearner,
  request: ProtocolRequest,
  windows = USUAL_WINDOWS,
  model?: StoredModel,
): Promise<RunPlan> {
  const { rows, labelledRows } = table;
  const context = { rows, labelledRows, batchSizes, windows };
  const first = settingsFor(chosen, request, context);
  const { count, largest } = await withSource(table, undefined, (source) => measureBatches(source, first));
  const batchSize = Math.round(rows / count);
  const protocol = request.batchSeconds ? settingsFor(chosen, { ...request, batchSize }, context) : first;
  checkLength(stream, protocol, count);
  checkThreshold(stream, protocol.threshold);
  const load = { batchSize: largest, partitions: protocol.partitions };
  const rowView = await chooseView(chosen, { name: stream.name, schema: table.schema }, load, model);
  return { table, stream, learner: chosen.record, protocol, notices, rowView };
}
