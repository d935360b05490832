// Labels are int16, with -1 for none. Nothing here branches on a class, which mixed classes would mispredict.

export { areasUnderCurves } from './scoring/areas';
export { countExactKeys, countWideKeys, mergeCounts, mirroredKey, scoreKeys, widenBins } from './scoring/histogram';
export { sumProbabilities } from './scoring/probabilities';

/** `bestClasses` for two classes and a multiple of four rows. */
function bestOfTwo(scores: usize, rows: usize, best: usize): i32 {
  let largest = i32x4.splat(0);
  for (let row: usize = 0; row < rows; row += 4) {
    const low = v128.load(scores + row * 8);
    const high = v128.load(scores + row * 8, 16);
    const secondWins = f32x4.gt(v128.shuffle<f32>(low, high, 1, 3, 5, 7), v128.shuffle<f32>(low, high, 0, 2, 4, 6));
    v128.store64_lane(best + row * 2, i16x8.abs(i16x8.narrow_i32x4_s(secondWins, secondWins)), 0);
    largest = i32x4.max_s(largest, i32x4.max_s(f32x4.abs(low), f32x4.abs(high)));
  }
  return i32(i32x4.all_true(i32x4.lt_s(largest, i32x4.splat(0x7f800000))));
}

/** Writes each row's class with the largest score, the first of equals, as int16. Fails on a score that is not finite. */
export function bestClasses(scores: usize, rows: usize, classes: usize, best: usize): bool {
  const paired: usize = classes === 2 ? rows & ~3 : 0;
  let finite = bestOfTwo(scores, paired, best);
  for (let row = paired; row < rows; row++) {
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

/** Writes four int32, the confusion matrix of the labelled rows for two classes: actual class by predicted class. */
export function countTwoClasses(predicted: usize, labels: usize, rows: usize, counts: usize): void {
  let labelled = 0;
  let actualOnes = 0;
  let predictedOnes = 0;
  let both = 0;
  for (let row: usize = 0; row < rows; row += 8) {
    const label = v128.load(labels + row * 2);
    const present = ~i16x8.bitmask(label) & ((1 << min(8, i32(rows - row))) - 1);
    const isOne = present & i16x8.bitmask(i16x8.shl(label, 15));
    const saysOne = present & i16x8.bitmask(i16x8.shl(v128.load(predicted + row * 2), 15));
    labelled += popcnt(present);
    actualOnes += popcnt(isOne);
    predictedOnes += popcnt(saysOne);
    both += popcnt(isOne & saysOne);
  }
  store<i32>(counts, labelled - actualOnes - predictedOnes + both);
  store<i32>(counts, predictedOnes - both, 4);
  store<i32>(counts, actualOnes - both, 8);
  store<i32>(counts, both, 12);
}
