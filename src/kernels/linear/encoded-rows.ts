import { padded } from '../memory/heap.js';
import { type Address, type LinearHeap, lastingView, putRecord, scratchHeap } from './kernels.js';

/** How rows become inputs: the numeric features standardised and clipped, then a 1, then the nominal ones one-hot. */
export interface Encoding {
  numeric: number;
  nominal: number;
  inputs: number;
  /** The numeric columns, then the nominal ones. */
  columns: Int32Array;
  /** The input of each nominal feature's first category, then `inputs`. */
  firstInputs: Int32Array;
  /** Per numeric feature. Under an infinite scale, the input is -1, 0 or 1: the side of the mean that a value is on. */
  means: Float32Array;
  scales: Float32Array;
  clip: number;
}

/** Rows of features that can be copied straight into a heap. */
export interface RowSource {
  read(target: Float32Array, start: number, count: number): void;
}

/** Rows per kernel call where the data should stay in the first-level cache. */
export const CHUNK_ROWS = 128;
/** How many normal deviates `addNoise` picks from. */
export const NORMAL_TABLE_SIZE = 4096;

/**
 * How many rows to read and predict at once, for rows of `values` features and outputs together. A piece should repay its
 * system call and stay in the second-level cache. It is a multiple of `CHUNK_ROWS`.
 */
export function pieceRowsFor(values: number): number {
  return CHUNK_ROWS * Math.max(1, Math.min(8, Math.floor(384 / values)));
}

/** Room for `capacity` encoded rows in a heap. One-hot inputs are kept as indices, so they cost by the feature. */
export class EncodedRows {
  readonly record: Address;
  /** The float32 in the dense part of a row: the numeric inputs and the 1, padded. */
  readonly stride: number;
  /** A view of `stride` lows, then as many highs, of the numeric inputs that were encoded since `resetRanges`. */
  readonly ranges: () => Float32Array;
  /** Rows of features before they are encoded, and a view of them. */
  readonly piece: Address;
  readonly pieceView: () => Float32Array;
  private readonly width: number;
  private readonly dense: Address;
  private readonly hot: Address;

  /** `pieceRows` is how many rows it can hold before they are encoded. */
  constructor(
    readonly heap: LinearHeap,
    readonly encoding: Encoding,
    readonly capacity: number,
    private readonly pieceRows = CHUNK_ROWS,
  ) {
    const { numeric, nominal, inputs } = encoding;
    const stride = padded(numeric + 1, 8);
    this.width = numeric + nominal;
    this.stride = stride;
    this.dense = heap.allocate(capacity * stride * 4);
    this.hot = heap.allocate(capacity * nominal * 4);
    this.piece = heap.allocate(pieceRows * this.width * 4);
    this.pieceView = lastingView(() => heap.f32(this.piece, pieceRows * this.width));
    const ranges = heap.allocateZeros(2 * stride * 4);
    this.ranges = lastingView(() => heap.f32(ranges, 2 * stride));
    this.record = putRecord(heap, {
      numeric,
      nominal,
      inputs,
      stride,
      dense: this.dense,
      hot: this.hot,
      offsets: this.putOffsets(),
      firstInputs: heap.put(encoding.firstInputs),
      scaling: this.putScaling(),
      sums: heap.allocate(stride * 4),
      ranges,
    });
  }

  denseAt(row: number): Address {
    return this.dense + row * this.stride * 4;
  }

  hotAt(row: number): Address {
    return this.hot + row * this.encoding.nominal * 4;
  }

  /** Replaces the first `count` rows by those of `features` from row `start`. */
  encode(features: Float32Array, start: number, count: number): void {
    const { heap, width } = this;
    for (let done = 0; done < count; done += CHUNK_ROWS) {
      const rows = Math.min(CHUNK_ROWS, count - done);
      heap.copyFloats(this.piece, features, (start + done) * width, rows * width);
      heap.kernels.encodeRows(this.record, this.piece, done, rows);
    }
  }

  /** Replaces the first `count` rows by those of `source` from row `start`. */
  encodeFrom(source: RowSource, start: number, count: number): void {
    for (let done = 0; done < count; done += this.pieceRows) {
      const rows = Math.min(this.pieceRows, count - done);
      this.readPiece(source, start + done, rows);
      for (let row = 0; row < rows; row += CHUNK_ROWS) {
        const from = this.piece + row * this.width * 4;
        this.heap.kernels.encodeRows(this.record, from, done + row, Math.min(CHUNK_ROWS, rows - row));
      }
    }
  }

