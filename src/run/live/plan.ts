/** What a live run starts from, and what it settles before its first row. */
import { statSync } from 'node:fs';
import { unnestSnapshot } from '../../core/learners/wrappers/nested-snapshot.js';
import { isOwnCode } from '../../core/own-parts.js';
import type { LabelDeadline } from '../../core/protocol/live/feed.js';
import { type ProtocolSettings, settingValue, USER_SETTINGS } from '../../core/settings/protocol.js';
import { deadlineOf, STREAM_OPTIONS } from '../../core/settings/stream.js';
import { UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { LiveStream } from '../../data/formats/live/parts.js';
import { defaultPositiveClass } from '../../data/table/classes.js';
import type { ExecutionState, Identity, LiveState, UnfinishedWarmup } from '../../store/formats.js';
import { type Model, readWarmup } from '../../store/model.js';
import type { RunDescription } from '../../store/run-plan.js';
import { realPath } from '../../system/files.js';
import { checkThreshold } from '../execution/checks.js';
import { chooseView } from '../execution/memory.js';
import { settingsFor } from '../execution/plan.js';
import { unreadStream, withStreamOptions } from '../execution/stream.js';
import { buyingAll } from '../from-model.js';
import type { Cell } from '../grid/request.js';
import { type RunRequest, singleCell } from '../single/run.js';

export const NAME = 'standard input';
export const LIVE_DEFAULTS = { batchSize: 500, mostWaiting: 100_000, saveSeconds: 60, reportSeconds: 10 };
export const MOST_WAITING = 10_000_000;

export interface LiveRequest extends Omit<RunRequest, 'predictions' | 'checkpoints'> {
  out: string;
  /** Continue from `saveModel` if it exists. */
  resume?: boolean;
  /** Say of each row whether its label is wanted, and learn only those labels. */
  ask?: boolean;
  mostWaiting?: number;
  saveSeconds?: number;
  reportSeconds?: number;
}

export interface LiveStart {
  cell: Cell;
  protocol: ProtocolSettings;
  /** The flags that were given when the stream began. */
  asked: Identity;
  model?: Model;
  /** With `--resume`: where the stream stood, or else the lines of its unfinished warm-up. */
  resumed?: LiveState;
  execution?: ExecutionState;
  warmup?: UnfinishedWarmup;
}

/** The flags that a resumed stream must keep. A threshold decides nothing that is learned, so it may change. */
function flagsOf({ protocol, stream, ask }: Pick<LiveRequest, 'protocol' | 'stream' | 'ask'>): Identity {
  const settings = USER_SETTINGS.filter(({ key }) => key !== 'threshold');
  const options = STREAM_OPTIONS.filter(({ affects }) => affects !== 'display');
  const entries = [
    ...settings.map((setting) => [setting.name, settingValue(setting, protocol)]),
    ...options.map(({ name, key }) => [name, stream[key]?.toString()]),
    ['ask', ask || undefined],
  ];
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}

function checkSameFlags(path: string, request: LiveRequest, { asked, plan, session }: LiveState): void {
  const inForce = flagsOf({ protocol: plan.protocol, stream: plan.stream.request });
  const changed = Object.entries(flagsOf(request)).find(
    ([name, value]) => ![asked[name], inForce[name]].includes(value),
  );
  const remedy = `the flags that it was started with; or, to start a new stream with this model, --from-model ${path} in place of --resume`;
  if (session.asker && !request.ask)
    throw new UserError(`Cannot resume from ${path}: it was started with --ask.`, remedy);
  if (isOwnCode(plan.protocol.query) && request.protocol.query === undefined) {
    throw new UserError(
      `${path} was made with the query ${JSON.stringify(plan.protocol.query)}, and a file never starts code by itself.`,
      'if you trust it, name it again with --query',
    );
  }
  if (!changed) return;
  const [name, value] = changed;
  const was = asked[name] ?? inForce[name] ?? 'not given';
  throw new UserError(`Cannot resume from ${path}: --${name} was ${was} and is now ${value}.`, remedy);
}

/** A batch is one partition, since it is predicted as it fills. With `--ask`, the rows that only train are a warm-up. */
function liveSettings({ learner, protocol }: Cell, ask?: boolean): ProtocolSettings {
  const context = { rows: 0, labelledRows: 0, batchSizes: { default: LIVE_DEFAULTS.batchSize }, windows: 1 };
  const settings = settingsFor({ ...learner, variant: undefined }, { ...protocol, partitions: 1, folds: 0 }, context);
  const { batchSeconds, batchSize, labelsPerBatch, fromModel } = settings;
  if (settings.warmupPercent !== undefined) {
    throw new UserError(
      'live does not know how many rows will come, so a share of them is no warm-up.',
      '--warmup ROWS',
    );
  }
  if (batchSeconds && !settings.warmup && !fromModel) {
    throw new UserError('With batches by time, live needs to know how many rows decide the columns.', '--warmup ROWS');
  }
  if (ask && batchSeconds && labelsPerBatch !== undefined) {
    throw new UserError('--ask decides row by row, and cannot know how many rows a period will have.', '--labels 5%');
  }
  if (ask && isOwnCode(settings.query)) {
    throw new UserError('--ask decides row by row, and your own query chooses within a batch.', 'a built-in --query');
  }
  const warmup = settings.warmup || (ask && !fromModel ? batchSize : 0);
  return { ...settings, warmup, window: protocol.window, ...(ask && { query: protocol.query ?? 'random' }) };
}

/** Whether the file of `--save-model` is there to be resumed. Without `--resume` it is replaced only on request. */
function isResuming({ saveModel: path, resume, fromModel, force }: LiveRequest): boolean {
  if (resume && path === undefined)
    throw new UserError('--resume continues from the saved model.', '--save-model FILE');
  if (path === undefined || !statSync(path, { throwIfNoEntry: false })?.size) return false;
  if (resume || force || (fromModel !== undefined && realPath(fromModel) === realPath(path))) return Boolean(resume);
  throw new UserError(
    `--save-model would replace the trained model ${path}.`,
    '--resume to continue from it, or --force to start again',
  );
}

export async function startOf(request: LiveRequest, feedback: Feedback): Promise<LiveStart> {
  if ((request.protocol.partitions ?? 1) > 1)
    throw new UserError('live predicts a batch as it fills, so a batch is one partition.', 'leave out --partitions');
  const path = isResuming(request) ? request.saveModel : undefined;
  const warmup = path === undefined ? undefined : readWarmup(path);
  const protocol = buyingAll(request.protocol);
  // A model that is resumed has had its warm-up.
  const resuming = path !== undefined && !warmup && { fromModel: path, protocol: { ...protocol, warmup: undefined } };
  const { cell, model } = await singleCell({ ...request, protocol, ...resuming }, feedback);
  if (!resuming || !model?.live) {
    return { cell, model, warmup, protocol: liveSettings(cell, request.ask), asked: flagsOf(request) };
  }
  const { live: resumed } = model;
  checkSameFlags(resuming.fromModel, request, resumed);
  const { threshold = resumed.plan.protocol.threshold } = request.protocol;
  return {
    cell: { ...cell, stream: resumed.plan.stream.request },
    model,
    protocol: { ...resumed.plan.protocol, threshold },
    asked: resumed.asked,
    resumed,
    execution: { ...resumed, snapshot: resumed.snapshot ? unnestSnapshot(resumed.snapshot) : model.snapshot },
  };
}

export async function planOf({ cell, protocol, model, resumed }: LiveStart, live: LiveStream): Promise<RunDescription> {
  const { schema, target, header, classCounts, notices } = live;
  const positiveClass = defaultPositiveClass(schema.classes, classCounts);
  const record = { ...unreadStream(NAME, cell.stream, schema), target, header, positiveClass };
  const findsPositive = cell.stream.positive === undefined && !model?.positiveClass;
  const plan = resumed?.plan ?? { stream: withStreamOptions(record, cell.stream, model), notices, findsPositive };
  checkThreshold(plan.stream, protocol.threshold);
  const rowView = await chooseView(cell.learner, { name: NAME, schema, isEndless: true }, protocol, model);
  return { ...plan, rowView, learner: cell.learner.record, protocol };
}

/** With a deadline every row leaves in time, and one that was given up before it would be a lost label. */
export function mostWaitingFor({ mostWaiting }: LiveRequest, { stream }: RunDescription): number {
  return mostWaiting ?? (stream.request.labelDeadline === undefined ? LIVE_DEFAULTS.mostWaiting : MOST_WAITING);
}

/** A row whose label line has not come by its deadline is of the class that does not announce itself. */
export function deadlineFor({ stream }: RunDescription, { has, silentClass }: LiveStream): LabelDeadline | undefined {
  const milliseconds = deadlineOf(stream.request);
  if (milliseconds === undefined || !has.id || has.labelTime) return undefined;
  if (silentClass !== undefined) return { milliseconds, label: silentClass };
  throw new UserError(
    '--label-deadline needs to know the class of the rows whose label does not come.',
    '--positive LABEL --negative LABEL',
  );
}
