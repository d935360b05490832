/** The smallest count at which the Poisson distribution function reaches a probability. */
export function poissonQuantile(mean: number, probability: number): number {
  let count = 0;
  let term = Math.exp(-mean);
  for (let below = term; below < probability; below += term) term *= mean / ++count;
  return count;
}
