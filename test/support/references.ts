import { join } from 'node:path';
import { SILENT } from '../../src/core/support/feedback.js';
import { GridRunner } from '../../src/run/grid/runner.js';
import { differencesOf } from '../../src/run/verify/differences.js';
import { replayCells, replayedResult } from '../../src/run/verify/replay.js';

/** The references whose batches are large enough for threads. */
export const THREADED_REFERENCES = ['threads', 'threads-delay', 'threads-learners', 'kdd-shaped'];

/**
 * Runs a reference again, one run at a time with its partitions on the engine. (`verify` would give each worker whole
 * runs.) Returns the figures that differ, and the seconds spent on the engine.
 */
export async function replayByPartitions(name, engines) {
  const path = join('results', 'reference', `${name}.json`);
  const { stored, runs } = await replayedResult(path);
  const outcomes = await new GridRunner(await replayCells(runs, { learners: [], streams: [] }, path), engines, SILENT, {
    timed: true,
    isReplay: true,
  }).run();
  return {
    differences: outcomes.flatMap((outcome, at) => outcome.error ?? differencesOf(stored.runs[at], outcome.run, 0)),
    parallelSeconds: outcomes.reduce((sum, { run }) => sum + (run?.timing.parallelSeconds ?? 0), 0),
  };
}
