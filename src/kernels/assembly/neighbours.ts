// Nearest-neighbour search by brute force. Distances are never negative, so they also compare rightly as integers.
import { blockBytes } from './neighbours/columns';
import { measureDistances } from './neighbours/distances';
import { gatherWithin, kthSmallest, placeMinima } from './neighbours/selection';

export { prepareColumns } from './neighbours/columns';

/**
 * Finds each query's `k` nearest rows, and any that tie with the last. With `labels` (u16), it writes to `out` the
 * fraction of them in each class (f32). Without, it writes the first one's row number (u32) and squared distance (f32).
 * `scratch` is room for four columns and 8 bytes per feature.
 */
export function search(
  columns: usize,
  stride: usize,
  rows: usize,
  width: usize,
  kinds: usize,
  ranges: usize,
  queries: usize,
  count: usize,
  k: usize,
  labels: usize,
  classes: usize,
  scratch: usize,
  out: usize,
): void {
  const bytes = blockBytes(rows);
  const distances = scratch;
  const foundRows = scratch + stride;
  const found = scratch + 2 * stride;
  const terms = scratch + 4 * stride;
  for (let query: usize = 0; query < count; query++) {
    measureDistances(columns, stride, rows, width, kinds, ranges, queries + query * width * 4, terms, distances);
    // The kth smallest of 32 minima is a bound that leaves only a few more than k candidates.
    placeMinima(distances, bytes, found);
    const candidates = gatherWithin(distances, bytes, kthSmallest(found, 32, k), found, foundRows);
    if (labels) {
      vote(found, foundRows, candidates, kthSmallest(found, candidates, k), labels, classes, out + query * classes * 4);
    } else {
      store<u32>(out + query * 8, load<u32>(foundRows));
      store<f32>(out + query * 8, load<f32>(found), 4);
    }
  }
}

function vote(
  found: usize,
  foundRows: usize,
  count: usize,
  limit: f32,
  labels: usize,
  classes: usize,
  scores: usize,
): void {
  for (let label: usize = 0; label < classes; label++) store<u32>(scores + label * 4, 0);
  let total: u32 = 0;
  for (let at: usize = 0; at < count; at++) {
    const score = scores + usize(load<u16>(labels + load<u32>(foundRows + at * 4) * 2)) * 4;
    const isNeighbour = u32(load<f32>(found + at * 4) <= limit);
    store<u32>(score, load<u32>(score) + isNeighbour);
    total += isNeighbour;
  }
  for (let score = scores; score < scores + classes * 4; score += 4)
    store<f32>(score, f32(load<u32>(score)) / f32(total));
}
