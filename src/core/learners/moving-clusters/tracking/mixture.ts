/** A mixture of Student's t distributions with diagonal scales. Its long tails keep an outlier from moving it. */

const FREEDOM = 5;
/** Of a standardised input. */
export const LEAST_VARIANCE = 0.001;
/** A product of variances is moved into its logarithm before it could leave the range of a number. */
const [LARGE, SMALL] = [1e200, 1e-200];

/** Each group has the same number of consecutive components. Plain data. */
export interface Mixture {
  /** Inputs in a row. */
  size: number;
  /** By group (π). */
  shares: Float64Array;
  /** By component: its weight within its group (w). */
  weights: Float64Array;
  /** By component and input (μ and s). */
  means: Float64Array;
  variances: Float64Array;
}

/** How well each component of a mixture explains one row. The arrays are used again for the next. */
export class RowFit {
  /** By component: the chance that it made the row (r). */
  readonly chances: Float64Array;
  /** By group: the sum of its components' chances (R). */
  readonly groupChances: Float64Array;
  /** By component: how much the row counts towards its mean, which is less the further out it lies (u). */
  readonly pulls: Float64Array;
  /** By component: ln(1 + q / 5). */
  private readonly tails: Float64Array;
  /** By component: the part of its score that does not depend on the mean. */
  private readonly heights: Float64Array;
  private readonly otherScores: Float64Array;
  private readonly perGroup: number;
  private power = 0;

  constructor(private readonly mixture: Mixture) {
    const components = mixture.weights.length;
    this.chances = new Float64Array(components);
    this.pulls = new Float64Array(components);
    this.tails = new Float64Array(components);
    this.heights = new Float64Array(components);
    this.otherScores = new Float64Array(components);
    this.groupChances = new Float64Array(mixture.shares.length);
    this.perGroup = components / mixture.shares.length;
  }

  /** Fits the row that begins at `start`, and returns its log-likelihood. With `group`, no other can have made it. */
  fit(values: Float32Array, start: number, group = -1): number {
    const { size, shares, weights, means, variances } = this.mixture;
    const { chances, groupChances, perGroup } = this;
    for (let component = 0, owner = 0; component < chances.length; owner = Math.floor(++component / perGroup)) {
      const prior = shares[owner] * weights[component];
      let squares = 0;
      let present = 0;
      let volume = 1 / (prior * prior);
      let logVolume = 0;
      for (let at = 0, cell = component * size; at < size; at++, cell++) {
        const gap = values[start + at] - means[cell];
        if (Number.isNaN(gap)) continue;
        present++;
        squares += (gap * gap) / variances[cell];
        volume *= variances[cell];
        if (volume < LARGE && volume > SMALL) continue;
        logVolume += Math.log(volume);
        volume = 1;
      }
      this.power = (FREEDOM + present) / 2;
      this.pulls[component] = (FREEDOM + present) / (FREEDOM + squares);
      this.tails[component] = Math.log(1 + squares / FREEDOM);
      this.heights[component] = -0.5 * (logVolume + Math.log(volume));
      const isPossible = group < 0 || group === owner;
      chances[component] = isPossible ? this.heights[component] - this.power * this.tails[component] : -Infinity;
    }
    const likelihood = softmax(chances);
    for (let owner = 0, component = 0; owner < groupChances.length; owner++) {
      let total = 0;
      for (let at = 0; at < perGroup; at++) total += chances[component++];
      groupChances[owner] = total;
    }
    return likelihood;
  }

  /** The log-likelihood that the row just fitted would have with other means. */
  likelihoodAt(means: Float64Array, values: Float32Array, start: number): number {
    const { size, variances } = this.mixture;
    const { otherScores } = this;
    for (let component = 0; component < otherScores.length; component++) {
      let squares = 0;
      for (let at = 0, cell = component * size; at < size; at++, cell++) {
        const gap = values[start + at] - means[cell];
        if (!Number.isNaN(gap)) squares += (gap * gap) / variances[cell];
      }
      otherScores[component] = this.heights[component] - this.power * Math.log(1 + squares / FREEDOM);
    }
    return softmax(otherScores);
  }

  /** The mean of -ln u for the row just fitted. It is near 0 for rows that the mixture could have made. */
  misfit(): number {
    let total = 0;
    for (let at = 0; at < this.chances.length; at++) total += this.chances[at] * this.tails[at];
    return total - Math.log((2 * this.power) / FREEDOM);
  }
}

/** Below this, a score's chance is lost in the rounding of the largest. */
const NEGLIGIBLE = -36;

/** Turns scores into chances, and returns the logarithm of their sum of exponentials. */
function softmax(scores: Float64Array): number {
  let largest = Number.NEGATIVE_INFINITY;
  for (let at = 0; at < scores.length; at++) if (scores[at] > largest) largest = scores[at];
  let total = 0;
  for (let at = 0; at < scores.length; at++) {
    const gap = scores[at] - largest;
    scores[at] = gap === 0 ? 1 : gap < NEGLIGIBLE ? 0 : Math.exp(gap);
    total += scores[at];
  }
  for (let at = 0; at < scores.length; at++) scores[at] /= total;
  return largest + Math.log(total);
}
