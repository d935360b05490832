import type { Engine, Routine } from '../../core/engine.js';
import { scoringRules } from '../../core/protocol/evaluate.js';
import type { RunResult } from '../../core/result.js';
import { PredictionWriter } from '../../store/predictions/writer.js';
import type { RunPlan } from '../../store/run-plan.js';
import { positiveOf } from '../execution/stream.js';
import { performRun } from '../execution/table-run.js';

/** A plan, with the file for its predictions if they are wanted. Such a run stays on this machine. */
export type GridRun = RunPlan & { predictions?: string };

export async function performGridRun({ predictions: path, ...plan }: GridRun, engine?: Engine): Promise<RunResult> {
  if (path === undefined) return performRun(plan, { engine });
  const rules = scoringRules(plan.stream.classes.length, plan.protocol, positiveOf(plan.stream));
  const writer = new PredictionWriter(path, plan.table, rules, { path });
  try {
    const run = await performRun(plan, { engine, observers: [{ onSettled: writer.add.bind(writer) }] });
    writer.finish();
    return run;
  } finally {
    writer.close();
  }
}

/** One whole run of a grid, on whichever thread or executor gets it. */
export const wholeRun: Routine<GridRun, RunResult> = { name: 'run', run: (plan) => performGridRun(plan) };
