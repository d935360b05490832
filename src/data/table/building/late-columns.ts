import type { UserError } from '../../../core/support/errors.js';
import type { Block } from '../cells/block.js';
import type { Columns } from '../columns/columns.js';
import { type ColumnKind, kindOf, kindOfText } from '../columns/kinds.js';
import { SAMPLE_ROWS } from '../columns/row-source.js';

/** A column of text whose first values are being collected. */
interface TextSample {
  slot: number;
  values: string[];
  /** What to say if the column turns out to hold numbers, so that its first text was a stray word. */
  error?: UserError;
}

/**
 * Decides the kind of features that are empty in the first rows. Such a column is read as numbers until its first
 * value. If that is text, it is read as categories, and judged by its first values as any other column is.
 */
export class LateColumns {
  /** By column, those that turned out to be unusable. */
  readonly leftOut = new Map<number, ColumnKind>();
  /** The slots of the numeric columns that have had no value yet. */
  private readonly empty = new Map<number, number>();
  private readonly samples = new Map<number, TextSample>();

  /** `undecided` holds the columns of some `features`, of which the first has this slot. */
  watch({ features, undecided }: Pick<Columns, 'features' | 'undecided'>, firstSlot: number): void {
    const open = new Set(undecided);
    features.forEach(({ column, feature }, at) => {
      if (!open.has(column)) return;
      if (feature.kind === 'numeric') this.empty.set(column, firstSlot + at);
      else this.samples.set(column, { slot: firstSlot + at, values: [] });
    });
  }

  get allDecided(): boolean {
    return this.empty.size + this.samples.size === 0;
  }

  /** Whether the column may still become one of text. If so, it is one from the next block on. */
  acceptText(column: number, error: UserError): boolean {
    const slot = this.empty.get(column);
    if (slot !== undefined) this.samples.set(column, { slot, values: [], error });
    return this.empty.delete(column);
  }

  /** Whether the column has had no value yet. If so, it stays numeric. */
  acceptNumbers(column: number): boolean {
    return this.empty.delete(column);
  }

  add({ features, words }: Block, width: number): void {
    for (const [column, slot] of this.empty) {
      let at = slot;
      while (at < features.length && Number.isNaN(features[at])) at += width;
      if (at < features.length) this.empty.delete(column);
    }
    for (const [column, { slot, values }] of this.samples) {
      for (let at = slot; at < features.length && values.length < SAMPLE_ROWS; at += width) {
        const { name } = words[features[at]];
        if (name !== null) values.push(name);
      }
      if (values.length === SAMPLE_ROWS) this.judge(column);
    }
  }

  finish(): void {
    for (const column of this.samples.keys()) this.judge(column);
  }

  private judge(column: number): void {
    const { values, error } = this.samples.get(column) as TextSample;
    const kind = error ? kindOf(values) : kindOfText(values);
    if (kind === 'numeric') throw error;
    if (kind !== 'nominal') this.leftOut.set(column, kind);
    this.samples.delete(column);
  }
}
