import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { startPoolEarly, workerEntry } from '../engines/team/pool.js';

const COMMANDS_WITH_WORKERS = ['run', 'predict', 'compare', 'label-sweep', 'ablate', 'reproduce', 'verify'];

/** A guess from the raw arguments. A wrong one costs only time. */
function expectedWorkers(argv: string[]): number {
  const { values } = parseArgs({ args: argv, strict: false, options: { workers: { type: 'string' } } });
  if (!COMMANDS_WITH_WORKERS.includes(argv[0]) || values.help || values.h) return 0;
  return Number(values.workers ?? availableParallelism());
}

/** A worker thread takes as long to load as the command does, so it starts first. */
export async function main(argv: string[]): Promise<void> {
  const workers = expectedWorkers(argv);
  if (Number.isInteger(workers) && workers > 1) startPoolEarly(workerEntry(), workers);
  const { runCommand } = await import('./process.js');
  await runCommand(argv);
}
