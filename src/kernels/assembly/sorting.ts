// A radix sort of float32, one byte at a time.

/** For each of a key's four bytes, an int32 for each of its values. */
const STARTS = memory.data(4 * 1024, 16);

/** Floats in ascending order have these keys in ascending order. */
function keyOf(bits: i32): u32 {
  return bits ^ ((bits >> 31) | i32.MIN_VALUE);
}

/** Adds 1 to a cell of `STARTS`, and returns what it held. */
function bump(byte: u32, key: u32): u32 {
  const cell = STARTS + byte * 1024 + ((key >> (8 * byte)) & 255) * 4;
  const held = load<u32>(cell);
  store<u32>(cell, held + 1);
  return held;
}

function distribute(from: usize, to: usize, count: usize, byte: u32): void {
  for (let cell = STARTS + byte * 1024, end = cell + 1024, start: u32 = 0; cell < end; cell += 4) {
    const size = load<u32>(cell);
    store<u32>(cell, start);
    start += size;
  }
  for (let at = from, end = from + count * 4; at < end; at += 4) {
    const bits = load<i32>(at);
    const key = keyOf(bits);
    store<i32>(to + inline.always(bump(byte, key)) * 4, bits);
  }
}

/** Sorts values that are not NaN in place. `spare` has room for as many. */
export function sortFloats(values: usize, spare: usize, count: usize): void {
  memory.fill(STARTS, 0, 4 * 1024);
  for (let at = values, end = values + count * 4; at < end; at += 4) {
    const key = keyOf(load<i32>(at));
    for (let byte: u32 = 0; byte < 4; byte++) inline.always(bump(byte, key));
  }
  distribute(values, spare, count, 0);
  distribute(spare, values, count, 1);
  distribute(values, spare, count, 2);
  distribute(spare, values, count, 3);
}
