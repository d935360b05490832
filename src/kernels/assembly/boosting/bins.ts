/**
 * Bins one column of a row-major matrix: 0 for a missing value, else 1 + the number of edges below it.
 * Four rows meet every edge at once, which beats a binary search that waits on each load. The edges are padded with
 * infinity to an even `size`, and up to three bytes past the last row's bin are written.
 */
export function binNumbers(values: usize, width: usize, rows: usize, edges: usize, size: usize, bins: usize): void {
  const pitch = width * 4;
  for (let row: usize = 0; row < rows; row += 4) {
    const first = values + row * pitch;
    const last = values + (rows - 1) * pitch;
    let four = v128.load32_splat(first);
    four = f32x4.replace_lane(four, 1, load<f32>(min(first + pitch, last)));
    four = f32x4.replace_lane(four, 2, load<f32>(min(first + 2 * pitch, last)));
    four = f32x4.replace_lane(four, 3, load<f32>(min(first + 3 * pitch, last)));
    // A comparison that holds gives -1.
    let count = i32x4.neg(f32x4.eq(four, four));
    for (let at = edges, end = edges + size * 4; at < end; at += 8) {
      count = i32x4.sub(
        count,
        i32x4.add(f32x4.lt(v128.load32_splat(at), four), f32x4.lt(v128.load32_splat(at, 4), four)),
      );
    }
    const halves = i16x8.narrow_i32x4_u(count, count);
    store<i32>(bins + row, i32x4.extract_lane(i8x16.narrow_i16x8_u(halves, halves), 0));
  }
}

/** Bins one column of category numbers through a table. What the table does not cover goes to bin 0. */
export function binCategories(values: usize, width: usize, rows: usize, table: usize, size: usize, bins: usize): void {
  for (let row: usize = 0; row < rows; row++) {
    const value = load<f32>(values + row * width * 4);
    store<u8>(bins + row, value >= 0 && value < f32(size) ? u8(load<f32>(table + usize(value) * 4)) : 0);
  }
}