  /** Reads up to `pieceRows` rows, for `encodeAndSum`. */
  readPiece(source: RowSource, start: number, count: number): void {
    source.read(this.pieceView(), start, count);
  }

  /** Encodes some rows of the piece, each in its own place, and adds each input's sum over them to float64 `sums`. */
  encodeAndSum(first: number, count: number, sums: Address): void {
    const { kernels } = this.heap;
    kernels.encodeRows(this.record, this.piece + first * this.width * 4, first, count);
    kernels.addEncodedSums(this.record, first, count, sums);
  }

  resetRanges(): void {
    this.ranges().fill(Number.POSITIVE_INFINITY).fill(Number.NEGATIVE_INFINITY, this.stride);
  }

  /** Adds to each numeric input `deviation` times a random entry of `normals`. */
  addNoise(count: number, deviation: number, normals: Float32Array, seed: number): void {
    const { heap } = this;
    const mark = heap.top;
    const deviations = heap.allocateZeros(this.stride * 4);
    heap.fillFloats(deviations, deviation, this.encoding.numeric);
    heap.kernels.addNoise(this.record, count, deviations, heap.put(normals), seed);
    heap.top = mark;
  }

  /** Counts of every `step`th row: `bins` per numeric feature over [-reach, reach], then one per category. */
  histograms(from: number, count: number, step: number, bins: number, reach: number): Uint32Array {
    const { heap } = this;
    const { numeric, inputs } = this.encoding;
    const categories = inputs - numeric - 1;
    const mark = heap.top;
    const counts = heap.allocateZeros((this.stride * bins + categories) * 4);
    const hotCounts = heap.allocateZeros(inputs * 4);
    heap.kernels.addHistograms(this.record, from, count, step, bins, reach, counts, hotCounts);
    const all = heap.u32(counts, numeric * bins + categories).slice();
    if (categories > 0) all.set(heap.u32(hotCounts + (numeric + 1) * 4, categories), numeric * bins);
    heap.top = mark;
    return all;
  }

  /** A cell past the numeric ones reads on from the last of them. Its bounds make it a constant, whatever it reads. */
  private putOffsets(): Address {
    const { heap, stride } = this;
    const { numeric, nominal, columns } = this.encoding;
    const address = heap.allocate((stride + nominal) * 4);
    const offsets = heap.i32(address, stride + nominal);
    for (let at = 0; at < stride; at++) offsets[at] = at < numeric ? 4 * columns[at] : 4 + (offsets[at - 1] ?? 0);
    for (let at = 0; at < nominal; at++) offsets[stride + at] = 4 * columns[numeric + at];
    return address;
  }

  private putScaling(): Address {
    const { heap, stride } = this;
    const { numeric, means, scales, clip } = this.encoding;
    const address = heap.allocateZeros(4 * stride * 4);
    const scaling = heap.f32(address, 4 * stride);
    scaling.set(means);
    scaling.set(scales, stride);
    for (let input = 0; input < numeric; input++) {
      const bound = Number.isFinite(scales[input]) ? clip : 1;
      scaling[2 * stride + input] = -bound;
      scaling[3 * stride + input] = bound;
    }
    scaling[2 * stride + numeric] = 1;
    scaling[3 * stride + numeric] = 1;
    return address;
  }
}

/** Encoded rows written out in full and without the constant: the numeric inputs, then the one-hot ones. */
export function plainRows(encoding: Encoding, features: Float32Array): Float32Array {
  const { numeric, nominal } = encoding;
  const width = encoding.inputs - 1;
  const rows = features.length / (numeric + nominal);
  const plain = new Float32Array(rows * width);
  const heap = scratchHeap();
  const encoded = new EncodedRows(heap, encoding, CHUNK_ROWS);
  const { stride } = encoded;
  const dense = heap.f32(encoded.denseAt(0), CHUNK_ROWS * stride);
  const hot = heap.i32(encoded.hotAt(0), CHUNK_ROWS * nominal);
  for (let start = 0; start < rows; start += CHUNK_ROWS) {
    const count = Math.min(CHUNK_ROWS, rows - start);
    encoded.encode(features, start, count);
    for (let row = 0, to = start * width; row < count; row++, to += width) {
      for (let at = 0; at < numeric; at++) plain[to + at] = dense[row * stride + at];
      for (let at = row * nominal; at < (row + 1) * nominal; at++) if (hot[at] >= 0) plain[to + hot[at] - 1] = 1;
    }
  }
  return plain;
}
