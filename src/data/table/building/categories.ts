import { sum } from '../../../core/support/arrays.js';
import type { Block, StoringPlan, Word } from '../cells/block.js';
import type { Columns } from '../columns/columns.js';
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

  constructor(private readonly columns: Columns) {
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

  notices(): string[] {
    const { names } = this.columns;
    return [...this.nominal].flatMap(([column, { vocabulary }]) =>
      vocabulary.names.length > MOST_SHARED ? [] : lookalikeNotice(names[column], vocabulary.names),
    );
  }

  private numberOf({ column, name }: Word): number {
    const vocabulary = this.nominal.get(column)?.vocabulary;
    return name === null || !vocabulary ? Number.NaN : vocabulary.cellOf(name);
  }
}
