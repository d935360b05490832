import type { UserError } from '../../../core/support/errors.js';
import type { Block } from '../cells/block.js';
import type { Columns } from '../columns/columns.js';
import { type ColumnKind, kindOf, kindOfText } from '../columns/kinds.js';
import { SAMPLE_ROWS } from '../columns/row-source.js';
import { Repeats } from './repeats.js';

/** A column of text whose first values are being collected. */
interface TextSample {
  slot: number;
  values: string[];
  /** What to say if the column turns out to hold numbers, so that its first text was a stray word. */
  error?: UserError;
}

/**
 * Decides the kind of features that the first rows leave open. One that is empty there is read as numbers until its first
 * value. If that is text, it is read as categories, and judged by its first values as any other column is. Text whose
 * first values nearly all differ is left out only if the later ones do not repeat either.
 */
export class LateColumns {
  /** By column, those that turned out to be unusable. */
  readonly leftOut = new Map<number, ColumnKind>();
  /** The slots of the numeric columns that have had no value yet. */
  private readonly empty = new Map<number, number>();
  private readonly samples = new Map<number, TextSample>();
  private readonly repeats = new Map<number, Repeats>();

  /** `undecided` holds the columns of some `features`, of which the first has this slot. */
  watch({ features, undecided }: Pick<Columns, 'features' | 'undecided'>, firstSlot: number): void {
    const open = new Set(undecided);
    features.forEach(({ column, feature }, at) => {
      if (!open.has(column)) return;
      if (feature.kind === 'numeric') this.empty.set(column, firstSlot + at);
      else this.watchText(column, firstSlot + at);
    });
  }

  get allDecided(): boolean {
    return this.empty.size + this.samples.size + this.repeats.size === 0;
  }

  /** Whether the column may still become one of text. If so, it is one from the next block on. */
  acceptText(column: number, error: UserError): boolean {
    const slot = this.empty.get(column);
    if (slot !== undefined) this.watchText(column, slot, error);
    return this.empty.delete(column);
  }

  /** Whether the column has had no value yet. If so, it stays numeric. */
  acceptNumbers(column: number): boolean {
    return this.empty.delete(column);
  }

  add(block: Block, width: number): void {
    const { features, words } = block;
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
    for (const [column, repeats] of this.repeats) {
      const doRepeat = repeats.add(block, width);
      if (doRepeat !== undefined) this.settle(column, doRepeat);
    }
  }

  /** In the warm-up of a live stream `moreMayFollow`. */
  finish(moreMayFollow: boolean): void {
    for (const column of this.samples.keys()) this.judge(column);
    for (const [column, repeats] of this.repeats) this.settle(column, repeats.finish(moreMayFollow));
  }

  private watchText(column: number, slot: number, error?: UserError): void {
    this.samples.set(column, { slot, values: [], error });
    this.repeats.set(column, new Repeats(slot));
  }

  private settle(column: number, doRepeat: boolean): void {
    if (!doRepeat) this.leftOut.set(column, 'unique');
    this.repeats.delete(column);
  }

  private judge(column: number): void {
    const { values, error } = this.samples.get(column) as TextSample;
    const kind = error ? kindOf(values) : kindOfText(values);
    if (kind === 'numeric') throw error;
    if (kind === 'dates') this.leftOut.set(column, kind);
    if (kind === 'dates' || kind === 'nominal') this.repeats.delete(column);
    this.samples.delete(column);
  }
}
