/** The options that a user's learner declares, in the form that built-in learners have. */
import {
  booleanOption,
  inferOptions,
  integerOption,
  numberOption,
  type Option,
  type OptionSchema,
  type OptionValue,
  type OptionValues,
} from '../core/settings/options.js';
import type { DeclaredOption } from './answers.js';

/** As `inferOptions`, but "1.0" stays text: JSON would make it 1, which in Python can mean something else. */
export function inferKeepingFloats(given: OptionValues): OptionValues {
  const entries = Object.entries(inferOptions(given));
  return Object.fromEntries(
    entries.map(([key, value]) => [key, Number.isInteger(value) && /[.e]/i.test(`${given[key]}`) ? given[key] : value]),
  );
}

function numericOption({ default: value, type, min, max, help = '' }: DeclaredOption): Option<number> {
  const [make, kind] = type === 'integer' ? [integerOption, 'a whole number'] : [numberOption, 'a number'];
  const option = make(Number(value), [min ?? -Number.MAX_VALUE, max ?? Number.MAX_VALUE], help);
  if (min !== undefined && max !== undefined) return option;
  const bound = min === undefined ? max !== undefined && `of at most ${max}` : `of at least ${min}`;
  return { ...option, expects: bound ? `${kind} ${bound}` : kind };
}

function optionOf(declared: DeclaredOption): Option {
  const { default: value, type, choices, help = '' } = declared;
  const inferred = (text: string): OptionValue => inferKeepingFloats({ text }).text;
  if (choices) {
    const parse = (text: string): OptionValue | undefined =>
      choices.find((choice) => choice === text || choice === inferOptions({ text }).text);
    return { default: value, help, expects: `one of ${choices.join(', ')}`, parse };
  }
  if (type === 'any') return { default: value, help, expects: 'any value', parse: inferred };
  if (typeof value === 'string') return { default: value, help, expects: 'text', parse: String };
  return typeof value === 'boolean' ? booleanOption(value, help) : numericOption(declared);
}

export function optionSchemaOf(declared: Record<string, DeclaredOption>): OptionSchema {
  return Object.fromEntries(Object.entries(declared).map(([key, option]) => [key, optionOf(option)]));
}
