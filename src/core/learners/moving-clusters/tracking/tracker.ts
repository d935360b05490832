/** Moves a mixture along with the rows, and needs no labels for it. */
import { argmax } from '../../../support/arrays.js';
import { LEAST_VARIANCE, type Mixture, RowFit } from './mixture.js';

/** How many rows each running mean looks back over. Those of a group or a component count only its own rows. */
const MEMORY = { centre: 30, speed: 300, acceleration: 60, mean: 100, variance: 200, weight: 500 };
/** The same, in rows of the stream for each group. */
const MEMORY_PER_GROUP = { misfit: 10, recent: 50, share: 1000 };
const LEAST_CHANCE = 0.001;
const LEAST_WEIGHT = 0.05;
const LARGEST_MISFIT = 3;
/** Beyond these, the rows no longer come from the groups, or no longer in their usual shares. */
const LOST = { misfit: 0.6, shareDivergence: 0.08 };

/** Plain data. */
export interface TrackerState {
  mixture: Mixture;
  /** By group and input: how far the group moves in one row. */
  velocities: Float64Array;
  /** The means as they were when labels last came. */
  frozenMeans: Float64Array;
  /** By group: its share of the latest rows. */
  recentShares: Float64Array;
  /** Rows so far. */
  age: number;
  /** How much better the latest rows fit the means than the frozen ones, in log-likelihood. */
  moved: number;
  misfit: number;
}

export function newTrackerState(mixture: Mixture, age: number): TrackerState {
  const { size, shares, means } = mixture;
  const velocities = new Float64Array(shares.length * size);
  return { mixture, velocities, frozenMeans: means.slice(), recentShares: shares.slice(), age, moved: 0, misfit: 0 };
}

export class Tracker {
  readonly fit: RowFit;
  /** The weight of one row in the means over the latest rows. */
  readonly rate: number;

  constructor(readonly state: TrackerState) {
    this.fit = new RowFit(state.mixture);
    this.rate = 1 / (MEMORY_PER_GROUP.recent * state.mixture.shares.length);
  }

  /** Moves towards the row that begins at `start`, and returns the group that it most likely came from. */
  follow(values: Float32Array, start: number): number {
    const { state, fit } = this;
    const groups = state.mixture.shares.length;
    fit.fit(values, start);
    const gain = fit.gainOver(state.frozenMeans, values, start);
    state.moved += this.rate * (gain - state.moved);
    state.misfit += (Math.min(LARGEST_MISFIT, fit.misfit()) - state.misfit) / (MEMORY_PER_GROUP.misfit * groups);
    state.age++;
    for (let group = 0; group < groups; group++) this.moveGroup(group, values, start);
    return argmax(fit.groupChances);
  }

  freeze(): void {
    this.state.frozenMeans.set(this.state.mixture.means);
    this.state.moved = 0;
  }

  isLost(): boolean {
    const { recentShares, mixture, misfit } = this.state;
    if (misfit > LOST.misfit) return true;
    // The divergence is at most the chi-squared distance, which needs no logarithms and is nearly always small.
    let bound = 0;
    for (let at = 0; at < recentShares.length; at++)
      bound += (recentShares[at] - mixture.shares[at]) ** 2 / mixture.shares[at];
    if (bound <= LOST.shareDivergence) return false;
    const terms = recentShares.map((share, group) => share && share * Math.log(share / mixture.shares[group]));
    return terms.reduce((total, term) => total + term) > LOST.shareDivergence;
  }

  /** The two components share one quick step and one velocity. Each also takes a slow step of its own, which gives the shape. */
  private moveGroup(group: number, values: Float32Array, start: number): void {
    const { mixture, velocities, recentShares, age } = this.state;
    const { size, shares, weights, means, variances } = mixture;
    const { chances, pulls } = this.fit;
    const chance = this.fit.groupChances[group];
    const first = 2 * group;
    const varianceRate = 1 / Math.min(MEMORY.variance, 10 + age / weights.length);
    for (let at = 0; at < size; at++) {
      const value = values[start + at];
      let step = 0;
      for (let component = first; component < first + 2; component++) {
        if (chances[component] < LEAST_CHANCE || Number.isNaN(value)) continue;
        const cell = component * size + at;
        const gap = value - means[cell];
        const pull = chances[component] * pulls[component] * gap;
        const change = varianceRate * (pull * gap - chances[component] * variances[cell]);
        variances[cell] = Math.max(LEAST_VARIANCE, variances[cell] + change);
        means[cell] += pull / MEMORY.mean;
        step += pull / MEMORY.centre;
      }
      const axis = group * size + at;
      velocities[axis] += shares[group] * (step / MEMORY.acceleration - velocities[axis] / MEMORY.speed);
      means[first * size + at] += step + velocities[axis];
      means[(first + 1) * size + at] += step + velocities[axis];
    }
    for (let component = first; component < first + 2; component++) {
      const target = (1 - 2 * LEAST_WEIGHT) * chances[component] + chance * LEAST_WEIGHT;
      weights[component] += (target - chance * weights[component]) / MEMORY.weight;
    }
    const target = (1 - LEAST_CHANCE) * chance + LEAST_CHANCE / shares.length;
    shares[group] +=
      (target - shares[group]) / Math.min(age + 5 * shares.length, MEMORY_PER_GROUP.share * shares.length);
    recentShares[group] += this.rate * (chance - recentShares[group]);
  }
}
