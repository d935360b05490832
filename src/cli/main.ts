import { fileURLToPath } from 'node:url';
import { run, settings } from '@oclif/core';
import { stopOnInterrupt } from '../engines/interrupts.js';
import { reportError } from './errors.js';

/** Exit codes for death by signal. Leaving through `process.exit` lets the exit handlers remove unfinished files. */
const SIGNAL_CODES = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 };

export async function main(argv: string[]): Promise<void> {
  settings.enableAutoTranspile = false;
  for (const [signal, code] of Object.entries(SIGNAL_CODES)) process.on(signal, () => process.exit(code));
  stopOnInterrupt(() => process.exit(SIGNAL_CODES.SIGINT));
  try {
    await run(argv, fileURLToPath(new URL('../..', import.meta.url)));
  } catch (error) {
    process.exitCode = reportError(error);
  }
}
