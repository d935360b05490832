import { DEFAULT_LEARNER } from '../../core/learners/registry.js';
import type { Result, View } from '../../core/result.js';
import { type ProtocolRequest, settingFor, withFallback } from '../../core/settings/protocol.js';
import { optionsWhere } from '../../core/settings/stream.js';
import type { StreamRequest } from '../../core/stream-record.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { EngineRequest } from '../../engines/request.js';
import { readingToResume } from '../../store/checkpoint.js';
import { type Model, withModelLock } from '../../store/model.js';
import { checkOutFolder, MODEL, PREDICTIONS } from '../../system/outputs.js';
import type { LearnerRequest } from '../execution/learner.js';
import { buyingAll, checkSameLearner, openModel, protocolLike, streamLike } from '../from-model.js';
import { expandGrid } from '../grid/expand.js';
import type { Cell, GridRequest } from '../grid/request.js';
import { asOptions, optionKeyOf } from '../grid/routing.js';
import { runCells } from '../grid/run-grid.js';
import { outputsBeside } from '../inputs.js';
import type { RunFiles } from './observed-run.js';

export interface RunRequest extends Omit<RunFiles, 'model'> {
  stream: StreamRequest;
  /** Without a name: the model's learner, or else the default one. */
  learner: Partial<LearnerRequest>;
  protocol: ProtocolRequest;
  engine: EngineRequest;
  /** A saved model to continue from. */
  fromModel?: string;
  offline?: boolean;
  /** An output may replace a file of another kind. */
  force?: boolean;
  view?: View;
}

/** One learner on one stream, as a grid. */
export function singleGrid({ stream, learner, protocol, view }: RunRequest): GridRequest {
  const learners = [{ ...learner, name: learner.name ?? DEFAULT_LEARNER }];
  return { command: 'run', streams: [stream], learners, protocol, view };
}

/** Labels that were collected for a model have been paid for and are there, so by default it learns all of them. */
function takingAnswers(protocol: ProtocolRequest): ProtocolRequest {
  return withFallback(buyingAll(protocol), { delay: 0 }, [settingFor('delay')]);
}

/** The one cell of that grid, with what a saved model decides about it. */
export async function singleCell(request: RunRequest, feedback: Feedback): Promise<{ cell: Cell; model?: Model }> {
  const { fromModel, learner, stream, protocol } = request;
  const model = fromModel === undefined ? undefined : await openModel(fromModel, learner.name);
  const ofModel = model && {
    stream: streamLike(model, stream, 'training'),
    learner: { name: model.learner.name, options: { ...asOptions(model.learner.options), ...learner.options } },
    protocol: protocolLike(model, stream.labelsFrom === undefined ? protocol : takingAnswers(protocol)),
  };
  const [cell] = await expandGrid(
    { ...singleGrid({ ...request, ...ofModel }), defaultLabels: model?.protocol.labels },
    feedback,
  );
  if (model)
    await checkSameLearner(model, cell.learner.record, Object.keys(learner.options ?? {}).map(optionKeyOf), feedback);
  return { cell, model };
}

/** `wescatter run`: a grid of one cell, which may write predictions, checkpoints and a model. */
export async function runSingle(request: RunRequest, feedback: Feedback): Promise<Result> {
  const { fromModel, checkpoints, engine, offline, view } = request;
  const outputs = outputsBeside({ streams: [request.stream], learners: [request.learner] }, request.force);
  // Only the model that the run saves may replace the one that it starts from.
  const saveModel = outputs.file('--save-model', request.saveModel, MODEL);
  outputsBeside({ files: [fromModel] }, true).file('--predictions', request.predictions, PREDICTIONS);
  const predictions = outputs.file('--predictions', request.predictions, PREDICTIONS);
  const earlier = checkpoints?.resume ? readingToResume(checkpoints.folder, request.stream.source) : {};
  const stream = { source: request.stream.source, ...earlier, ...optionsWhere(request.stream, () => true) };
  const { cell, model } = await singleCell({ ...request, stream }, feedback);
  if (checkpoints) checkOutFolder(checkpoints.folder);
  const files = { saveModel, predictions, checkpoints, model };
  return withModelLock(saveModel, () =>
    runCells([cell], { command: 'run', view }, { engine, offline, files }, feedback),
  );
}
