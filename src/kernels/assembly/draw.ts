// Draws rows at random for labelling. Labels are int16, with -1 for none.

/** Writes the labelled rows as uint32, ascending, and returns their number. */
export function listLabelled(labels: usize, rows: u32, queue: usize): u32 {
  let count: u32 = 0;
  let row: u32 = 0;
  for (; row + 8 <= rows && i16x8.bitmask(v128.load(labels + row * 2)) === 0; row += 8, count += 8) {
    const first = i32x4.add(i32x4.splat(row), i32x4(0, 1, 2, 3));
    v128.store(queue + count * 4, first);
    v128.store(queue + count * 4, i32x4.add(first, i32x4.splat(4)), 16);
  }
  for (; row < rows; row++) {
    store<u32>(queue + count * 4, row);
    const label = i32(load<i16>(labels + row * 2));
    count += u32(label >= 0);
  }
  return count;
}

/**
 * Takes the first `count` steps of a Fisher-Yates shuffle of `queue`, one random uint32 of `words` for each, and sets
 * the bits of the rows that they pick in `marks`. The arithmetic is that of `Random.shuffle`.
 */
export function markDrawn(queue: usize, size: u32, words: usize, count: u32, marks: usize): void {
  for (let at: u32 = 0; at < count; at++) {
    const uniform = f64(load<u32>(words + at * 4)) * (1.0 / 4294967296.0);
    const other = queue + (at + u32(i64(uniform * f64(size - at)))) * 4;
    const row = load<u32>(other);
    store<u32>(other, load<u32>(queue + at * 4));
    const cell = marks + (row >> 3);
    store<u8>(cell, u32(load<u8>(cell)) | (u32(1) << (row & 7)));
  }
}

/** Writes the marked rows from `start` up to `end`, counted from `start`, and their labels. Returns their number. */
export function listMarked(marks: usize, labels: usize, start: u32, end: u32, rows: usize, chosenLabels: usize): u32 {
  let count: u32 = 0;
  for (let base = start & ~63; base < end; base += 64) {
    for (let bits = load<u64>(marks + (base >> 3)); bits !== 0; bits &= bits - 1) {
      const row = base + u32(ctz(bits));
      store<u32>(rows + count * 4, row - start);
      store<i16>(chosenLabels + count * 2, load<i16>(labels + row * 2));
      count += u32(row - start < end - start);
    }
  }
  return count;
}
