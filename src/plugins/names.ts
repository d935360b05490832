/** Lists and calls, as users type them in the names and options of their own code. */
import type { OptionValues } from '../core/settings/options.js';
import { UserError } from '../core/support/errors.js';

/** Splits at commas, but not inside brackets, as in `(5,5),(10,)`. A bracket that is never closed is plain text. */
export function splitList(text: string): string[] {
  const values: string[] = [];
  let open: string[] = [];
  for (const piece of text.split(',')) {
    open.push(piece);
    const value = open.join(',');
    const unquoted = value.replace(/"[^"]*"|'[^']*'/g, '');
    if (unquoted.split(/[([{]/).length > unquoted.split(/[)\]}]/).length) continue;
    values.push(value);
    open = [];
  }
  return [...values, ...open];
}

/** Reads `py:river.drift.KSWIN(alpha=0.01)`. A command has arguments instead, so its brackets are its own. */
export function parseCall(text: string): { name: string; options: OptionValues } {
  const [, name = text, inside = ''] =
    /^(?!exec:)(py:[\p{L}\p{N}_.]+|.*?\.(?:[cm]?js|pickle))\((.*)\)$/su.exec(text) ?? [];
  const given = splitList(inside).filter((item) => item.trim() !== '');
  const entries = given.map((item) => {
    const [, key, value] = /^\s*([^=\s]+)\s*=(.*)$/s.exec(item) ?? [];
    if (key === undefined) throw new UserError(`${text} gives "${item.trim()}" no name.`, `${name}(KEY=VALUE)`);
    return [key, value.trim()];
  });
  return { name, options: Object.fromEntries(entries) };
}
