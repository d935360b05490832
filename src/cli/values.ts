import { Flags } from '@oclif/core';
import { type ValueType, wholeNumber } from '../core/settings/values.js';
import { UserError } from '../core/support/errors.js';

export function parseValue<T>(type: ValueType<T>, text: string): T {
  const value = type.parse(text);
  if (value === undefined) throw new UserError(`Expected ${type.expects}, not "${text}".`);
  return value;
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
  parse: async (text, _context, { min, max }) => parseValue(wholeNumber(min, max), text),
});

/** A flag that may be repeated and takes one value each time, so that it cannot swallow the stream's name. */
export const REPEATABLE = { multiple: true, multipleNonGreedy: true } as const;
