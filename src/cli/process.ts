import { run, settings } from '@oclif/core';
import { Failure } from '../core/support/errors.js';
import { sweepScratch } from '../data/cache/home.js';
import { packageFile } from '../system/files.js';
import { sweep } from '../system/leftovers.js';
import { obeySignals } from '../system/signals.js';
import { reportError } from './errors.js';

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
  obeySignals();
  sweep('.');
  sweepScratch();
  const outputErrors = outliveLostOutput();
  try {
    await run(argv, packageFile());
  } catch (error) {
    if (!outputErrors.has(error)) process.exitCode = reportError(error);
  }
}
