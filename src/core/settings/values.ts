/** How the text of a flag or a config becomes a value. */
export interface ValueType<T> {
  /** The valid values in words, such as "a whole number from 1 to 64". */
  expects: string;
  /** Undefined when the text is not a valid value. */
  parse(text: string): T | undefined;
}

/** Another unit in which a setting can be given, such as a delay in rows. */
export interface Unit extends ValueType<number> {
  /** The text that `parse` reads as this amount. */
  text(amount: number): string;
}

function numberIn(text: string): number {
  return text.trim() === '' ? Number.NaN : Number(text.replaceAll('_', ''));
}

/** It may be written 10000, 10_000 or 1e4. */
export function wholeNumber(min: number, max = Number.MAX_SAFE_INTEGER): ValueType<number> {
  return {
    expects: `a whole number ${max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`}`,
    parse: (text) => [numberIn(text)].find((count) => Number.isInteger(count) && count >= min && count <= max),
  };
}

export const anyNumber: ValueType<number> = {
  expects: 'a number',
  parse: (text) => [numberIn(text)].find(Number.isFinite),
};

export const anyText: ValueType<string> = { expects: 'text', parse: (text) => text };

export const trueOrFalse: ValueType<boolean> = {
  expects: 'true or false',
  parse(text) {
    if (/^(true|yes|on|1)$/i.test(text)) return true;
    return /^(false|no|off|0)$/i.test(text) ? false : undefined;
  },
};

export function oneOf<const T extends string>(choices: readonly T[]): ValueType<T> {
  return {
    expects: `one of ${choices.join(', ')}`,
    parse: (text) => choices.find((choice) => choice === text.toLowerCase()),
  };
}

/** Reads "0.25" or "25%". */
export const fraction: ValueType<number> = {
  expects: 'a fraction from 0 to 1 or a percentage, such as 0.25 or 25%',
  parse(text) {
    const [, digits, percent] = /^\s*([\d.]+(?:e-?\d+)?)\s*(%?)\s*$/i.exec(text) ?? [];
    return [Number(percent ? `${digits}e-2` : digits)].find((value) => value >= 0 && value <= 1);
  },
};

/** A fraction other than 0 and 1. */
export const properFraction: ValueType<number> = {
  expects: 'a fraction between 0 and 1 or a percentage, such as 0.1 or 10%',
  parse: (text) => [fraction.parse(text)].find((value) => value !== 0 && value !== 1),
};

/** A whole number followed by `suffix`, of which `spellings` matches every accepted form. */
export function countWith(suffix: string, spellings: RegExp, expects: string): Unit {
  return {
    expects,
    parse: (text) => (spellings.test(text) ? wholeNumber(0).parse(text.replace(spellings, '')) : undefined),
    text: (count) => `${count}${suffix}`,
  };
}

const SECONDS_IN = { w: 604_800, d: 86_400, h: 3600, m: 60, s: 1 };

/** In whole seconds. A capital M is refused, since it could mean months or millions. */
export function duration(leastSeconds: number): Unit {
  return {
    expects: 'a time such as 30s, 15m, 6h, 1d or 1w',
    parse(text) {
      const [, amount, letter = ''] = /^\s*(\d+(?:\.\d+)?)\s*([wdhmsWDHS])\s*$/.exec(text) ?? [];
      const milliseconds = Math.round(1000 * Number(amount) * SECONDS_IN[letter.toLowerCase() as 's']);
      return [milliseconds / 1000].find((seconds) => Number.isSafeInteger(seconds) && seconds >= leastSeconds);
    },
    text(seconds) {
      const [letter, size] = Object.entries(SECONDS_IN).find(([, size]) => seconds % size === 0 && seconds) ?? ['s', 1];
      return `${seconds / size}${letter}`;
    },
  };
}
