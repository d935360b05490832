import { columnName, type Result, type RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { ErrorRecord } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import type { EngineRequest } from '../../engines/request.js';
import { toolVersion } from '../../store/results.js';
import { withEngines } from '../engines.js';
import { describeCell } from '../grid/expand.js';
import type { Cell } from '../grid/request.js';
import { GridRunner, type Outcome } from '../grid/runner.js';
import { type Difference, differencesOf } from './differences.js';
import { type Replacements, replayCells, replayedResult } from './replay.js';

export interface VerifyRequest extends Replacements {
  paths: string[];
  tolerance: number;
  engine: EngineRequest;
  offline?: boolean;
}

/** The outcome of running one result again. */
export interface Verdict {
  path: string;
  /** What has changed besides the figures. It may explain a difference, but does not count as one. */
  notes: string[];
  /** The runs that the result records as failed. They have no figures, so it cannot be verified. */
  recordedFailures: string[];
  runs: { run: string; differences: Difference[]; error?: ErrorRecord }[];
}

/** The files and packages of a user's learner that are not those of the recorded run. */
function changedCode({ learner }: RunResult, found: Outcome): string[] {
  if ('error' in found) return [];
  const now = { ...found.run.learner.files, ...found.run.learner.packages };
  return Object.entries({ ...learner.files, ...learner.packages }).flatMap(([name, was]) =>
    now[name] === was ? [] : name,
  );
}

function notesOn({ environment, runs, failures = [] }: Result, cells: Cell[], outcomes: Outcome[]): string[] {
  const [made, now] = [environment, { version: toolVersion(), node: process.versions.node }];
  const changed = runs.filter(({ learner }, at) => learner.hash !== cells[at].learner.record.hash);
  return [
    ...(made.version === now.version ? [] : [`Made by wescatter version ${made.version}; this is ${now.version}.`]),
    ...(made.node === now.node ? [] : [`Made on Node version ${made.node}; this is ${now.node}.`]),
    ...distinct(changed.map(({ learner }) => `The script of ${columnName(learner)} has changed.`)),
    ...distinct(runs.flatMap((run, at) => changedCode(run, outcomes[at]))).map((name) => `${name} has changed.`),
    ...failures.map(({ run }) => `Recorded as failed, and not run again: ${run}.`),
  ];
}

/** Runs results again from what they record. Every file is read and checked before the first run starts. */
export async function verify(request: VerifyRequest, feedback: Feedback): Promise<Verdict[]> {
  const replays: { path: string; result: Result; cells: Cell[] }[] = [];
  for (const path of request.paths) {
    const { stored, runs } = await replayedResult(path);
    replays.push({ path, result: stored, cells: await replayCells(runs, request, path) });
  }
  const all = replays.flatMap(({ cells }) => cells);
  const outcomes = await withEngines(request.engine, (engines) =>
    new GridRunner(all, engines, feedback, { offline: request.offline, isReplay: true }).run(),
  );
  return replays.map(({ path, result, cells }) => ({
    path,
    notes: notesOn(result, cells, outcomes),
    recordedFailures: (result.failures ?? []).map(({ run }) => run),
    runs: outcomes.splice(0, cells.length).map((outcome, at) => ({
      run: `runs[${at}], ${describeCell(cells[at])}`,
      ...('run' in outcome
        ? { differences: differencesOf(result.runs[at], outcome.run, request.tolerance) }
        : { differences: [], error: outcome.error }),
    })),
  }));
}
