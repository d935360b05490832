import { CHUNK_ROWS, EncodedRows, type Encoding } from '../linear/encoded-rows.js';
import { scratchHeap } from '../linear/kernels.js';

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
