import { TOLERANCE } from './node.js';

let table = new Float64Array(0);

/** A table of `term` for the whole numbers up to at least `most`. `term` uses the table once it exists. */
export function wholeTerms(most: number): Float64Array {
  if (table.length <= most) {
    table = new Float64Array(2 * most + 1);
    for (let count = 2; count < table.length; count++) table[count] = count * Math.log2(count);
  }
  return table;
}

/** w log2 w. The entropy of some weights, times their sum, is the term of the sum minus the terms of the weights. */
export function term(weight: number): number {
  const whole = weight | 0;
  if (whole === weight && whole >>> 0 < table.length) return table[whole];
  return weight < TOLERANCE ? 0 : weight * Math.log2(weight);
}

/** The rows without a value count as one more branch. */
export function gainRatio(gain: number, weight: number, known: number, branchTerms: number): number {
  const information = term(weight) - branchTerms - term(weight - known);
  return information < TOLERANCE ? 0 : (gain * weight) / information;
}
