/**
 * `piece` holds the rows from `start` up to `end`, of `rowBytes` each. Copies those that `chosen` lists, from its entry
 * `first` on, to the same entries' rows of `target`. Returns the first entry that is left. It may write 15 bytes too many.
 */
export function gatherRows(
  piece: usize,
  start: u32,
  end: u32,
  rowBytes: u32,
  chosen: usize,
  first: u32,
  count: u32,
  target: usize,
): u32 {
  let at = first;
  for (; at < count && load<u32>(chosen + at * 4) < end; at++) {
    const from = piece + (load<u32>(chosen + at * 4) - start) * rowBytes;
    const to = target + at * rowBytes;
    for (let byte: u32 = 0; byte < rowBytes; byte += 16) v128.store(to + byte, v128.load(from + byte));
  }
  return at;
}
