import { optionsWhere } from '../core/settings/stream.js';
import type { Snapshot } from '../core/support/snapshot.js';
import type { StoredModel } from './formats.js';
import { modelOfFormat1 } from './migrations/model.js';
import type { RunPlan } from './run-plan.js';
import { readSaved, writeSaved } from './saved-file.js';

export interface Model extends StoredModel {
  path: string;
  checksum: string;
}

/** The part of a plan that a model records. */
export type ModelOrigin = Pick<RunPlan, 'learner' | 'protocol'> & {
  table: Pick<RunPlan['table'], 'schema'>;
  stream: Pick<RunPlan['stream'], 'target' | 'request'>;
};

/** The rows that a learner has seen after `rows` more, if it started untrained or from a model that counted its own. */
export function rowsSeenAfter(rows: number, start: Model | undefined): number | undefined {
  return start && start.rowsSeen === undefined ? undefined : (start?.rowsSeen ?? 0) + rows;
}

export function saveModel(
  path: string,
  { learner, protocol, table, stream }: ModelOrigin,
  snapshot: Snapshot,
  rowsSeen?: number,
): void {
  const reading = optionsWhere(stream.request, ({ inModel }) => inModel);
  const { target } = stream;
  writeSaved<StoredModel>(path, 'model', {
    learner,
    protocol,
    schema: table.schema,
    target,
    reading,
    rowsSeen,
    snapshot,
  });
}

export function readModel(path: string): Model {
  const model = readSaved<StoredModel>(path, 'model');
  return { ...model, ...(model.format === 1 && modelOfFormat1(model)), path };
}
