import { UserError, unknownName } from '../support/errors.js';

export type OptionValue = number | boolean | string;
export type OptionValues = Record<string, OptionValue>;

export interface Option<T extends OptionValue = OptionValue> {
  default: T;
  help: string;
  /** The valid values in words, such as "a number from 0 to 1". */
  expects: string;
  /** Undefined if the text is not a valid value. */
  parse(text: string): T | undefined;
}

export type OptionSchema = Record<string, Option>;

/** The typed values that a schema describes. */
export type ValuesOf<S extends OptionSchema> = { [K in keyof S]: S[K]['default'] };

type Bounds = readonly [min: number, max: number];

function bounded(kind: string, isKind: (value: number) => boolean) {
  return (value: number, [min, max]: Bounds, help: string): Option<number> => ({
    default: value,
    help,
    expects: `${kind} from ${min} to ${max}`,
    parse: (text) => {
      const number = text.trim() === '' ? Number.NaN : Number(text);
      return isKind(number) && number >= min && number <= max ? number : undefined;
    },
  });
}

export const numberOption = bounded('a number', Number.isFinite);
export const integerOption = bounded('a whole number', Number.isInteger);

export function booleanOption(value: boolean, help: string): Option<boolean> {
  const parse = (text: string): boolean | undefined => {
    if (/^(true|yes|on|1)$/i.test(text)) return true;
    return /^(false|no|off|0)$/i.test(text) ? false : undefined;
  };
  return { default: value, help, expects: 'true or false', parse };
}

export function choiceOption<const T extends string>(
  value: NoInfer<T>,
  choices: readonly T[],
  help: string,
): Option<T> {
  const parse = (text: string): T | undefined => choices.find((choice) => choice === text.toLowerCase());
  return { default: value, help, expects: `one of ${choices.join(', ')}`, parse };
}

export function textOption(value: string, expects: string, help: string): Option<string> {
  return { default: value, help, expects, parse: (text) => text.trim() || undefined };
}

/** A copy of the options with other defaults. */
export function withDefaults<S extends OptionSchema>(schema: S, defaults: Partial<ValuesOf<S>>): S {
  const entries = Object.entries(schema).map(([key, option]) => [
    key,
    { ...option, default: defaults[key] ?? option.default },
  ]);
  return Object.fromEntries(entries) as S;
}

/** Checks the given values, which may be text, and fills in the defaults. `owner` names the learner in errors. */
export function resolveOptions<S extends OptionSchema>(
  owner: string,
  schema: S,
  given: OptionValues = {},
): ValuesOf<S> {
  const values = Object.fromEntries(Object.entries(schema).map(([key, option]) => [key, option.default]));
  for (const [key, text] of Object.entries(given)) {
    if (!Object.hasOwn(schema, key)) throw unknownName(`option of ${owner}`, key, Object.keys(schema));
    const value = schema[key].parse(String(text));
    if (value === undefined) throw new UserError(`Option ${key} of ${owner} cannot be "${text}".`, schema[key].expects);
    values[key] = value;
  }
  return values as ValuesOf<S>;
}

/** For a learner without a schema: text that is a number or a boolean becomes one, but "007" stays text. */
export function inferOptions(given: OptionValues): OptionValues {
  const infer = (value: OptionValue): OptionValue => {
    const text = String(value).toLowerCase();
    if (text === 'true' || text === 'false') return text === 'true';
    return /^-?(?!0\d)(\d+\.?\d*|\.\d+)(e[+-]?\d{1,2})?$/.test(text) ? Number(text) : value;
  };
  return Object.fromEntries(Object.entries(given).map(([key, value]) => [key, infer(value)]));
}
