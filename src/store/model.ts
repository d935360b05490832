import type { LearnerRecord, ProtocolRecord } from '../core/result.js';
import type { Schema } from '../core/schema.js';
import type { OptionValues } from '../core/settings/options.js';
import { withEarlierValues } from '../core/settings/options.js';
import type { StreamRequest } from '../core/stream-record.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback } from '../core/support/feedback.js';
import type { Snapshot } from '../core/support/snapshot.js';
import { findLearner, isOwnLearner } from '../plugins/find.js';
import { type ChosenLearner, chooseLearner, type ProtocolRequest, type RunPlan } from '../run/plan.js';
import { readSaved, writeSaved } from './file.js';

interface StoredModel {
  learner: LearnerRecord;
  protocol: ProtocolRecord;
  schema: Schema;
  /** The label column in words. */
  target: string;
  /** What the values of its stream meant, which holds for further rows too. */
  reading: Pick<StreamRequest, 'missing' | 'unlabelled' | 'negative'>;
  snapshot: Snapshot;
}

/** A saved model whose learner has been found. */
export interface Model extends StoredModel {
  checksum: string;
  chosen: ChosenLearner;
}

export function saveModel(path: string, { learner, protocol, table, stream }: RunPlan, snapshot: Snapshot): void {
  const { missing, unlabelled, negative } = stream.request;
  const reading = { missing, unlabelled, negative };
  writeSaved<StoredModel>(path, 'model', {
    learner,
    protocol,
    schema: table.schema,
    target: stream.target,
    reading,
    snapshot,
  });
}

/** The stored name is used only if it is a built-in learner's. An own learner may have moved, so its name may differ. */
function learnerName(path: string, stored: string, given?: string): string {
  if (given === undefined && isOwnLearner(stored)) {
    throw new UserError(
      `${path} was made by the learner ${JSON.stringify(stored)}, and a file never starts code by itself.`,
      'if you trust the file and that learner, name it with --learner',
    );
  }
  if (given === undefined) return stored;
  if (isOwnLearner(stored) ? isOwnLearner(given) : given.toLowerCase() === stored) return given;
  throw new UserError(`${path} is a model of ${stored}, not of ${given}.`, 'a --learner that matches the model');
}

/** `given` is what the user said about the learner. Options are part of a model, and may only be repeated. */
export async function openModel(
  path: string,
  given: { name?: string; options?: OptionValues },
  feedback: Feedback,
): Promise<Model> {
  const model = readSaved<StoredModel>(path, 'model');
  const { options, hash } = model.learner;
  const name = learnerName(path, model.learner.name, given.name);
  const stored = withEarlierValues((await findLearner(name)).options, options);
  const chosen = await chooseLearner({ name, options: { ...stored, ...given.options } });
  const changed = Object.keys(given.options ?? {}).find((key) => chosen.record.options[key] !== options[key]);
  if (changed !== undefined) {
    const was = changed in options ? `with ${changed}=${options[changed]}` : `without the option ${changed}`;
    throw new UserError(`${path} was trained ${was}, and a model keeps its options.`, `leave out --set ${changed}`);
  }
  if (chosen.record.hash !== hash) feedback.notice(`The script of ${name} is not the one that saved ${path}.`);
  return { ...model, chosen };
}

/** The request, with the model's reading of values where it gives none. */
export function streamLike({ reading }: Model, request: StreamRequest): StreamRequest {
  const { missing = reading.missing, unlabelled = reading.unlabelled, negative = reading.negative } = request;
  return { ...request, missing, unlabelled, negative };
}

/** The request, with the model's settings where it gives none. */
export function protocolLike({ protocol: saved, checksum }: Model, request: ProtocolRequest): ProtocolRequest {
  const { labels = saved.labels, delay = saved.delay, query = saved.query } = request;
  const sizes =
    request.batchSize || request.setting
      ? {}
      : { batchSize: saved.batchSize, partitions: request.partitions ?? saved.partitions };
  return { ...request, ...sizes, labels, delay, query, fromModel: checksum };
}
