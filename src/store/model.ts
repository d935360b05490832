import { optionsWhere } from '../core/settings/stream.js';
import type { StoredModel } from './formats.js';
import { modelOfFormat1 } from './migrations/model.js';
import type { RunDescription } from './run-plan.js';
import { readSaved, writeSaved } from './saved-file.js';

export interface Model extends StoredModel {
  path: string;
  checksum: string;
}

export function modelOf(
  { learner, protocol, stream }: RunDescription,
  trained: Pick<StoredModel, 'schema' | 'snapshot' | 'rowsSeen'>,
): StoredModel {
  const { target, positiveClass, request } = stream;
  return {
    learner,
    protocol,
    target,
    positiveClass,
    reading: optionsWhere(request, ({ inModel }) => inModel),
    ...trained,
  };
}

export function saveModel(path: string, model: StoredModel): void {
  writeSaved(path, 'model', model);
}

export function readModel(path: string): Model {
  const model = readSaved<StoredModel>(path, 'model');
  return { ...model, ...(model.format === 1 && modelOfFormat1(model)), path };
}
