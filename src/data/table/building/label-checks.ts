import { sum } from '../../../core/support/arrays.js';
import { whole } from '../../../core/support/wording.js';
import { asArgument, listed, quoted } from '../../wording.js';
import { isBlank, isDate, isNumeric, numberIn } from '../cells/cells.js';
import { amountIn } from '../cells/units.js';

/** More distinct labels than this are suspect when they are measurements, or nearly one per row. */
const FEW_CLASSES = 20;
/** More than this are suspect even when they count up from 0 or 1. */
const MANY_CLASSES = 100;
/** With this many rows for each value, every code of a list of classes would have occurred. */
const ROWS_PER_CLASS = 10;
const LISTED_REASONS = 5;

/** `surely` is an error and `perhaps` a notice. */
export type Verdict = 'surely' | 'perhaps' | 'no';

/** Codes of classes lie close together. Prices and counts leave gaps, or start far from zero. */
function wholeNumbersVerdict(numbers: number[], labelled: number): Verdict {
  const [distinct, lowest] = [numbers.length, Math.min(...numbers)];
  const range = Math.max(...numbers) - lowest;
  const hasGaps = range >= 3 * distinct;
  const hasSparseTail = labelled >= ROWS_PER_CLASS * distinct && range > 1.1 * distinct;
  const isVaried = distinct > labelled / 2;
  if (distinct <= FEW_CLASSES) return hasGaps && distinct > (isVaried ? 5 : FEW_CLASSES / 2) ? 'perhaps' : 'no';
  if (distinct > 0.9 * labelled || (hasGaps && isVaried)) return 'surely';
  return hasGaps || hasSparseTail || lowest > 5 || distinct > MANY_CLASSES ? 'perhaps' : 'no';
}

/** Whether labels with these distinct names look like measurements or ids. `labelled` of all `rows` have a label. */
export function looksContinuous(names: readonly string[], labelled: number, rows: number): Verdict {
  const distinct = names.length;
  const isVaried = distinct > labelled / 2;
  const numbers = names
    .map((name) => numberIn(amountIn(name)?.number ?? name, { decimalMark: '.', grouped: true }))
    .filter(Number.isFinite);
  if (!numbers.every(Number.isInteger)) return distinct > FEW_CLASSES || (isVaried && distinct > 3) ? 'surely' : 'no';
  if (numbers.length > 0.9 * distinct) return wholeNumbersVerdict(numbers, labelled);
  // Ids fill nearly every row. A few labels among many rows may well all differ.
  if (distinct > FEW_CLASSES && distinct > 0.9 * labelled) return labelled > rows / 2 ? 'surely' : 'perhaps';
  return distinct > MANY_CLASSES && isVaried ? 'perhaps' : 'no';
}

/** Names labels that hold more than a class: a list of classes, or a class and a number. */
export function compoundNotice(column: string, names: readonly string[]): string[] {
  const partsOf = (name: string): string[] => name.split(/\s*[,;|]\s*|\s+/);
  const isList = (name: string): boolean =>
    /^\[.*\]$|^\{.*\}$/.test(name) || (partsOf(name).length > 1 && partsOf(name).every((part) => names.includes(part)));
  const tightLists = names.filter((name) => /^[^\s,;|]+([,;|][^\s,;|]+)+$/.test(name));
  const items = tightLists.flatMap(partsOf);
  const sharedList = new Set(items).size < items.length ? tightLists[0] : undefined;
  const heads = names.map((name) => /^([^\s:;,|]+)(?::|[;,|]\s*|\s+(?=\d*\.\d))[+-]?\d*\.?\d+$/.exec(name)?.[1]);
  const repeats = (head: string | undefined, at: number): boolean =>
    head !== undefined && (names.includes(head) || heads.indexOf(head) < at);
  const example = names.find(isList) ?? names[heads.findIndex(repeats)] ?? sharedList;
  if (example === undefined) return [];
  return [
    `Labels in ${quoted(column)} such as ${quoted(example)} look like a list, or a class with a second value. ` +
      'Each different text counts as a class of its own. If that is wrong, keep one class in the column.',
  ];
}

/** A time stamp is often the last column, which is the default label. */
export function datesNotice(column: string, names: readonly string[]): string[] {
  if (!names.every(isDate)) return [];
  return [
    `The labels in ${quoted(column)} are dates or times. If the classes are in another column, name it with --target.`,
  ];
}

/** `spellings` holds, for each class that is a number, the texts that were read as that number. */
export function spellingsNotice(column: string, spellings: Map<string, Set<string>>): string[] {
  const mayBeCode = (text: string): boolean => /[.,]\d*[1-9]|\de/i.test(text);
  const merged = [...spellings].find(([, texts]) => texts.size > 1 && [...texts].some(mayBeCode));
  if (!merged) return [];
  const [name, texts] = [merged[0], [...merged[1]].sort()];
  const other = texts.find((text) => text !== name) as string;
  return [
    `The labels ${listed(texts)} in ${quoted(column)} are the same number, so they count as one class. ` +
      `If they are different codes, add --keep ${asArgument(other)}.`,
  ];
}

/** scikit-learn marks a row without a label with -1. */
export function minusOneNotice(column: string, names: readonly string[]): string[] {
  if (!names.includes('-1') || names.length < 2 || names.filter(isNumeric).length > 1) return [];
  return [
    `${quoted(column)} has the label -1 among words. It counts as a class; if it means none, add --unlabelled -1.`,
  ];
}

/** `counts` is by the text that stood for no label, or null for the format's own mark. `flagged` were given in flags. */
export function missingNotice(column: string, counts: Map<string | null, number>, flagged: string[]): string[] {
  if (counts.size === 0) return [];
  const reasons = [...counts].sort((a, b) => b[1] - a[1] || (String(a[0]) < String(b[0]) ? -1 : 1));
  const isByFlag = (text: string): boolean => flagged.includes(text) || !isBlank(text);
  const describe = (text: string | null): string => {
    if (text === null) return 'marked as missing in the file';
    return text === '' ? 'empty' : `${quoted(text)}${isByFlag(text) ? ', as the flags say' : ''}`;
  };
  const list = reasons
    .slice(0, LISTED_REASONS)
    .map(([text, count]) => `${whole(count)} ${count === 1 ? 'is' : 'are'} ${describe(text)}`);
  const word = reasons.map(([text]) => text).find((text) => text && !isByFlag(text));
  const total = sum([...counts.values()]);
  const subject =
    total === 1 ? `1 label in ${quoted(column)} counts` : `${whole(total)} labels in ${quoted(column)} count`;
  const keep = word ? ` If ${quoted(word)} is a class, add --keep ${asArgument(word)}.` : '';
  return [`${subject} as missing: ${list.join('; ')}. Rows without a label are not scored.${keep}`];
}
