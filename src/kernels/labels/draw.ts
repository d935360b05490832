import { wasm } from '../generated/draw.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/draw.ts`, where they are described. */
interface DrawKernels {
  listLabelled(labels: number, rows: number, queue: number): number;
  markDrawn(queue: number, size: number, words: number, count: number, marks: number): void;
  listMarked(marks: number, labels: number, start: number, end: number, rows: number, chosenLabels: number): number;
}

let heap: Heap<DrawKernels> | undefined;

/** One batch's labels, and a random draw among them. Making a new one ends the last, whose memory it reuses. */
export class LabelDraw {
  /** For the caller to fill before `draw`. */
  readonly labels: Int16Array;
  private readonly heap: Heap<DrawKernels>;
  private readonly marks: number;
  private readonly queue: number;
  private readonly words: number;
  /** How many rows `drawnIn` has listed. They take the place of `queue`. */
  private listed = 0;

  /** `count` is at most the number of labelled rows. */
  constructor(
    rows: number,
    private readonly count: number,
  ) {
    heap ??= new Heap(wasm);
    heap.reset();
    this.heap = heap;
    const labels = heap.allocate(2 * (rows + 64));
    this.marks = heap.allocateZeros(rows / 8 + 8);
    this.queue = heap.allocate(4 * (rows + 1));
    this.words = heap.allocate(4 * (count + 1));
    this.labels = heap.i16(labels, rows);
  }

  /** Picks the rows that the first `count` steps of a shuffle of the labelled rows would. */
  draw(random: { bits(): number }): void {
    const { heap, labels, queue, count } = this;
    if (count === 0) return;
    const words = heap.i32(this.words, count);
    for (let at = 0; at < count; at++) words[at] = random.bits();
    const size = heap.kernels.listLabelled(labels.byteOffset, labels.length, queue);
    heap.kernels.markDrawn(queue, size, this.words, count, this.marks);
  }

  /**
   * The drawn rows in a range, counted from its start. Their labels are a copy, which leads to no other label. Ranges
   * that are asked for must not overlap.
   */
  drawnIn({ start, rows }: { start: number; rows: number }): { rows: Uint32Array; labels: Uint16Array } {
    const { heap } = this;
    const [places, labels] = [this.queue + 4 * this.listed, this.words];
    const count = heap.kernels.listMarked(this.marks, this.labels.byteOffset, start, start + rows, places, labels);
    this.listed += count;
    return { rows: heap.u32(places, count), labels: heap.u16(labels, count).slice() };
  }
}
