import { copyCells } from '../../../kernels/memory/copy.js';
import { concatenate } from '../../support/arrays.js';

/** Rows whose labels have come after their batch was learned. */
export interface LateRows {
  features: Float32Array;
  labels: Int16Array;
  /** From when the rows arrived; 0 for a row that was not predicted. */
  scores: Float32Array;
  /** The labels to score: -1 for a row that was not predicted. */
  scoredLabels: Int16Array;
}

/** Rows without a label that wait for a later line with their id. Beyond `most` of them, the oldest is given up. */
export class AwaitedLabels {
  givenUp = 0;
  /** From an id to its slot, oldest first. */
  private readonly slots = new Map<string, number>();
  /** It moves on with the map. A new iterator would pass over all deleted entries again. */
  private readonly oldest = this.slots.keys();
  private readonly freeSlots: number[] = [];
  /** By slot: the features and then the scores. */
  private values: Float32Array = new Float32Array(0);
  private readonly rows: number[] = [];
  private readonly isPredicted: boolean[] = [];
  private late: { slot: number; label: number }[] = [];

  constructor(
    private readonly width: number,
    private readonly classes: number,
    private readonly most: number,
  ) {}

  get count(): number {
    return this.slots.size;
  }

  /** Keeps row `at` of a piece, which is row `row` of the stream. An older row with the same id is given up. */
  add(id: string, row: number, at: number, features: Float32Array, scores?: Float32Array): void {
    const { width, classes, slots } = this;
    if (slots.has(id)) this.giveUp(id);
    if (slots.size === this.most) this.giveUp(this.oldest.next().value as string);
    const slot = this.freeSlots.pop() ?? this.rows.length;
    const first = slot * (width + classes);
    if (first >= this.values.length)
      this.values = concatenate([this.values, new Float32Array(first + width + classes)]);
    copyCells(this.values, first, features, at * width, width);
    if (scores) copyCells(this.values, first + width, scores, at * classes, classes);
    this.rows[slot] = row;
    this.isPredicted[slot] = scores !== undefined;
    slots.set(id, slot);
  }

  /**
   * Takes a label, and returns its row, or undefined if no row with that id waits. A row before `firstOpenRow` has left
   * its batch, so it is kept for `takeLate`.
   */
  deliver(id: string, label: number, firstOpenRow: number): number | undefined {
    const slot = this.slots.get(id);
    if (slot === undefined) return undefined;
    this.slots.delete(id);
    if (this.rows[slot] < firstOpenRow) this.late.push({ slot, label });
    else this.freeSlots.push(slot);
    return this.rows[slot];
  }

  /** The late rows since the last call, in the order in which their labels came. */
  takeLate(): LateRows | undefined {
    const { late, width, classes, values } = this;
    if (late.length === 0) return undefined;
    this.late = [];
    const [features, scores] = [width, classes].map((cells) => new Float32Array(late.length * cells));
    const [labels, scoredLabels] = [new Int16Array(late.length), new Int16Array(late.length).fill(-1)];
    late.forEach(({ slot, label }, at) => {
      copyCells(features, at * width, values, slot * (width + classes), width);
      labels[at] = label;
      this.freeSlots.push(slot);
      if (!this.isPredicted[slot]) return;
      copyCells(scores, at * classes, values, slot * (width + classes) + width, classes);
      scoredLabels[at] = label;
    });
    return { features, labels, scores, scoredLabels };
  }

  private giveUp(id: string): void {
    this.freeSlots.push(this.slots.get(id) as number);
    this.slots.delete(id);
    this.givenUp++;
  }
}
