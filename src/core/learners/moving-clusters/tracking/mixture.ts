/** A mixture of Student's t distributions with diagonal scales. Its long tails keep an outlier from moving it. */
import { argmax } from '../../../support/arrays.js';

const FREEDOM = 5;
/** Of a standardised input. */
export const LEAST_VARIANCE = 0.001;
/**
 * With up to this many inputs no density can leave the range of a number, so densities are worked out as they are. That
 * is several times faster than by their logarithms, which more inputs need.
 */
const FEW_INPUTS = 8;
/** A product of variances is moved into its logarithm before it could leave that range. */
const [LARGE, SMALL] = [1e200, 1e-200];
/** A component with a lower chance adds nothing to the misfit that could matter. */
const FAINT = 1e-6;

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
  /** By component: 1 + q / 5, where q is the squared distance in deviations. */
  private readonly tails: Float64Array;
  /** By component: the factor of its density that does not depend on the mean, or with many inputs its logarithm. */
  private readonly heights: Float64Array;
  private readonly otherTails: Float64Array;
  private readonly perGroup: number;
  private readonly hasFewInputs: boolean;
  /** The degrees of freedom plus the inputs that the row has. */
  private degrees = 0;
  /** The row's density is `total` times the exponential of `shift`. */
  private total = 0;
  private shift = 0;

  constructor(private readonly mixture: Mixture) {
    const components = mixture.weights.length;
    this.chances = new Float64Array(components);
    this.pulls = new Float64Array(components);
    this.tails = new Float64Array(components);
    this.heights = new Float64Array(components);
    this.otherTails = new Float64Array(components);
    this.groupChances = new Float64Array(mixture.shares.length);
    this.perGroup = components / mixture.shares.length;
    this.hasFewInputs = mixture.size <= FEW_INPUTS;
  }

  /** Fits the row that begins at `start`. With `group`, no other can have made it. */
  fit(values: Float32Array, start: number, group = -1): void {
    const { size, shares, weights, means, variances } = this.mixture;
    const { chances, groupChances, perGroup, heights, tails, pulls } = this;
    for (let owner = 0, component = 0; owner < shares.length; owner++) {
      const share = group < 0 || group === owner ? shares[owner] : 0;
      for (const end = component + perGroup; component < end; component++) {
        let squares = 0;
        let degrees = FREEDOM;
        let volume = 1;
        let logVolume = 0;
        for (let at = 0, cell = component * size; at < size; at++, cell++) {
          const gap = values[start + at] - means[cell];
          if (Number.isNaN(gap)) continue;
          degrees++;
          squares += (gap * gap) / variances[cell];
          volume *= variances[cell];
          if (volume < LARGE && volume > SMALL) continue;
          logVolume += Math.log(volume);
          volume = 1;
        }
        const height = (share * weights[component]) / Math.sqrt(volume);
        heights[component] = this.hasFewInputs ? height : Math.log(height) - logVolume / 2;
        tails[component] = 1 + squares / FREEDOM;
        pulls[component] = degrees / (FREEDOM + squares);
        this.degrees = degrees;
      }
    }
    this.weigh(tails, chances);
    const scale = 1 / this.total;
    for (let owner = 0, component = 0; owner < groupChances.length; owner++) {
      let total = 0;
      for (const end = component + perGroup; component < end; component++) {
        chances[component] *= scale;
        total += chances[component];
      }
      groupChances[owner] = total;
    }
  }

  /** Of the row just fitted, as a logarithm. */
  likelihood(): number {
    return this.shift + Math.log(this.total);
  }

  /** How much higher that is than it would be with other means. */
  gainOver(means: Float64Array, values: Float32Array, start: number): number {
    const { size, variances } = this.mixture;
    const { otherTails, total, shift } = this;
    for (let component = 0; component < otherTails.length; component++) {
      let squares = 0;
      for (let at = 0, cell = component * size; at < size; at++, cell++) {
        const gap = values[start + at] - means[cell];
        if (!Number.isNaN(gap)) squares += (gap * gap) / variances[cell];
      }
      otherTails[component] = 1 + squares / FREEDOM;
    }
    this.weigh(otherTails, otherTails);
    const gain = shift - this.shift + Math.log(total / this.total);
    this.total = total;
    this.shift = shift;
    return gain;
  }

  /** The mean of -ln u for the row just fitted. It is near 0 for rows that the mixture could have made. */
  misfit(): number {
    const { chances, pulls } = this;
    let total = 0;
    for (let at = 0; at < chances.length; at++) if (chances[at] > FAINT) total -= chances[at] * Math.log(pulls[at]);
    return total;
  }

  /** Fills `densities` with each component's height times its tail to the power of -degrees / 2, and sets `total` and `shift`. */
  private weigh(tails: Float64Array, densities: Float64Array): void {
    const { heights, degrees } = this;
    let total = 0;
    if (this.hasFewInputs) {
      for (let at = 0; at < tails.length; at++) {
        let power = degrees & 1 ? Math.sqrt(tails[at]) : 1;
        for (let left = degrees >> 1; left > 0; left--) power *= tails[at];
        densities[at] = heights[at] / power;
        total += densities[at];
      }
    } else {
      for (let at = 0; at < tails.length; at++) densities[at] = heights[at] - (degrees / 2) * Math.log(tails[at]);
      this.shift = densities[argmax(densities)];
      for (let at = 0; at < tails.length; at++) {
        densities[at] = Math.exp(densities[at] - this.shift);
        total += densities[at];
      }
    }
    this.total = total;
  }
}
