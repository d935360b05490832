import type { Engine } from '../../core/engine.js';
import type { Evaluation } from '../../core/protocol/evaluate.js';
import { scoringRules } from '../../core/protocol/evaluate.js';
import type { RunResult } from '../../core/result.js';
import { now } from '../../core/support/clock.js';
import { UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import { type Checkpoint, CheckpointFile } from '../../store/checkpoint.js';
import { identityOf } from '../../store/identity.js';
import { type Model, rowsSeenAfter, saveModel } from '../../store/model.js';
import { PredictionWriter } from '../../store/predictions/writer.js';
import type { RunPlan } from '../../store/run-plan.js';
import { executePlan, performRun, withLearner } from '../execute.js';
import { definitionOf } from '../plan/learner.js';
import { positiveOf } from '../plan/stream.js';
import { progressObserver, savingObserver } from './observers.js';

/** A checkpoint holds several copies of the model at once. */
const LARGE_MODEL_BYTES = 64 * 2 ** 20;
const LARGE_MODEL_NOTICE =
  "The model is over 64 MB, so no more checkpoints are written. --checkpoint-every SECONDS writes them, with several times the model's memory.";

/** The files that a run reads and writes beside its result. */
export interface RunFiles {
  /** Where to write a prediction for every row. */
  predictions?: string;
  saveModel?: string;
  /** Without it, no checkpoints are written. */
  checkpoints?: { folder: string; resume?: boolean; everySeconds?: number };
  /** The saved model that the learner starts from. */
  model?: Model;
}

interface Surroundings {
  engine: Engine;
  feedback: Feedback;
}

/** The given flag, if any, that needs the learner to have a snapshot. */
function flagThatSaves({ saveModel, checkpoints }: RunFiles): string | undefined {
  if (saveModel !== undefined) return '--save-model';
  if (checkpoints?.resume) return '--resume';
  return checkpoints?.everySeconds === undefined ? undefined : '--checkpoint-every';
}

export function noSnapshot(learner: string, flag: string): UserError {
  return new UserError(`${learner} has no snapshot, which ${flag} needs.`, `add one, or leave out ${flag}`);
}

async function resumePoint(file: CheckpointFile, feedback: Feedback): Promise<Checkpoint | undefined> {
  const checkpoint = await file.load();
  feedback.notice(
    checkpoint
      ? `Resuming after batch ${checkpoint.state.nextBatch}.`
      : 'There is no checkpoint of this run, so it starts from the beginning.',
  );
  return checkpoint;
}

async function runWithFiles(
  given: RunPlan,
  files: RunFiles,
  file: CheckpointFile | undefined,
  { engine, feedback }: Surroundings,
): Promise<RunResult> {
  const { predictions, checkpoints, model } = files;
  const resumed = file && checkpoints?.resume ? await resumePoint(file, feedback) : undefined;
  const plan = file?.plan ?? given;
  // A learner may derive part of itself from its seed, so it keeps the one that it was first made with.
  const origin = { ...plan, protocol: { ...plan.protocol, seed: (model ?? plan).protocol.seed } };
  const use: Parameters<typeof withLearner<RunResult>>[2] = async (learner) => {
    const snapshot = learner.snapshot?.bind(learner);
    const flag = flagThatSaves(files);
    if (flag && !snapshot) throw noSnapshot(plan.learner.name, flag);
    const rules = scoringRules(plan.stream.classes.length, plan.protocol, positiveOf(plan.stream));
    const kept = { path: `${predictions}.${file?.key}.partial`, bytes: resumed?.predictionBytes };
    const writer = predictions === undefined ? undefined : new PredictionWriter(predictions, plan.table, rules, kept);
    const earlierSeconds = resumed?.seconds ?? 0;
    const started = now();
    let isLarge = false;
    const save = async ({ state }: Evaluation): Promise<void> => {
      if (checkpoints?.everySeconds === undefined && (state.log.modelBytes ?? 0) > LARGE_MODEL_BYTES) {
        if (!isLarge) feedback.notice(LARGE_MODEL_NOTICE);
        isLarge = true;
        return;
      }
      if (!snapshot || !(await file?.claim(feedback))) return;
      const seconds = earlierSeconds + (now() - started) / 1000;
      file?.save({ state, snapshot: await snapshot(), seconds, predictionBytes: writer?.keep() ?? 0 });
    };
    const progress = feedback.progress(plan.learner.name, plan.table.rows, 'rows');
    const betweenBatches = progressObserver(progress, file && savingObserver(save, checkpoints?.everySeconds));
    try {
      const observer = { onSettled: writer?.add.bind(writer), betweenBatches };
      const run = await executePlan(plan, learner, { engine, observer, resumeFrom: resumed?.state });
      if (snapshot && files.saveModel !== undefined)
        saveModel(files.saveModel, origin, await snapshot(), rowsSeenAfter(plan.table.rows, model));
      // In this order, a killed process never leaves a checkpoint whose predictions are gone.
      await file?.remove();
      writer?.finish();
      run.timing.seconds += earlierSeconds;
      return run;
    } finally {
      writer?.close();
      progress.finish();
    }
  };
  return withLearner(origin, (resumed ?? model)?.snapshot, use, engine);
}

/** Runs a plan with its progress bar, predictions, checkpoints and saved model. A tuned run has only the bar. */
export async function observedRun(plan: RunPlan, files: RunFiles, surroundings: Surroundings): Promise<RunResult> {
  const { engine, feedback } = surroundings;
  if (plan.protocol.tune !== undefined) {
    const progress = feedback.progress(plan.learner.name, plan.table.rows, 'rows');
    return performRun(plan, { engine, observer: { betweenBatches: progressObserver(progress) } }).finally(
      progress.finish,
    );
  }
  const { checkpoints, predictions } = files;
  const run = { plan, definition: await definitionOf(plan.learner), identity: identityOf(plan, predictions) };
  const file = checkpoints && new CheckpointFile(checkpoints.folder, run);
  return runWithFiles(plan, files, file, surroundings).finally(() => file?.release());
}
