// Labels are int16, with -1 for none. Nothing here branches on a class, which mixed classes would mispredict.

export { countKeys, mergeCounts, scoreKeys } from './scoring/histogram';

/** Writes each row's class with the largest score, the first of equals, as int16. Fails on a score that is not finite. */
export function bestClasses(scores: usize, rows: usize, classes: usize, best: usize): bool {
  let finite = 1;
  for (let row: usize = 0; row < rows; row++) {
    let top = i32.MIN_VALUE;
    let winner = 0;
    for (let label: usize = 0; label < classes; label++) {
      const bits = load<i32>(scores + (row * classes + label) * 4);
      const size = bits & 0x7fffffff;
      const rank = (size ^ (bits >> 31)) - (bits >> 31);
      finite &= i32(size < 0x7f800000);
      winner += (i32(label) - winner) & -i32(rank > top);
      top += (rank - top) & -i32(rank > top);
    }
    store<i16>(best + row * 2, i16(winner));
  }
  return finite !== 0;
}

/** Writes three int32: how many guesses there are, how many of those rows have a label, and on how many they agree. */
export function compareLabels(guesses: usize, labels: usize, rows: usize, counts: usize): void {
  let given = 0;
  let checked = 0;
  let correct = 0;
  for (let row: usize = 0; row < rows; row += 8) {
    const guess = v128.load(guesses + row * 2);
    const label = v128.load(labels + row * 2);
    const present = ~i16x8.bitmask(guess) & ((1 << min(8, i32(rows - row))) - 1);
    given += popcnt(present);
    checked += popcnt(present & ~i16x8.bitmask(label));
    correct += popcnt(present & i16x8.bitmask(i16x8.eq(guess, label)));
  }
  store<i32>(counts, given);
  store<i32>(counts, checked, 4);
  store<i32>(counts, correct, 8);
}
