import { wasm } from '../generated/neighbours.js';
import { Heap, padded } from '../memory/heap.js';

/** How a feature enters the distance. One that is `unscaled` must have no missing values. */
export const FEATURE_KINDS = { scaledByRange: 0, nominal: 1, unscaled: 2 };

const BLOCK_ROWS = 32;
/** Columns that are a power of two apart would compete for the same lines of the cache. */
const COLUMN_GAP = 16;
const RANGE_BYTES = 16;
/** Queries are copied into the kernel's memory in pieces of about this many values. */
const PIECE_VALUES = 8192;

/** The rows to search among, column by column: feature `f` of row `r` is `columns[f * capacity + r]`. Plain data. */
export interface StoredRows {
  columns: Float32Array;
  rows: number;
  /** Per feature, one of `FEATURE_KINDS`. */
  kinds: Uint8Array;
}

type Prepared = [columns: number, stride: number, rows: number, width: number, kinds: number, ranges: number];
type Queries = [
  queries: number,
  count: number,
  k: number,
  labels: number,
  classes: number,
  scratch: number,
  out: number,
];

interface Kernels {
  prepareColumns(...prepared: Prepared): void;
  search(...parameters: [...Prepared, ...Queries]): void;
}

let shared: Heap<Kernels> | undefined;

export function newStoredRows(kinds: Uint8Array, capacity: number): StoredRows {
  return { columns: new Float32Array(kinds.length * capacity), rows: 0, kinds };
}

/** Replaces row `row` by the one that begins at `values[start]`. */
export function storeRow({ columns, kinds }: StoredRows, row: number, values: Float32Array, start: number): void {
  const capacity = columns.length / kinds.length;
  for (let feature = 0; feature < kinds.length; feature++) {
    const value = values[start + feature];
    columns[feature * capacity + row] = Number.isFinite(value) ? value : Number.NaN;
  }
}

function prepare(heap: Heap<Kernels>, { columns, rows, kinds }: StoredRows): Prepared {
  const width = kinds.length;
  const stride = 4 * (padded(rows, BLOCK_ROWS) + COLUMN_GAP);
  const address = heap.allocate(stride * width);
  for (let feature = 0; feature < width; feature++) {
    heap.copyFloats(address + feature * stride, columns, feature * (columns.length / width), rows);
  }
  const prepared: Prepared = [address, stride, rows, width, heap.put(kinds), heap.allocate(RANGE_BYTES * width)];
  heap.kernels.prepareColumns(...prepared);
  return prepared;
}

/** Returns `outputs` 32-bit values for each query. */
function search(
  stored: StoredRows,
  queries: Float32Array,
  k: number,
  outputs: number,
  labels?: Uint16Array,
): Uint32Array {
  shared ??= new Heap(wasm);
  const heap = shared;
  heap.reset();
  const prepared = prepare(heap, stored);
  const [, stride, , width] = prepared;
  const rows = queries.length / width;
  const pieceRows = Math.min(rows, Math.ceil(PIECE_VALUES / width));
  const labelsAt = labels ? heap.put(labels) : 0;
  const scratch = heap.allocate(4 * stride + 8 * width);
  const piece = heap.allocate(4 * pieceRows * width);
  const out = heap.allocate(4 * pieceRows * outputs);
  const results = new Uint32Array(rows * outputs);
  for (let start = 0; start < rows; start += pieceRows) {
    const count = Math.min(pieceRows, rows - start);
    heap.copyFloats(piece, queries, start * width, count * width);
    heap.kernels.search(...prepared, piece, count, k, labelsAt, outputs, scratch, out);
    results.set(heap.u32(out, count * outputs), start * outputs);
  }
  return results;
}

/**
 * Per query and class, the fraction of the query's neighbours that have the class. The neighbours are the `k` nearest
 * stored rows by Euclidean distance, and all that tie with the last of them. There must be a stored row.
 */
export function neighbourVotes(
  stored: StoredRows,
  labels: Uint16Array,
  classes: number,
  k: number,
  queries: Float32Array,
): Float32Array {
  return new Float32Array(search(stored, queries, Math.min(k, stored.rows), classes, labels).buffer);
}

/** Per query, the nearest stored row and its squared distance. The first row wins a tie. There must be a stored row. */
export function nearestRows(stored: StoredRows, queries: Float32Array): { rows: Uint32Array; distances: Float32Array } {
  const pairs = search(stored, queries, 1, 2);
  const floats = new Float32Array(pairs.buffer);
  const [rows, distances] = [new Uint32Array(pairs.length / 2), new Float32Array(pairs.length / 2)];
  for (let query = 0; query < rows.length; query++) {
    rows[query] = pairs[2 * query];
    distances[query] = floats[2 * query + 1];
  }
  return { rows, distances };
}
