/** `wescatter live`: `run` over a pipe that stays open. */
import { existsSync } from 'node:fs';
import { LiveSource } from '../../core/protocol/live/source.js';
import type { Measurements } from '../../core/protocol/record/summary.js';
import type { Result } from '../../core/result.js';
import type { ProtocolSettings } from '../../core/settings/protocol.js';
import { readingRequest } from '../../core/settings/stream.js';
import { UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import { whole } from '../../core/support/wording.js';
import type { LiveStream } from '../../data/formats/live/parts.js';
import { readLive } from '../../data/formats/live/read-live.js';
import { defaultPositiveClass } from '../../data/table/classes.js';
import { type Model, saveModel } from '../../store/model.js';
import { newResult } from '../../store/results.js';
import type { RunDescription } from '../../store/run-plan.js';
import { checkOutFolder, MODEL } from '../../system/outputs.js';
import { withEngines } from '../engines.js';
import { checkThreshold } from '../execution/checks.js';
import { withExecution } from '../execution/execution.js';
import { checkMemory, checkWidth } from '../execution/memory.js';
import { settingsFor } from '../execution/plan.js';
import { withStreamOptions } from '../execution/stream.js';
import { buyingAll } from '../from-model.js';
import type { Cell } from '../grid/request.js';
import { outputsBeside } from '../inputs.js';
import { type RunRequest, singleCell } from '../single/run.js';
import { Chore, eachPart, Waiter } from './input.js';
import { LiveSession } from './session.js';

const NAME = 'standard input';
export const LIVE_DEFAULTS = { batchSize: 500, mostWaiting: 100_000, saveSeconds: 60, reportSeconds: 10 };

export interface LiveRequest extends Omit<RunRequest, 'predictions' | 'checkpoints'> {
  out: string;
  /** Continue from `saveModel` if it exists. */
  resume?: boolean;
  mostWaiting?: number;
  saveSeconds?: number;
  reportSeconds?: number;
}

/** The outside world of a live run. */
export interface LivePipe {
  input: AsyncIterable<Uint8Array>;
  /** Resolves when the reader has taken the bytes. */
  write(bytes: Buffer): Promise<void>;
  /** Gets the measurements so far, at intervals. */
  report(measured: Measurements): void;
  /** Ends the run as the end of the input does. */
  stop: AbortSignal;
}

/** A resumed model has had its warm-up. */
function startingRequest(request: LiveRequest, feedback: Feedback): LiveRequest {
  const { saveModel: path, resume, fromModel, protocol } = request;
  if (resume && path === undefined)
    throw new UserError('--resume continues from the saved model.', '--save-model FILE');
  if (path === undefined || !existsSync(path)) return request;
  if (resume) return { ...request, fromModel: path, protocol: { ...protocol, warmup: undefined } };
  if (fromModel === undefined) feedback.notice(`${path} will be replaced. To continue from it, add --resume.`);
  return request;
}

/** Every label is bought unless a budget is given. A batch is one partition, since it is predicted as it fills. */
function liveSettings({ learner, protocol }: Cell): ProtocolSettings {
  const everyLabel = { ...learner, variant: undefined, definition: { ...learner.definition, defaultLabels: 1 } };
  const context = { rows: 0, labelledRows: 0, batchSizes: { default: LIVE_DEFAULTS.batchSize }, windows: 1 };
  const settings = settingsFor(everyLabel, { ...protocol, partitions: 1, folds: 0 }, context);
  if (settings.batchSeconds && !settings.warmup && !settings.fromModel) {
    throw new UserError('With batches by time, live needs to know how many rows decide the columns.', '--warmup ROWS');
  }
  return { ...settings, window: protocol.window };
}

function planOf(cell: Cell, protocol: ProtocolSettings, { schema, target, header }: LiveStream): RunDescription {
  const { classes, features } = schema;
  const unread = { rows: Number.POSITIVE_INFINITY, labelledRows: 0, fingerprint: '' };
  const known = { features: features.length, classes, target, header, positiveClass: defaultPositiveClass(classes) };
  const stream = withStreamOptions(
    { name: NAME, kind: 'stdin', ...unread, ...known, shuffled: false, partial: null, request: cell.stream },
    cell.stream,
  );
  checkThreshold(stream, protocol.threshold);
  checkMemory(cell.learner, NAME, schema, protocol);
  return { stream, learner: cell.learner.record, protocol };
}

function startNotice({ path, rowsSeen }: Model): string {
  return `Continuing from ${path}, which ${rowsSeen !== undefined ? `had seen ${whole(rowsSeen)} rows` : 'does not record how many rows it had seen'}.`;
}

/** Undefined if it was stopped before the columns were known. */
export async function runLive(given: LiveRequest, pipe: LivePipe, feedback: Feedback): Promise<Result | undefined> {
  const request = startingRequest(given, feedback);
  if ((request.protocol.partitions ?? 1) > 1)
    throw new UserError('live predicts a batch as it fills, so a batch is one partition.', 'leave out --partitions');
  const outputs = outputsBeside({ streams: [request.stream], learners: [request.learner] }, request.force);
  const modelPath = outputs.file('--save-model', request.saveModel, MODEL);
  const { cell, model } = await singleCell({ ...request, protocol: buyingAll(request.protocol) }, feedback);
  const protocol = liveSettings(cell);
  checkOutFolder(request.out);
  if (model) feedback.notice(startNotice(model));
  const { stop } = pipe;
  const waiter = new Waiter(stop);
  const live = await waiter.until(
    readLive(pipe.input, {
      name: NAME,
      options: {
        ...readingRequest(cell.stream),
        known: model && { schema: model.schema, target: model.target, labelsOptional: true },
      },
      warmup: protocol.warmup || protocol.batchSize,
      admit: (name, features) => checkWidth([cell.learner], name, features),
    }),
  );
  if (!live) return undefined;
  for (const notice of live.notices) feedback.notice(notice);
  const plan = planOf(cell, protocol, live);
  const source = new LiveSource(live.schema, live.has);
  return withEngines(request.engine, ({ compute: engine }) =>
    withExecution(plan, source, { engine, model }, async (execution) => {
      if (modelPath !== undefined) execution.checkCanSave('--save-model');
      const { mostWaiting = LIVE_DEFAULTS.mostWaiting } = request;
      const session = new LiveSession(execution, source, live, { mostWaiting, feedback });
      const save = async (): Promise<void> => {
        if (modelPath !== undefined) saveModel(modelPath, execution.model(await execution.state()));
      };
      const chores = [
        new Chore(request.saveSeconds ?? LIVE_DEFAULTS.saveSeconds, save),
        new Chore(request.reportSeconds ?? LIVE_DEFAULTS.reportSeconds, () =>
          pipe.report(execution.evaluation.measurements()),
        ),
      ];
      const take: Parameters<typeof eachPart>[1] = async (part) => {
        await execution.timed(() => session.take(part));
        await waiter.until(pipe.write(session.takeOutput()));
      };
      await eachPart(live.parts, take, { chores, waiter, stop });
      const run = await session.finish();
      await save();
      return newResult('live', engine, [run]);
    }),
  );
}
