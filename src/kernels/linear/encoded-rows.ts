import { padded } from '../memory/heap.js';
import type { LinearHeap } from './kernels.js';

/** How rows become inputs: the numeric features standardised and clipped, then a 1, then the nominal ones one-hot. */
export interface Encoding {
  numeric: number;
  nominal: number;
  inputs: number;
  /** The numeric columns, then the nominal ones. */
  columns: Int32Array;
  /** The input of each nominal feature's first category, then `inputs`. */
  firstInputs: Int32Array;
  /** Per numeric feature. */
  means: Float32Array;
  scales: Float32Array;
  clip: number;
}

/** Rows per kernel call where the data should stay in the first-level cache. */
export const CHUNK_ROWS = 128;
/** How many normal deviates `addNoise` picks from. */
export const NORMAL_TABLE_SIZE = 4096;

/** Room for `capacity` encoded rows in a heap. One-hot inputs are kept as indices, so they cost by the feature. */
export class EncodedRows {
  /** The inputs in the dense part of a row, and the float32 it is padded to. */
  readonly used: number;
  readonly stride: number;
  private readonly width: number;
  private readonly dense: number;
  private readonly hot: number;
  private readonly raw: number;
  private readonly picks: number;
  private readonly columns: number;
  private readonly firstInputs: number;
  private readonly means: number;
  private readonly scales: number;

  constructor(
    readonly heap: LinearHeap,
    readonly encoding: Encoding,
    capacity: number,
  ) {
    const { numeric, nominal } = encoding;
    this.width = numeric + nominal;
    this.used = numeric + 1;
    this.stride = padded(this.used, 8);
    this.dense = heap.allocate((capacity + 3) * this.stride * 4);
    this.hot = heap.allocate(capacity * nominal * 4);
    this.raw = heap.allocate(CHUNK_ROWS * this.width * 4);
    this.picks = heap.allocate(CHUNK_ROWS * 4);
    this.columns = heap.put(encoding.columns);
    this.firstInputs = heap.put(encoding.firstInputs);
    this.means = this.putPadded(encoding.means);
    this.scales = this.putPadded(encoding.scales);
  }

  denseAt(row: number): number {
    return this.dense + row * this.stride * 4;
  }

  hotAt(row: number): number {
    return this.hot + row * this.encoding.nominal * 4;
  }

  /** Replaces the first `count` rows by those of `features` from row `start`. */
  encode(features: Float32Array, start: number, count: number): void {
    const { width } = this;
    for (let done = 0; done < count; done += CHUNK_ROWS) {
      const rows = Math.min(CHUNK_ROWS, count - done);
      this.heap.copyFloats(this.raw, features, (start + done) * width, rows * width);
      this.encodeRaw(done, rows);
    }
  }

  /**
   * Replaces the first rows by the chosen ones of `features`, which ascend. One copy of a whole stretch is faster than
   * one for each chosen row in it.
   */
  encodeChosen(features: Float32Array, chosen: Uint32Array): void {
    const { heap, width } = this;
    const picks = heap.u32(this.picks, CHUNK_ROWS);
    for (let done = 0, rows = 0; done < chosen.length; done += rows) {
      const first = chosen[done];
      for (rows = 0; done + rows < chosen.length && chosen[done + rows] < first + CHUNK_ROWS; rows++) {
        picks[rows] = chosen[done + rows] - first;
      }
      heap.copyFloats(this.raw, features, first * width, (picks[rows - 1] + 1) * width);
      this.encodeRaw(done, rows, this.picks);
    }
  }

  /** Allocates one row written out in full as float64, and returns its address. */
  expand(row: number): number {
    const { nominal, inputs } = this.encoding;
    const address = this.heap.allocate(inputs * 8);
    this.heap.kernels.expandRow(this.denseAt(row), this.used, this.hotAt(row), nominal, inputs, address);
    return address;
  }

  /** Adds to each numeric input `deviation` times a random entry of `normals`. */
  addNoise(count: number, deviation: number, normals: Float32Array, seed: number): void {
    const { heap } = this;
    const mark = heap.top;
    const deviations = heap.allocateZeros(this.stride * 4);
    heap.f32(deviations, this.encoding.numeric).fill(deviation);
    heap.kernels.addNoise(this.dense, this.stride, count, deviations, heap.put(normals), seed);
    heap.top = mark;
  }

  /** Adds each input's sum over some rows to `sums`. The last row counts fully, and each before it `decay` times less. */
  addSums(sums: Float64Array, from: number, count: number, decay = 1): void {
    const { heap, stride, used } = this;
    const mark = heap.top;
    const scratch = heap.allocate(stride * 4);
    const totals = heap.put(sums);
    heap.kernels.columnSums(
      this.denseAt(from),
      stride,
      used,
      this.hotAt(from),
      this.encoding.nominal,
      count,
      decay,
      scratch,
      totals,
    );
    heap.copyOut(sums, 0, totals, sums.length);
    heap.top = mark;
  }

  /** `ranges` holds `stride` lows, then as many highs. Widens them to take in the first `count` rows. */
  widenRanges(ranges: Float32Array, count: number): void {
    const { heap, stride } = this;
    const mark = heap.top;
    const lows = heap.put(ranges);
    heap.kernels.widenRanges(this.dense, stride, count, lows, lows + stride * 4);
    heap.copyOut(ranges, 0, lows, ranges.length);
    heap.top = mark;
  }

  /** Counts of every `step`th row: `bins` per numeric feature over [-reach, reach], then one per category. */
  histograms(from: number, count: number, step: number, bins: number, reach: number): Uint32Array {
    const { heap, stride, used } = this;
    const { numeric, nominal, inputs } = this.encoding;
    const mark = heap.top;
    const counts = heap.allocateZeros(stride * bins * 4);
    const hotCounts = heap.allocateZeros(inputs * 4);
    heap.kernels.addHistograms(
      this.denseAt(from),
      stride,
      this.hotAt(from),
      nominal,
      count,
      step,
      bins,
      reach,
      counts,
      hotCounts,
    );
    const all = new Uint32Array(numeric * bins + inputs - used);
    all.set(heap.u32(counts, numeric * bins));
    all.set(heap.u32(hotCounts + used * 4, inputs - used), numeric * bins);
    heap.top = mark;
    return all;
  }

  private encodeRaw(first: number, count: number, picks = 0): void {
    const { raw, width, columns, firstInputs, means, scales, stride } = this;
    const { numeric, nominal, clip } = this.encoding;
    const [dense, hot] = [this.denseAt(first), this.hotAt(first)];
    this.heap.kernels.encodeRows(
      raw,
      picks,
      width,
      count,
      columns,
      numeric,
      nominal,
      firstInputs,
      means,
      scales,
      clip,
      dense,
      stride,
      hot,
    );
  }

  private putPadded(values: Float32Array): number {
    const address = this.heap.allocateZeros(this.stride * 4);
    this.heap.copyFloats(address, values, 0, values.length);
    return address;
  }
}
