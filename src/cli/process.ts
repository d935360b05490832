import { run, settings } from '@oclif/core';
import { Failure } from '../core/support/errors.js';
import { packageFile } from '../system/files.js';
import { stopOnInterrupt } from '../system/signals.js';
import { reportError } from './errors.js';

/** Exit codes for death by signal. Leaving through `process.exit` lets the exit handlers remove unfinished files. */
const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

function exitOnSignals(): void {
  for (const [signal, code] of Object.entries(SIGNAL_CODES)) process.on(signal, () => process.exit(code));
  stopOnInterrupt(() => process.exit(SIGNAL_CODES.SIGINT));
}

/**
 * A command goes on, and saves its files, when its output cannot be written. Lost standard output is an error, unless
 * its reader has only seen enough. Returns the errors that it has dealt with.
 */
function outliveLostOutput(): Set<unknown> {
  const handled = new Set<unknown>();
  process.stderr.on('error', () => {});
  // oclif's own listener throws.
  process.stdout.removeAllListeners('error').on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && handled.size === 0) {
      const message = `Cannot write to standard output: ${error.message}.`;
      process.exitCode = reportError(new Failure(message, 'send it to a place that has room'));
    }
    handled.add(error);
  });
  return handled;
}

/** Runs one command as this process's whole job: with its signals, its output streams and its exit code. */
export async function runCommand(argv: string[]): Promise<void> {
  settings.enableAutoTranspile = false;
  exitOnSignals();
  const outputErrors = outliveLostOutput();
  try {
    await run(argv, packageFile());
  } catch (error) {
    if (!outputErrors.has(error)) process.exitCode = reportError(error);
  }
}
