/** What a saved model decides about a run or a prediction that starts from it. */
import type { LearnerRecord } from '../core/result.js';
import { type ProtocolRequest, SETTINGS, settingFor, settingValue, withFallback } from '../core/settings/protocol.js';
import { optionsWhere } from '../core/settings/stream.js';
import type { StreamRequest } from '../core/stream-record.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback } from '../core/support/feedback.js';
import { changedSince, isOwnLearner } from '../plugins/find.js';
import { type Model, readModel } from '../store/model.js';
import { ownCodesOf, withOwnCode } from './execution/learner.js';
import { parseLearnerList } from './grid/learner-list.js';

/** A file never starts a user's code: the user must name it again. It may have moved, so its name may differ. */
async function trustedLearner(path: string, stored: LearnerRecord, given?: string): Promise<LearnerRecord> {
  const codes = await ownCodesOf(stored);
  if (given !== undefined && codes.length > 0 && isOwnLearner(given)) {
    const named = codes.length === 1 ? [given] : parseLearnerList(given).map(({ name }) => name);
    if (named.length === codes.length)
      return codes.reduce((one, code, at) => withOwnCode(one, code, named[at]), stored);
  } else if (given !== undefined && given.toLowerCase() !== stored.name) {
    throw new UserError(`${path} is a model of ${stored.name}, not of ${given}.`, 'a --learner that matches the model');
  }
  if (codes.length === 0) return stored;
  throw new UserError(
    `${path} was made with ${JSON.stringify(codes.join(','))}, and a file never starts code by itself.`,
    'if you trust the file and that code, name it with --learner',
  );
}

/** Reads a model. `learner` is the name that the user gave, if any. */
export async function openModel(path: string, learner?: string): Promise<Model> {
  const model = readModel(path);
  return { ...model, learner: await trustedLearner(path, model.learner, learner) };
}

/** Options are part of a model, so the user may only repeat them. */
export async function checkSameLearner(
  { path, learner: stored }: Model,
  chosen: LearnerRecord,
  given: string[],
  feedback: Feedback,
): Promise<void> {
  const { options } = stored;
  const changed = given.find((key) => Object.hasOwn(chosen.options, key) && chosen.options[key] !== options[key]);
  if (changed !== undefined) {
    const was = changed in options ? `with ${changed}=${options[changed]}` : `without the option ${changed}`;
    throw new UserError(`${path} was trained ${was}, and a model keeps its options.`, `leave out --set ${changed}`);
  }
  if (chosen.hash !== stored.hash) feedback.notice(`The script of ${stored.name} is not the one that saved ${path}.`);
  else if (stored.files) {
    const file = await changedSince(stored, { files: stored.files });
    if (file) feedback.notice(`${file} has changed since ${path} was saved.`);
  }
}

/** The request, with the model's stream options where it gives none. */
export function streamLike({ reading }: Model, request: StreamRequest, use: 'training' | 'predicting'): StreamRequest {
  const inherited = optionsWhere(reading, ({ inModel }) => inModel === 'always' || inModel === use);
  return { source: request.source, ...inherited, ...optionsWhere(request, () => true) };
}

/**
 * The request, with the model's settings where it gives none. The model's partitions go with its batch size. Its share
 * of labels is not among them: that is the usual share from which the default follows.
 */
export function protocolLike({ path, protocol, checksum }: Model, request: ProtocolRequest): ProtocolRequest {
  if (request.query === undefined && isOwnLearner(protocol.query)) {
    throw new UserError(
      `${path} was made with the query ${JSON.stringify(protocol.query)}, and a file never starts code by itself.`,
      'if you trust it, name it again with --query; or --query random',
    );
  }
  const hasOwnBatches = request.batchSize || request.batchSeconds || request.setting;
  const own = [
    ...(hasOwnBatches ? ['batchSize', 'partitions'] : []),
    ...(protocol.labelsPerBatch === undefined ? ['labels'] : []),
  ];
  const inherited = SETTINGS.filter(({ inModel, key }) => inModel && !own.includes(key));
  return { ...withFallback(request, protocol, inherited), fromModel: checksum };
}

/** Unless the request has a budget, it buys every label, and so needs no query to choose among them. */
export function buyingAll(request: ProtocolRequest): ProtocolRequest {
  const hasBudget = settingValue(settingFor('labels'), request) !== undefined;
  return hasBudget ? request : { ...request, labels: 1, query: request.query ?? 'random' };
}
