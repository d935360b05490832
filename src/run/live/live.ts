/** `wescatter live`: `run` over a pipe that stays open. */
import type { Engine } from '../../core/engine.js';
import { nestSnapshot } from '../../core/learners/wrappers/nested-snapshot.js';
import { LiveSource, noRows } from '../../core/protocol/live/source.js';
import type { Measurements } from '../../core/protocol/record/summary.js';
import type { Result } from '../../core/result.js';
import { readingRequest } from '../../core/settings/stream.js';
import type { Feedback } from '../../core/support/feedback.js';
import { whole } from '../../core/support/wording.js';
import type { LivePart, LiveStream } from '../../data/formats/live/parts.js';
import { readLive } from '../../data/formats/live/read-live.js';
import type { LiveState } from '../../store/formats.js';
import { saveModel, saveWarmup, withModelLock } from '../../store/model.js';
import { newResult } from '../../store/results.js';
import { checkOutFolder, MODEL } from '../../system/outputs.js';
import { withEngines } from '../engines.js';
import { withExecution } from '../execution/execution.js';
import { outputsBeside } from '../inputs.js';
import { eachPart, PeriodicAction, untilStopped } from './input.js';
import {
  deadlineFor,
  LIVE_DEFAULTS,
  type LiveRequest,
  type LiveStart,
  mostWaitingFor,
  NAME,
  planOf,
  startOf,
} from './plan.js';
import { type LiveCounts, LiveSession } from './session.js';

/** The outside world of a live run. */
export interface LivePipe {
  input: AsyncIterable<Uint8Array>;
  /** Resolves when the reader has taken the bytes. */
  write(bytes: Buffer): Promise<void>;
  /** Gets the measurements so far, at intervals. */
  report(measured: Measurements, counts: LiveCounts): void;
  /** Ends the run as the end of the input does. */
  stop: AbortSignal;
}

interface Surroundings {
  pipe: LivePipe;
  feedback: Feedback;
  engine: Engine;
}

/** The stream, unless it was stopped during its warm-up. `warmupLines` are all its lines if it ended or stopped there. */
async function openPipe(
  { cell, protocol, model, resumed, warmup }: LiveStart,
  pipe: LivePipe,
): Promise<{ live?: LiveStream; warmupLines?: Uint8Array }> {
  const early: Buffer[] = [];
  const known = model && { schema: resumed?.rows.schema ?? model.schema, target: model.target, labelsOptional: true };
  const live = await readLive(pipe.input, {
    name: NAME,
    options: { ...readingRequest(cell.stream), known },
    warmup: protocol.warmup || protocol.batchSize,
    stop: pipe.stop,
    state: resumed?.reader,
    earlierLines: warmup?.lines,
    onEarlyLines: (lines) => early.push(lines),
  });
  const lines = new Uint8Array(Buffer.concat(early.splice(0)));
  return { live, warmupLines: model || live?.warmupIsWhole ? undefined : lines };
}

async function follow(
  request: LiveRequest,
  start: LiveStart,
  { live, warmupLines }: { live: LiveStream; warmupLines?: Uint8Array },
  { pipe, feedback, engine }: Surroundings,
): Promise<Result> {
  const { saveModel: path, ask = false } = request;
  const { model, resumed } = start;
  const plan = await planOf(start, live);
  const { has } = live;
  const options = {
    has,
    ask,
    mostWaiting: mostWaitingFor(request, plan),
    deadline: resumed ? resumed.deadline : deadlineFor(plan, live),
    isSaved: path !== undefined,
    printedRows: start.warmup?.printedRows ?? 0,
    feedback,
  };
  const source = new LiveSource(
    resumed?.rows ?? noRows(live.schema, { ...has, asked: ask }, plan.rowView),
    plan.rowView,
  );
  const rowsBefore = resumed ? resumed.rowsBefore : model ? model.rowsSeen : 0;
  const origin = model && { ...model, rowsSeen: rowsBefore };
  return withExecution(plan, source, { engine, model: origin, resumed: start.execution }, async (execution) => {
    if (path !== undefined) execution.checkCanSave('--save-model');
    const session = new LiveSession(execution, source, options, resumed?.session);
    let reader = live.state;

    async function current(): Promise<{ saved: ReturnType<typeof execution.model>; state: LiveState }> {
      const now = await execution.state();
      const { snapshot: _, ...progress } = now;
      const rest = {
        plan,
        asked: start.asked,
        rowsBefore,
        deadline: options.deadline,
        rows: source.kept(),
        session: session.state,
        reader,
      };
      return { saved: execution.model(now), state: { ...progress, ...rest } };
    }

    async function save(): Promise<void> {
      if (path === undefined || warmupLines) return;
      const { saved, state } = await current();
      saveModel(path, { ...saved, live: state });
    }

    /** The model learns the last batch, full or not. A resumed run must not have, so it gets the learner from before. */
    async function end(): Promise<void> {
      if (path === undefined) return execution.timed(() => session.feed.end());
      if (session.feed.isDrained && !warmupLines) return save();
      const { saved, state } = structuredClone(await current());
      await execution.timed(() => session.feed.end());
      const unfinished = warmupLines
        ? { warmup: { lines: warmupLines, printedRows: source.rows } }
        : { live: { ...state, snapshot: nestSnapshot(saved.snapshot) } };
      saveModel(path, { ...execution.model(await execution.state()), ...unfinished });
    }

    async function take(part: LivePart): Promise<void> {
      try {
        await execution.timed(() => session.take(part));
        reader = part.state;
      } finally {
        await untilStopped(pipe.write(session.takeOutput()), pipe.stop);
      }
    }

    await eachPart(live.parts, take, [
      new PeriodicAction(request.saveSeconds ?? LIVE_DEFAULTS.saveSeconds, save),
      new PeriodicAction(request.reportSeconds ?? LIVE_DEFAULTS.reportSeconds, () =>
        pipe.report(execution.evaluation.measurements(), session.counts),
      ),
    ]);
    await end();
    await execution.endStream();
    return newResult('live', engine, [await session.finish()]);
  });
}

/** Undefined if it was stopped before the columns were known. */
export async function runLive(given: LiveRequest, pipe: LivePipe, feedback: Feedback): Promise<Result | undefined> {
  const outputs = outputsBeside({ streams: [given.stream], learners: [given.learner] }, given.force);
  const request = { ...given, saveModel: outputs.file('--save-model', given.saveModel, MODEL) };
  const { saveModel: path } = request;
  checkOutFolder(request.out);
  return withModelLock(path, async () => {
    const start = await startOf(request, feedback);
    if (start.model) {
      const { path: from, rowsSeen } = start.model;
      const seen = rowsSeen === undefined ? '' : `, which had seen ${whole(rowsSeen)} rows`;
      feedback.notice(`Continuing from ${from}${seen}.`);
    }
    const { live, warmupLines } = await openPipe(start, pipe);
    if (!live) {
      const printedRows = start.warmup?.printedRows ?? 0;
      if (path !== undefined && warmupLines?.length) saveWarmup(path, { lines: warmupLines, printedRows });
      return undefined;
    }
    for (const notice of live.notices) feedback.notice(notice);
    return withEngines(request.engine, ({ compute: engine }) =>
      follow(request, start, { live, warmupLines }, { pipe, feedback, engine }),
    );
  });
}
