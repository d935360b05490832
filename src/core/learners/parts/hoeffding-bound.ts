/**
 * Hoeffding's bound for two independent samples from one distribution whose values span `range`:
 * the first mean exceeds the second by more than this with probability at most `delta`.
 */
export function twoSampleBound(range: number, first: number, second: number, delta: number): number {
  return range * Math.sqrt(((first + second) / (2 * first * second)) * Math.log(1 / delta));
}
