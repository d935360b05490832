import { setImmediate } from 'node:timers/promises';
import type { Observer, ProtocolState } from '../core/protocol/evaluate.js';
import type { RunResult } from '../core/result.js';
import { now } from '../core/support/clock.js';
import { UserError } from '../core/support/errors.js';
import type { Feedback, Progress } from '../core/support/feedback.js';
import type { Engine } from '../engines/engine.js';
import { type Checkpoint, CheckpointFile } from '../store/checkpoint.js';
import { type Model, saveModel } from '../store/model.js';
import { PredictionWriter } from '../store/predictions.js';
import { executePlan, withLearner } from './execute.js';
import type { RunPlan } from './plan.js';

const PROGRESS_EVERY_MS = 100;
const CHECKPOINT_EVERY_MS = 5000;
/** By default the work between two checkpoints is at least this many times what the last one took. */
const WORK_PER_CHECKPOINT = 50;

/** The files that a run reads and writes beside its result. */
export interface RunFiles {
  /** Where to write a prediction for every row. */
  predictions?: string;
  saveModel?: string;
  /** Without it, none are written. */
  checkpoints?: { folder: string; resume?: boolean; everySeconds?: number };
}

/** The flag, if any, that cannot be obeyed without a snapshot. */
function flagThatSaves({ saveModel, checkpoints }: RunFiles): string | undefined {
  if (saveModel !== undefined) return '--save-model';
  if (checkpoints?.resume) return '--resume';
  return checkpoints?.everySeconds === undefined ? undefined : '--checkpoint-every';
}

/** Moves the bar now and then, and calls `save` by elapsed time, so that a short run never does. */
function pacer(
  progress: Progress,
  save?: (state: ProtocolState) => Promise<void>,
  everySeconds?: number,
): Observer['betweenBatches'] {
  const nextAfter = (cost: number): number =>
    now() +
    (everySeconds === undefined ? Math.max(CHECKPOINT_EVERY_MS, WORK_PER_CHECKPOINT * cost) : 1000 * everySeconds);
  let progressDue = 0;
  let saveDue = nextAfter(0);
  const timedSave = async (state: ProtocolState): Promise<void> => {
    const started = now();
    await save?.(state);
    saveDue = nextAfter(now() - started);
  };
  return (state, rowsDone, moment) => {
    const saving = save && moment >= saveDue ? timedSave(state) : undefined;
    if (!saving && moment < progressDue) return undefined;
    return Promise.resolve(saving).then(() => {
      progressDue = moment + PROGRESS_EVERY_MS;
      progress.update(rowsDone);
      return setImmediate();
    });
  };
}

function resumePoint(file: CheckpointFile, feedback: Feedback): Checkpoint | undefined {
  const checkpoint = file.load();
  feedback.notice(
    checkpoint
      ? `Resuming after batch ${checkpoint.state.nextBatch}.`
      : 'There is no checkpoint of this run, so it starts from the beginning.',
  );
  return checkpoint;
}

/** Runs a plan with its progress bar, predictions, checkpoints and saved model. */
export async function runWatched(
  plan: RunPlan,
  files: RunFiles,
  { engine, feedback, model }: { engine: Engine; feedback: Feedback; model?: Model },
): Promise<RunResult> {
  const { predictions, checkpoints } = files;
  const file = checkpoints && new CheckpointFile(checkpoints.folder, plan, predictions);
  const resumed = file && checkpoints.resume ? resumePoint(file, feedback) : undefined;
  // A learner may derive part of itself from its seed, so it keeps the one that it was first made with.
  const origin = { ...plan, protocol: { ...plan.protocol, seed: (model ?? plan).protocol.seed } };
  return withLearner(
    origin,
    (resumed ?? model)?.snapshot,
    async (learner) => {
      const snapshot = learner.snapshot?.bind(learner);
      const flag = flagThatSaves(files);
      if (flag && !snapshot) {
        throw new UserError(
          `${plan.learner.name} has no snapshot, which ${flag} needs.`,
          `add one, or leave out ${flag}`,
        );
      }
      const kept = { path: `${predictions}.${file?.key}.partial`, bytes: resumed?.predictionBytes };
      const writer = predictions === undefined ? undefined : new PredictionWriter(predictions, plan.table, kept);
      const earlierSeconds = resumed?.seconds ?? 0;
      const started = now();
      const save =
        file &&
        snapshot &&
        (async (state: ProtocolState) => {
          const seconds = earlierSeconds + (now() - started) / 1000;
          file.save({ state, snapshot: await snapshot(), seconds, predictionBytes: writer?.keep() ?? 0 });
        });
      const progress = feedback.progress(plan.learner.name, plan.table.rows, 'rows');
      const betweenBatches = pacer(progress, save, checkpoints?.everySeconds);
      try {
        const observer = { onSettled: writer?.add.bind(writer), betweenBatches };
        const run = await executePlan(plan, learner, { engine, observer, resumeFrom: resumed?.state });
        if (snapshot && files.saveModel !== undefined) saveModel(files.saveModel, origin, await snapshot());
        // In this order, no kill leaves a checkpoint without its predictions.
        file?.remove();
        writer?.finish();
        run.timing.seconds += earlierSeconds;
        return run;
      } finally {
        writer?.close();
        progress.finish();
      }
    },
    engine,
  );
}
