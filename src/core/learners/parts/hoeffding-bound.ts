/**
 * Hoeffding's bound: the mean of `count` independent values that span `range` exceeds its expectation by more than this
 * with probability at most `delta`.
 */
export function hoeffdingBound(range: number, count: number, delta: number): number {
  return range * Math.sqrt(Math.log(1 / delta) / (2 * count));
}

/** The same bound for the difference between the means of two samples, of sizes `first` and `second`. */
export function twoSampleBound(range: number, first: number, second: number, delta: number): number {
  return hoeffdingBound(range, (first * second) / (first + second), delta);
}
