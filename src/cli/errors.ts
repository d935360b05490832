import { Errors } from '@oclif/core';
import { type ErrorRecord, recordError } from '../core/support/errors.js';
import { printableLines } from '../core/support/terminal.js';

const NO_ROOM = { remedy: 'free some disk space, or move the cache with WESCATTER_HOME', exitCode: 1 };

/** For each error code of the operating system: a remedy, and whether it counts as the user's mistake. */
const SYSTEM_ERRORS: Record<string, Omit<ErrorRecord, 'message'>> = {
  ENOSPC: NO_ROOM,
  EDQUOT: NO_ROOM,
  EFBIG: { remedy: 'raise the limit on file size, or move the cache with WESCATTER_HOME', exitCode: 1 },
  EACCES: { remedy: 'a path that you have access to', exitCode: 2 },
  EROFS: { remedy: 'a path that can be written to', exitCode: 2 },
  ENOENT: { remedy: 'check the path', exitCode: 2 },
  EISDIR: { remedy: 'the name of a file, not of a folder', exitCode: 2 },
  ENOTDIR: { remedy: 'check the path', exitCode: 2 },
  EEXIST: { remedy: 'check the path', exitCode: 2 },
};

const SEE_HELP = '--help lists the commands, and after a command its flags';
const QUOTE_PATTERN = `to read several files as one stream, put the pattern in quotes, as in 'days/*.csv'; ${SEE_HELP}`;
const HELP_HINT = /\s*See more help with --help$/;

function describe(error: unknown): ErrorRecord {
  const record = recordError(error);
  // oclif adds its hint to whatever a flag's parser throws.
  if (error instanceof Errors.CLIError || HELP_HINT.test(record.message)) {
    const message = record.message
      .replace(HELP_HINT, '')
      .replace(/^Parsing (--\S+)/, '$1:')
      .replace(/\s*\n\s*/g, ' ');
    return { message, remedy: message.startsWith('Unexpected argument') ? QUOTE_PATTERN : SEE_HELP, exitCode: 2 };
  }
  return { ...record, ...SYSTEM_ERRORS[(error as NodeJS.ErrnoException | undefined)?.code ?? ''] };
}

/** Prints an error; no other code does. Returns the exit code. */
export function reportError(error: unknown): number {
  if (error instanceof Errors.ExitError) return error.oclif.exit ?? 1;
  const { message, remedy, exitCode } = describe(error);
  process.stderr.write(printableLines(`Error: ${message}\n${remedy ? `Try this: ${remedy}\n` : ''}`));
  if (process.env.WESCATTER_DEBUG) console.error(error);
  return exitCode;
}
