import { wasm } from '../generated/lines.js';
import { Heap } from '../memory/heap.js';

/** The export of `assembly/lines.ts`, where it is described. */
interface LineKernels {
  writeLines(...terms: number[]): number;
}

/** The most bytes of a number, with its comma. */
const NUMBER_BYTES = 20;

/** Consecutive rows of predictions. Without `scores` and `predicted`, those cells stay empty. */
export interface PredictedRows {
  /** The first row's place in the stream, from 0, unless `sourceRows` has each row's place. */
  start: number;
  sourceRows?: Uint32Array;
  predicted?: Int16Array;
  scores?: Float32Array;
  /** Scores in a row. */
  classes: number;
  /** For the lines of a run: the batch's index, each row's label, and whether that was bought. */
  settled?: { index: number; labels: Int16Array; revealed: Uint8Array };
}

/** The text of lines of predictions, which gathers in kernel memory. */
export class LineText {
  /** The bytes that have gathered. */
  length = 0;
  /** The most bytes of a line without its tail. */
  lineBytes = 0;
  private readonly heap = new Heap<LineKernels>(wasm);
  private names = 0;
  private text = 0;

  constructor(private readonly scoreColumns: number) {}

  /** `cells` has the text of each class, with its comma. Call it before `add`, and whenever there are more classes. */
  nameClasses(cells: Uint8Array[]): void {
    const { heap } = this;
    const gathered = this.take().slice();
    heap.reset();
    const places = [Uint8Array.of(44), ...cells].flatMap((cell) => [heap.put(cell), cell.length]);
    this.names = heap.put(Uint32Array.from(places));
    this.text = heap.put(gathered);
    this.length = gathered.length;
    const widest = cells.reduce((most, { length }) => Math.max(most, length), 1);
    this.lineBytes = 2 * widest + (3 + this.scoreColumns) * NUMBER_BYTES;
  }

  /** Adds the lines of rows `from` to `to`. `tails` has their further cells, with a zero byte after each row's. */
  add(
    { start, sourceRows, predicted, scores, classes, settled }: PredictedRows,
    from: number,
    to: number,
    tails?: Uint8Array,
  ): void {
    const { heap, text } = this;
    heap.top = text;
    heap.allocate(this.length + (to - from) * this.lineBytes + (tails?.length ?? 0));
    const end = heap.kernels.writeLines(
      text + this.length,
      to - from,
      start + from + 1,
      sourceRows ? heap.put(sourceRows.subarray(from, to)) : 0,
      settled ? settled.index + 1 : 0,
      predicted ? this.putLabels(predicted, from, to) : 0,
      settled ? this.putLabels(settled.labels, from, to) : 0,
      settled ? heap.put(settled.revealed.subarray(from, to)) : 0,
      scores ? this.putScores(scores, from * classes, to * classes) : 0,
      classes,
      this.scoreColumns,
      this.names,
      tails ? heap.put(tails) : 0,
    );
    this.length = end - text;
  }

  /** The lines since the last call. They are valid until more are added. */
  take(): Uint8Array {
    const lines = this.heap.u8(this.text, this.length);
    this.length = 0;
    return lines;
  }

  private putLabels(labels: Int16Array, from: number, to: number): number {
    const address = this.heap.allocate(2 * (to - from));
    this.heap.copyLabels(address, labels, from, to - from);
    return address;
  }

  private putScores(scores: Float32Array, from: number, to: number): number {
    const address = this.heap.allocate(4 * (to - from));
    this.heap.copyFloats(address, scores, from, to - from);
    return address;
  }
}
