import { copyCells } from '../../../../kernels/memory/copy.js';

/** Past this, only some of the rows that wait for their labels are kept. */
export const WAITING_BYTES = 32 * 2 ** 20;
const FREE = -1;

/** Plain data. */
export interface WaitingState {
  capacity: number;
  /** The most rows that a label has come after its own. */
  longestWait: number | null;
  places: Float64Array;
  records: Float32Array;
}

/** Keeps a record for each row, by its place in the stream, until its label is due. */
export class WaitingRows {
  records: Float32Array = new Float32Array(0);
  /** The row in each slot. A row's slot is its place modulo the capacity. */
  private places: Float64Array = new Float64Array(0);
  private longestWait: number | null;

  constructor(
    private readonly recordLength: number,
    state?: WaitingState,
  ) {
    this.longestWait = state?.longestWait ?? null;
    this.fill(state ?? { capacity: 1, longestWait: null, places: this.places, records: this.records });
  }

  /**
   * Keeps the record at `values[start]`, of a row of the batch that begins at `batchStart`. An earlier row gives up its slot only
   * once it has waited twice as long as any label took. So under any delay some rows are kept until their labels come.
   */
  add(place: number, batchStart: number, values: Float32Array, start: number): void {
    const { recordLength } = this;
    const awaitedFrom = this.longestWait === null ? 0 : Math.max(0, batchStart - 2 * this.longestWait);
    while (this.places[place % this.places.length] >= awaitedFrom) {
      if (8 * this.records.length > WAITING_BYTES) return;
      this.fill({ ...this.save(), capacity: 2 * this.places.length });
    }
    const slot = place % this.places.length;
    this.places[slot] = place;
    copyCells(this.records, slot * recordLength, values, start, recordLength);
  }

  /**
   * Frees the slot of a row that has come due after `wait` further rows. Returns where its record begins in `records`
   * until the next row is added, or -1 if it was not kept.
   */
  release(place: number, wait: number): number {
    if (this.longestWait === null || wait > this.longestWait) this.longestWait = wait;
    const slot = place % this.places.length;
    if (this.places[slot] !== place) return -1;
    this.places[slot] = FREE;
    return slot * this.recordLength;
  }

  save(): WaitingState {
    const { recordLength, longestWait } = this;
    const places = this.places.filter((place) => place !== FREE);
    const records = new Float32Array(places.length * recordLength);
    for (const [at, place] of places.entries())
      copyCells(records, at * recordLength, this.records, (place % this.places.length) * recordLength, recordLength);
    return { capacity: this.places.length, longestWait, places, records };
  }

  private fill({ capacity, places, records }: WaitingState): void {
    const { recordLength } = this;
    this.places = new Float64Array(capacity).fill(FREE);
    this.records = new Float32Array(capacity * recordLength);
    for (const [at, place] of places.entries()) {
      this.places[place % capacity] = place;
      copyCells(this.records, (place % capacity) * recordLength, records, at * recordLength, recordLength);
    }
  }
}
