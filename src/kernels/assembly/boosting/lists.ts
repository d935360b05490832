// Lists of row numbers, each a u32. Callers write a flag byte for each row, by which four rows are then moved at once.

/** For each of the 16 ways to flag four rows, the shuffle that moves the flagged ones to the front. */
const SHUFFLES = memory.data(256, 16);

export function prepareShuffles(): void {
  for (let flags: usize = 0; flags < 16; flags++) {
    let target = SHUFFLES + flags * 16;
    for (let lane: u32 = 0; lane < 4; lane++) {
      if (((flags >> lane) & 1) === 0) continue;
      store<u32>(target, 0x03020100 + 0x04040404 * lane);
      target += 4;
    }
  }
}

function copyFour(rows: v128, mask: i32, target: usize): usize {
  v128.store(target, i8x16.swizzle(rows, v128.load(SHUFFLES + usize(mask) * 16)));
  return target + usize(popcnt(mask)) * 4;
}

/**
 * Copies the rows of a list whose flag byte equals `wanted` to `target`, in order, and returns the end of the copy.
 * `target` may be the list itself. Otherwise it needs room for three rows more.
 */
export function copyFlagged(list: usize, count: usize, flags: usize, wanted: u8, target: usize): usize {
  let at: usize = 0;
  for (; at + 16 <= count; at += 16) {
    const mask = i8x16.bitmask(i8x16.eq(v128.load(flags + at), i8x16.splat(wanted)));
    const rows = list + at * 4;
    target = inline.always(copyFour(v128.load(rows), mask & 15, target));
    target = inline.always(copyFour(v128.load(rows, 16), (mask >> 4) & 15, target));
    target = inline.always(copyFour(v128.load(rows, 32), (mask >> 8) & 15, target));
    target = inline.always(copyFour(v128.load(rows, 48), mask >> 12, target));
  }
  for (; at < count; at++) {
    store<u32>(target, load<u32>(list + at * 4));
    target += usize(load<u8>(flags + at) === wanted) * 4;
  }
  return target;
}
