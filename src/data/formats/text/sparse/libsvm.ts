import { type Cell, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import type { SourceStart } from '../../../table/columns/row-source.js';
import { checkColumns, MAX_CLASSES } from '../../../table/limits.js';
import { quoted, weightsNotice } from '../../../wording.js';
import { type Survey, setOnce, type TextStart } from '../parsing/syntax.js';
import { hashOfIndex, SPARSE_CELLS, type TokenList } from './tokens.js';

const PAIR = /^\d+:[^,;:|]+$/;

/** The label and the index:value pairs of a LIBSVM line, without its comment. Empty when it has none. */
function libsvmTokens(line: string): string[] {
  const text = line.split('#', 1)[0].trim();
  return text === '' ? [] : text.split(/\s+/).filter((token) => !token.startsWith('qid:'));
}

/**
 * Whether a line's first token is label:weight. It could also be the first feature of a row without a label, so it
 * counts only if it is no valid feature: it has a sign, or it breaks the rising order of the indices.
 */
function showsWeight([first, ...pairs]: string[]): boolean {
  if (!first.includes(':')) return false;
  if (!/^\d+:/.test(first)) return true;
  const indices = pairs.map((pair) => Number.parseInt(pair, 10));
  const rises = indices.every((index, at) => at === 0 || index > indices[at - 1]);
  return rises && Number.parseInt(first, 10) >= indices[0];
}

/** Takes the label from a line's tokens. Unless the file is `weighted`, a line that starts with a pair has none. */
function takeLabel(tokens: string[], weighted = false): string {
  return tokens[0].includes(':') && !weighted ? '' : (tokens.shift() as string).split(':')[0];
}

function pairIn(token: string): [index: string, value: string] {
  const [, index, value] = /^(\d+):(.+)$/.exec(token) ?? [];
  if (index) return [index, value];
  throw new RowFault(
    `${quoted(token)} is not an index:value pair.`,
    'complete or remove it; a line has one label, and then only pairs',
  );
}

export function libsvmRow(
  line: string,
  columns: number,
  { firstIndex, weighted }: { firstIndex: number; weighted?: boolean },
): Cell[] | Map<number, Cell> {
  const tokens = libsvmTokens(line);
  if (tokens.length === 0) return [];
  const row = new Map<number, Cell>([[columns - 1, takeLabel(tokens, weighted)]]);
  for (const [index, value] of tokens.map(pairIn)) {
    const column = Number(index) - firstIndex;
    // In a live stream, an index may lie beyond a model's columns.
    if (column >= 0 && column < columns - 1) setOnce(row, column, value, index);
  }
  return row;
}

/** Adds a line's pairs to the list, and returns its label. Undefined for a line that is no row. */
export function libsvmCells(line: string, weighted: boolean, list: TokenList): [label: string] | undefined {
  const tokens = libsvmTokens(line);
  if (tokens.length === 0) return undefined;
  const label = takeLabel(tokens, weighted);
  for (const [index, value] of tokens.map(pairIn)) list.add(hashOfIndex(Number(index)), value);
  return [label];
}

export function isLibsvm(text: string): boolean {
  const lines = text.split('\n').filter((line) => !line.startsWith('#'));
  const rows = lines.slice(0, 100).map((line) => libsvmTokens(line).slice(1, 50));
  const tokens = rows.flat();
  const pairs = tokens.filter((token) => PAIR.test(token)).length;
  const allEndInPair = rows.every((row) => row.length === 0 || PAIR.test(row[row.length - 1]));
  return pairs > (allEndInPair ? 0.6 : 0.75) * tokens.length;
}

function sampleRow(tokens: string[], indices: number[], weighted: boolean): string[] {
  const label = takeLabel(tokens, weighted);
  const values = new Map(tokens.map((pair) => [Number.parseInt(pair, 10), pair.split(':')[1]]));
  return [...indices.map((index) => values.get(index) ?? '0'), label];
}

/** Features are called x1, x2 and so on after their index, and the label comes last. */
export class LibsvmSurvey implements Survey {
  readonly size = { rows: 0, cells: 0 };
  /** The tokens of the first two rows. */
  private readonly sample: string[][] = [];
  /** The lowest and highest index, among the first tokens of the lines and among the others. */
  private readonly leading = { first: 1, last: 0 };
  private readonly later = { first: 1, last: 0 };

  private hasClearWeight = false;
  /** The labels that stand alone, and the indices that start a line and that come later, as far as they may be classes. */
  private readonly seen = { labels: new Set<number>(), leading: new Set<number>(), later: new Set<number>() };

  /** Whether some lines start with label:weight. That is so if they start with a class that is never a feature. */
  private get weighted(): boolean {
    const { labels, leading, later } = this.seen;
    const isOnlyClass = (index: number): boolean => labels.has(index) && !later.has(index);
    return this.hasClearWeight || (leading.size > 0 && [...leading].every(isOnlyClass));
  }

  get features(): number {
    return this.later.last;
  }

  isRow(line: string): boolean {
    return libsvmTokens(line).length > 0;
  }

  add(line: string): boolean {
    const tokens = libsvmTokens(line);
    if (tokens.length === 0) return false;
    this.size.rows++;
    this.size.cells += tokens.length - 1;
    this.hasClearWeight ||= showsWeight(tokens);
    tokens.forEach((token, at) => {
      const [index, isPair] = [Number.parseInt(token, 10), token.includes(':')];
      if (isPair) this.include(index, at === 0 ? this.leading : this.later);
      const kind = at > 0 ? 'later' : isPair ? 'leading' : 'labels';
      if (Math.abs(index) <= MAX_CLASSES || kind === 'leading') this.seen[kind].add(Math.min(index, MAX_CLASSES + 1));
    });
    if (this.sample.length < 2) this.sample.push(tokens);
    return true;
  }

  describe(name: string, expected: string[]): Omit<TextStart, 'start'> {
    for (const feature of expected) this.include(Number(/^x(\d+)$/.exec(feature)?.[1]));
    const { weighted, leading, later } = this;
    const firstIndex = weighted ? later.first : Math.min(leading.first, later.first);
    const lastIndex = weighted ? later.last : Math.max(leading.last, later.last);
    checkColumns(name, lastIndex);
    const indices = Array.from({ length: lastIndex - firstIndex + 1 }, (_, at) => firstIndex + at);
    const sample = this.sample.map((tokens) => sampleRow(tokens, indices, weighted));
    const source = this.sourceOf(name, [...indices.map((index) => `x${index}`), 'class'], sample);
    return { source, syntax: { format: 'libsvm', firstIndex, weighted } };
  }

  describeSparse(name: string): Omit<TextStart, 'start'> {
    const { weighted } = this;
    const sample = this.sample.map((tokens) => [takeLabel(tokens, weighted)]);
    const source = { ...this.sourceOf(name, ['class'], sample), sparse: SPARSE_CELLS };
    return { source, syntax: { format: 'sparse', dialect: 'libsvm', weighted } };
  }

  private sourceOf(name: string, names: string[], sample: Cell[][]): SourceStart {
    return {
      name,
      names,
      header: null,
      declarations: names.map(() => 'numeric'),
      sample,
      numbers: PLAIN_NUMBERS,
      notices: this.weighted ? [weightsNotice(name)] : [],
      labelColumn: names.length - 1,
    };
  }

  private include(index: number, range = this.later): void {
    if (index > range.last) range.last = index;
    if (index === 0) range.first = 0;
  }
}
