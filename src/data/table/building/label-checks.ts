import { NO_LABEL } from '../../../core/schema.js';
import { sum } from '../../../core/support/arrays.js';
import { whole } from '../../../core/support/wording.js';
import { flagWith, listed, quoted } from '../../wording.js';
import { isBlank, isDate, isNumeric, numberIn } from '../cells/cells.js';
import { amountIn } from '../cells/units.js';
import { MAX_CLASSES } from '../limits.js';
import type { Reading } from '../reading.js';

/** More distinct labels than this are suspect when they are measurements, or nearly one per row. */
const FEW_CLASSES = 20;
/** More than this are suspect even when they count up from 0 or 1. */
const MANY_CLASSES = 100;
/** With this many rows for each value, every code of a list of classes would have occurred. */
const ROWS_PER_CLASS = 10;
const LISTED_REASONS = 5;
/** In a shorter file, each class may be one run by chance. */
const FEWEST_SORTED_ROWS = 100;

/** Counts the labels of all rows, taken in order. */
export class LabelTally {
  readonly counts = new Float64Array(MAX_CLASSES);
  rows = 0;
  first = NO_LABEL;
  last = NO_LABEL;
  private runs = 0;
  private previous = NO_LABEL;

  get labelled(): number {
    return sum(this.counts);
  }

  add(labels: Int16Array): void {
    for (let row = 0; row < labels.length; row++) {
      const label = labels[row];
      if (label === NO_LABEL) continue;
      this.counts[label]++;
      if (label !== this.previous) this.runs++;
      this.previous = label;
    }
    if (this.rows === 0) this.first = labels[0];
    this.last = labels[labels.length - 1];
    this.rows += labels.length;
  }

  /** Whether this label is the only one that occurs just once. */
  isAlone(label: number): boolean {
    return label !== NO_LABEL && this.counts.indexOf(1) === label && this.counts.lastIndexOf(1) === label;
  }

  /** The runs are long if the label changes far less often than it would in a random order. */
  order(): Reading['order'] {
    const { labelled, rows, runs } = this;
    const present = this.counts.filter((count) => count > 0).length;
    const isLong = rows >= FEWEST_SORTED_ROWS && labelled >= FEWEST_SORTED_ROWS / 2;
    if (isLong && present > 1 && runs === present) return 'sorted';
    const expected = labelled - sum(this.counts.map((count) => count * count)) / labelled;
    return expected >= 8 && runs - present < 0.05 * expected ? 'long runs' : undefined;
  }
}

/** Codes of classes lie close together. Prices and counts leave gaps, or start far from zero. */
function areQuantities(numbers: number[], labelled: number): boolean {
  const [distinct, lowest] = [numbers.length, Math.min(...numbers)];
  const range = Math.max(...numbers) - lowest;
  const hasGaps = range >= 3 * distinct;
  const hasSparseTail = labelled >= ROWS_PER_CLASS * distinct && range > 1.1 * distinct;
  const isVaried = distinct > labelled / 2;
  if (distinct <= FEW_CLASSES) return hasGaps && distinct > (isVaried ? 5 : FEW_CLASSES / 2);
  return distinct > 0.9 * labelled || hasGaps || hasSparseTail || lowest > 5 || distinct > MANY_CLASSES;
}

/** Whether labels with these distinct names look like measurements or ids. `labelled` of all `rows` have a label. */
function looksContinuous(names: readonly string[], labelled: number, rows: number): boolean {
  const distinct = names.length;
  const isVaried = distinct > labelled / 2;
  const numbers = names
    .map((name) => numberIn(amountIn(name)?.number ?? name, { decimalMark: '.', grouped: true }))
    .filter(Number.isFinite);
  if (!numbers.every(Number.isInteger)) return distinct > FEW_CLASSES || (isVaried && distinct > 3);
  if (numbers.length > 0.9 * distinct) return areQuantities(numbers, labelled);
  // Ids fill nearly every row. A few labels among many rows may well all differ.
  if (distinct > FEW_CLASSES && distinct > 0.9 * labelled && labelled > rows / 2) return true;
  return distinct > MANY_CLASSES && isVaried;
}

/** A label that holds more than a class: a list of classes, or a class and a number. */
function compoundAmong(names: readonly string[]): string | undefined {
  const partsOf = (name: string): string[] => name.split(/\s*[,;|]\s*|\s+/);
  const isList = (name: string): boolean =>
    /^\[.*\]$|^\{.*\}$/.test(name) || (partsOf(name).length > 1 && partsOf(name).every((part) => names.includes(part)));
  const tightLists = names.filter((name) => /^[^\s,;|]+([,;|][^\s,;|]+)+$/.test(name));
  const items = tightLists.flatMap(partsOf);
  const sharedList = new Set(items).size < items.length ? tightLists[0] : undefined;
  const heads = names.map((name) => /^([^\s:;,|]+)(?::|[;,|]\s*|\s+(?=\d*\.\d))[+-]?\d*\.?\d+$/.exec(name)?.[1]);
  const repeats = (head: string | undefined, at: number): boolean =>
    head !== undefined && (names.includes(head) || heads.indexOf(head) < at);
  return names.find(isList) ?? names[heads.findIndex(repeats)] ?? sharedList;
}

/** What a column with these distinct labels has that classes would not. `labelled` of all `rows` have a label. */
export function unlikeClasses(names: readonly string[], labelled: number, rows: number): string | undefined {
  if (names.length === 0) return undefined;
  if (names.every(isDate)) return `dates or times, such as ${quoted(names[0])}`;
  if (looksContinuous(names, labelled, rows)) {
    return `${whole(names.length)} distinct values in ${whole(labelled)} rows, so it looks continuous`;
  }
  const compound = compoundAmong(names);
  return compound && `values such as ${quoted(compound)}, which look like a list, or a class with a second value`;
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
      `If they are different codes, add ${flagWith('--keep', other)}.`,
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
  const keep = word ? ` If ${quoted(word)} is a class, add ${flagWith('--keep', word)}.` : '';
  return [`${subject} as missing: ${list.join('; ')}. Rows without a label are not scored.${keep}`];
}
