import { sum } from '../../../core/support/arrays.js';
import { UserError } from '../../../core/support/errors.js';
import { whole } from '../../../core/support/wording.js';
import { columnArgument, quoted } from '../../wording.js';
import type { Block, StoringPlan, Word } from '../cells/block.js';
import type { Columns } from '../columns/columns.js';
import { MAX_CATEGORIES } from '../limits.js';
import { lookalikeNotice, Vocabulary } from './vocabulary.js';

const MOST_SHARED = 2000;

/** Replaces each index of a word, in these slots of every row, by that word's number. */
export function numberWords(features: Float32Array, width: number, slots: number[], numbers: Float32Array): void {
  if (slots.length === 0) return;
  for (let start = 0; start < features.length; start += width) {
    for (let at = 0; at < slots.length; at++) features[start + slots[at]] = numbers[features[start + slots[at]]];
  }
}

/** Numbers the categories of all nominal features. */
export class Categories {
  /** By column. */
  private readonly nominal = new Map<number, { slot: number; vocabulary: Vocabulary }>();
  /** The columns that have had more categories than the limit. */
  private readonly overfull = new Set<number>();

  /** If `mustGoOn`, as for a saved model or a live stream, a category past the limit is missing, and not an error. */
  constructor(
    private readonly source: string,
    private readonly columns: Columns,
    private readonly mustGoOn: boolean,
  ) {
    columns.features.forEach(({ column, feature }, slot) => {
      if (feature.kind === 'nominal') this.open(column, slot, feature.categories);
    });
  }

  open(column: number, slot: number, known: readonly string[] = []): void {
    this.nominal.set(column, { slot, vocabulary: new Vocabulary(known) });
  }

  /** Stops numbering a column. Returns whether it was being numbered. */
  close(column: number): boolean {
    return this.nominal.delete(column);
  }

  /** Undefined unless the column is nominal. */
  of(column: number): string[] | undefined {
    return this.nominal.get(column)?.vocabulary.names;
  }

  /** By slot: how many categories the feature has so far. */
  counts(): number[] {
    return this.columns.features.map(({ column }) => this.of(column)?.length ?? 0);
  }

  /** Turns the words in a block's features into the numbers of their categories. */
  encode({ features, words }: Block): void {
    const numbers = Float32Array.from(words, (word) => this.numberOf(word));
    const slots = [...this.nominal.values()].map(({ slot }) => slot);
    numberWords(features, this.columns.features.length, slots, numbers);
  }

  /** The categories so far, unless they are too many to send with every piece of a file. */
  shared(): StoringPlan['categories'] | undefined {
    const entries = [...this.nominal].map(
      ([column, { slot, vocabulary }]) => [column, { slot, names: vocabulary.names }] as const,
    );
    return sum(entries.map(([, { names }]) => names.length)) > MOST_SHARED ? undefined : new Map(entries);
  }

  unseenNotices(): string[] {
    const names = [...this.overfull].sort((a, b) => a - b).map((column) => quoted(this.columns.names[column]));
    return names.map((name) => `${name} has ${whole(MAX_CATEGORIES)} categories, so further ones are read as missing.`);
  }

  notices(): string[] {
    const { names } = this.columns;
    const lookalikes = [...this.nominal].flatMap(([column, { vocabulary }]) =>
      lookalikeNotice(names[column], vocabulary.names),
    );
    return [...this.unseenNotices(), ...lookalikes];
  }

  private numberOf({ column, name }: Word): number {
    const vocabulary = this.nominal.get(column)?.vocabulary;
    if (name === null || !vocabulary) return Number.NaN;
    const number = vocabulary.names.length < MAX_CATEGORIES ? vocabulary.add(name) : vocabulary.find(name);
    if (number !== undefined) return number;
    this.overfull.add(column);
    if (this.mustGoOn) return Number.NaN;
    const columnName = this.columns.names[column];
    throw new UserError(
      `${this.source}: ${quoted(columnName)} has over ${whole(MAX_CATEGORIES)} categories, which is the limit.`,
      `--ignore ${columnArgument(columnName, column)}`,
    );
  }
}
