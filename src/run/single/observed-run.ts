/** A run with its progress bar, its predictions, its checkpoints and its saved model. */
import type { Engine } from '../../core/engine.js';
import { type Observer, scoringRules } from '../../core/protocol/evaluate.js';
import type { RunResult } from '../../core/result.js';
import type { Feedback } from '../../core/support/feedback.js';
import { type Checkpoint, CheckpointFile } from '../../store/checkpoint.js';
import { identityOf } from '../../store/identity.js';
import { type Model, saveModel } from '../../store/model.js';
import { PredictionWriter } from '../../store/predictions/writer.js';
import type { RunPlan } from '../../store/run-plan.js';
import type { Execution } from '../execution/execution.js';
import { definitionOf } from '../execution/learner.js';
import { progressObserver, savingObserver } from '../execution/observers.js';
import { positiveOf } from '../execution/stream.js';
import { performRun } from '../execution/table-run.js';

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
  const everySeconds = checkpoints?.everySeconds;
  const resumed = file && checkpoints?.resume ? await resumePoint(file, feedback) : undefined;
  const plan = file?.plan ?? given;
  const rules = scoringRules(plan.stream.classes.length, plan.protocol, positiveOf(plan.stream));
  const kept = { path: `${predictions}.${file?.key}.partial`, bytes: resumed?.predictionBytes };
  const writer = predictions === undefined ? undefined : new PredictionWriter(predictions, plan.table, rules, kept);
  const progress = feedback.progress(plan.learner.name, plan.table.rows, 'rows');
  let execution: Execution;
  let isLarge = false;

  async function saveCheckpoint(): Promise<void> {
    if (everySeconds === undefined && (execution.evaluation.state.log.modelBytes ?? 0) > LARGE_MODEL_BYTES) {
      if (!isLarge) feedback.notice(LARGE_MODEL_NOTICE);
      isLarge = true;
    } else if (!execution.unsaved && (await file?.claim(feedback))) {
      file?.save({ ...(await execution.state()), predictionBytes: writer?.keep() ?? 0 });
    }
  }

  const observers: Observer[] = [
    { onSettled: writer?.add.bind(writer) },
    file ? savingObserver(saveCheckpoint, everySeconds) : {},
    progressObserver(progress, everySeconds === 0 ? 0 : undefined),
  ];
  try {
    const run = await performRun(plan, {
      engine,
      observers,
      model,
      resumed,
      onStart(started) {
        execution = started;
        const flag = flagThatSaves(files);
        if (flag) execution.checkCanSave(flag);
      },
      async onEnd() {
        if (files.saveModel !== undefined) saveModel(files.saveModel, execution.model(await execution.state()));
      },
    });
    // In this order, a killed process never leaves a checkpoint whose predictions are gone.
    await file?.remove();
    writer?.finish();
    return run;
  } finally {
    writer?.close();
    progress.finish();
  }
}

/** A tuned run makes no checkpoints. */
export async function observedRun(plan: RunPlan, files: RunFiles, surroundings: Surroundings): Promise<RunResult> {
  const { checkpoints, predictions } = files;
  const run = { plan, definition: await definitionOf(plan.learner), identity: identityOf(plan, predictions) };
  const file = checkpoints && !plan.protocol.tune ? new CheckpointFile(checkpoints.folder, run) : undefined;
  return runWithFiles(plan, files, file, surroundings).finally(() => file?.release());
}
