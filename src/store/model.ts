import { optionsWhere } from '../core/settings/stream.js';
import { UserError } from '../core/support/errors.js';
import { pack } from '../core/support/snapshot.js';
import { tryLock } from '../system/locks.js';
import type { StoredModel, UnfinishedWarmup } from './formats.js';
import { modelOfFormat1 } from './migrations/model.js';
import type { RunDescription } from './run-plan.js';
import { readSaved, writeSaved } from './saved-file.js';

export interface Model extends StoredModel {
  path: string;
  checksum: string;
}

export function modelOf(
  { learner, protocol, stream }: RunDescription,
  trained: Pick<StoredModel, 'schema' | 'rowView' | 'learnerSchema' | 'snapshot' | 'rowsSeen'>,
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
  if (!model.learner) {
    throw new UserError(
      `${path} has no learner yet: live was stopped during its warm-up.`,
      'live --resume, with more rows',
    );
  }
  return { ...model, ...(model.format === 1 && modelOfFormat1(model)), path };
}

/** Saves a warm-up from which no learner has been made yet, in the place of its model. */
export function saveWarmup(path: string, warmup: UnfinishedWarmup): void {
  writeSaved(path, 'model', { warmup, snapshot: pack(1, null) });
}

export function readWarmup(path: string): UnfinishedWarmup | undefined {
  return readSaved<StoredModel>(path, 'model').warmup;
}

/** Keeps other commands from saving a model at `path` until `use` is done. */
export async function withModelLock<T>(path: string | undefined, use: () => Promise<T>): Promise<T> {
  if (path === undefined) return use();
  const release = await tryLock(path);
  if (!release) {
    throw new UserError(`Another wescatter is saving its model to ${path}.`, 'stop that one, or another --save-model');
  }
  return use().finally(release);
}
