import type { Result } from '../core/result.js';
import { Failure } from '../core/support/errors.js';
import { printable } from '../core/support/terminal.js';
import type { GridRequest } from '../run/grid/request.js';
import type { GridExecution } from '../run/grid/run-grid.js';
import { type engineFlags, engineRequest } from './engine-flags.js';
import { terminalFeedback } from './feedback.js';
import type { CommonGridFlags } from './grid-flags.js';
import { type outputFlags, publish } from './output.js';

type RunFlags = Pick<
  CommonGridFlags,
  keyof typeof engineFlags | keyof typeof outputFlags | 'resume' | 'offline' | 'predictions' | 'force'
>;

async function printDryRun(request: GridRequest, execution: GridExecution, json: boolean): Promise<void> {
  const { dryRun } = await import('../run/grid/dry-run.js');
  const { runs, done, downloads } = await dryRun(request, execution);
  const lines = [
    `Runs: ${runs.length}${done === undefined ? '' : ` to do, and ${done} done`}`,
    ...runs.map((run) => `  ${run}`),
    `Downloads: ${downloads.length}`,
    ...downloads.map((download) => `  ${download}`),
  ];
  process.stdout.write(`${json ? JSON.stringify({ runs, done, downloads }) : lines.map(printable).join('\n')}\n`);
}

/** Runs a grid, and prints and saves what finished. A dry run has no result. */
export async function runAndPublish(
  request: GridRequest,
  flags: RunFlags & { 'dry-run'?: boolean },
): Promise<Result | undefined> {
  const { out, resume, offline, predictions, force } = flags;
  const execution = { engine: engineRequest(flags), out, resume, offline, predictions, force };
  if (flags['dry-run']) {
    await printDryRun(request, execution, flags.json);
    return undefined;
  }
  const { runGrid } = await import('../run/grid/run-grid.js');
  const result = await runGrid(request, execution, await terminalFeedback());
  await publish(result, flags);
  return result;
}

export function throwIfAnyFailed(results: Result[]): void {
  const failures = results.flatMap((result) => result.failures ?? []);
  if (failures.length === 0) return;
  const all = failures.length + results.flatMap(({ runs }) => runs).length;
  const remedies = [failures[0].error.remedy ?? [], 'the same command with --resume runs only those again'].flat();
  throw new Failure(`${failures.length} of ${all} runs failed.`, remedies.join('; '));
}

/** Runs a grid, prints and saves what finished, and then fails if any run did. */
export async function performGrid(request: GridRequest, flags: RunFlags & { 'dry-run'?: boolean }): Promise<void> {
  const result = await runAndPublish(request, flags);
  if (result) throwIfAnyFailed([result]);
}
