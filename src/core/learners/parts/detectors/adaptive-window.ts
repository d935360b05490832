/** A level keeps this many buckets. One more makes its two oldest merge into a bucket of the next level. */
const MOST_BUCKETS = 5;
/** Each level is a ring with this many slots, so that no bucket is ever moved. */
const SLOTS = 8;
const SLOT_MASK = SLOTS - 1;
/** The window is searched for a cut once in this many values. */
const SEARCH_INTERVAL = 32;
/** Each side of a cut has at least this many values. */
const SHORTEST_SIDE = 7;
/** The bound counts each side as shorter by this many values, as MOA and River do. */
const SIDE_DISCOUNT = 4;

/**
 * ADWIN's window of recent values (Bifet and Gavaldà 2007), in memory that grows with the logarithm of its width.
 * A bucket of level `i` sums up 2^i consecutive values. Plain data.
 */
export interface AdaptiveWindow {
  width: number;
  total: number;
  /** The sum of squared differences from the mean. */
  squares: number;
  untilSearch: number;
  /** Per level: the slot of its oldest bucket, and its number of buckets. */
  oldest: number[];
  counts: number[];
  /** Per level and slot: a bucket's total and its squares. */
  buckets: number[];
}

export function newAdaptiveWindow(): AdaptiveWindow {
  return { width: 0, total: 0, squares: 0, untilSearch: SEARCH_INTERVAL, oldest: [], counts: [], buckets: [] };
}

/** NaN for an empty window. */
export function windowMean({ total, width }: AdaptiveWindow): number {
  return total / width;
}

/** Adds a value, and drops old values for as long as their mean differs from that of the rest. Tells whether it dropped any. */
export function addToWindow(window: AdaptiveWindow, value: number, delta: number): boolean {
  const before = window.width++;
  if (before > 0) {
    const gap = value - window.total / before;
    window.squares += (before * gap * gap) / window.width;
  }
  window.total += value;
  addBucket(window, value);
  if (--window.untilSearch > 0) return false;
  window.untilSearch = SEARCH_INTERVAL;
  while (hasCut(window, delta)) dropOldestBucket(window);
  return window.width <= before;
}

function cellOf(level: number, slot: number): number {
  return 2 * (level * SLOTS + (slot & SLOT_MASK));
}

function addLevel({ oldest, counts, buckets }: AdaptiveWindow): void {
  oldest.push(0);
  counts.push(0);
  while (buckets.length < cellOf(counts.length, 0)) buckets.push(0);
}

function addBucket(window: AdaptiveWindow, value: number): void {
  const { oldest, counts, buckets } = window;
  let total = value;
  let squares = 0;
  for (let level = 0, size = 1; ; level++, size *= 2) {
    if (level === counts.length) addLevel(window);
    const slot = oldest[level];
    const cell = cellOf(level, slot + counts[level]);
    buckets[cell] = total;
    buckets[cell + 1] = squares;
    if (++counts[level] <= MOST_BUCKETS) return;
    const first = cellOf(level, slot);
    const second = cellOf(level, slot + 1);
    const gap = buckets[first] - buckets[second];
    total = buckets[first] + buckets[second];
    squares = buckets[first + 1] + buckets[second + 1] + (gap * gap) / (2 * size);
    oldest[level] = (slot + 2) & SLOT_MASK;
    counts[level] -= 2;
  }
}

function dropOldestBucket(window: AdaptiveWindow): void {
  const { oldest, counts, buckets } = window;
  const level = counts.length - 1;
  const size = 2 ** level;
  const cell = cellOf(level, oldest[level]);
  window.width -= size;
  window.total -= buckets[cell];
  const gap = buckets[cell] / size - windowMean(window);
  window.squares -= buckets[cell + 1] + (size * window.width * gap * gap) / (size + window.width);
  oldest[level] = (oldest[level] + 1) & SLOT_MASK;
  if (--counts[level] > 0) return;
  oldest.pop();
  counts.pop();
}

/** Whether the means on the two sides of some bucket boundary differ by more than the paper's bound (3.1). */
function hasCut({ width, total, squares, oldest, counts, buckets }: AdaptiveWindow, delta: number): boolean {
  const confidence = Math.log((2 * Math.log(width)) / delta);
  const spread = 2 * squares * confidence;
  let older = 0;
  let olderTotal = 0;
  for (let level = counts.length - 1, size = 2 ** level; level >= 0; level--, size /= 2) {
    for (let slot = oldest[level], end = slot + counts[level]; slot < end; slot++) {
      older += size;
      olderTotal += buckets[cellOf(level, slot)];
      const newer = width - older;
      const scaledGap = olderTotal * width - total * older;
      // A weaker form of the bound needs no division or root, and rules out nearly every boundary.
      if (scaledGap * scaledGap <= spread * older * newer || older < SHORTEST_SIDE || newer < SHORTEST_SIDE) continue;
      const reciprocals = 1 / (older - SIDE_DISCOUNT) + 1 / (newer - SIDE_DISCOUNT);
      const bound = Math.sqrt((spread / width) * reciprocals) + (2 / 3) * confidence * reciprocals;
      if (Math.abs(scaledGap) > bound * older * newer) return true;
    }
  }
  return false;
}
