import { Flags } from '@oclif/core';
import { UserError } from '../core/support/errors.js';

export { parseBudget } from '../core/protocol/budget.js';

/** Reads a whole number, which may be written 10000, 10_000 or 1e4. */
export function parseCount(text: string, min: number, max = Number.MAX_SAFE_INTEGER): number {
  const count = text.trim() === '' ? Number.NaN : Number(text.replaceAll('_', ''));
  if (Number.isInteger(count) && count >= min && count <= max) return count;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw new UserError(`Expected a whole number ${range}, not "${text}".`);
}

/** Reads the values of a flag such as `--set key=value`. */
export function parseAssignments(assignments: string[] = [], flag = '--set'): Record<string, string> {
  const entries = assignments.map((text) => {
    const at = text.indexOf('=');
    if (at < 1) throw new UserError(`${flag} ${text} gives no value.`, `${flag} key=value`);
    return [text.slice(0, at).trim(), text.slice(at + 1).trim()];
  });
  return Object.fromEntries(entries);
}

export const countFlag = Flags.custom<number, { min: number; max?: number }>({
  helpValue: 'N',
  parse: async (text, _context, { min, max }) => parseCount(text, min, max),
});

/** A flag that may be repeated and takes one value each time, so that it cannot swallow the stream's name. */
export const REPEATABLE = { multiple: true, multipleNonGreedy: true } as const;
