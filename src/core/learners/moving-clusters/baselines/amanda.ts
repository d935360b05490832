import { integerOption, numberOption } from '../../../settings/options.js';
import { argmax } from '../../../support/arrays.js';
import { defineLearner } from '../../definition.js';
import { squaredDistance } from '../inputs.js';
import { type Points, PoolLearner, type PoolMethod, windowOption } from './pool-learner.js';

/** Beyond this many squared bandwidths, a row adds nothing to another's density. */
const REACH = 40;
/** The time for a pool grows with the square of its rows. */
const MOST_POOL_ROWS = 2000;
const SPREADING_ROUNDS = 30;

/** The chosen rows, from the one with the highest density under a Gaussian kernel among them to the lowest. */
function byDensity({ values, size }: Points, rows: number[], bandwidth: number): number[] {
  const densities = new Float64Array(rows.length);
  for (let one = 0; one < rows.length; one++) {
    for (let other = 0; other < one; other++) {
      const distance = squaredDistance(values, rows[one] * size, values, rows[other] * size, size) / bandwidth ** 2;
      if (distance > REACH) continue;
      const density = Math.exp(-distance / 2);
      densities[one] += density;
      densities[other] += density;
    }
  }
  return [...rows.keys()].sort((a, b) => densities[b] - densities[a]).map((at) => rows[at]);
}

/** The core of each class: its densest rows, but no more than are left of the whole pool without the share `cut`. */
export function coreRows(pool: Points, cut: number, bandwidth: number): number[] {
  const room = new Map([...pool.labels].map((label) => [label, Math.ceil((1 - cut) * pool.labels.length)]));
  return byDensity(pool, [...pool.labels.keys()], bandwidth).filter((row) => {
    const left = room.get(pool.labels[row]) as number;
    room.set(pool.labels[row], left - 1);
    return left > 0;
  });
}

/** For each of the rows, the places among them of its `count` nearest others. */
function nearestAmong({ values, size }: Points, rows: number[], count: number): number[][] {
  return rows.map((row, own) => {
    const [places, distances]: number[][] = [[], []];
    for (let other = 0; other < rows.length; other++) {
      const distance = squaredDistance(values, row * size, values, rows[other] * size, size);
      if (other === own || distance >= distances[count - 1]) continue;
      let at = Math.min(places.length, count - 1);
      for (; at > 0 && distances[at - 1] > distance; at--) {
        places[at] = places[at - 1];
        distances[at] = distances[at - 1];
      }
      places[at] = other;
      distances[at] = distance;
    }
    return places;
  });
}

/**
 * The pool's classes once those of the chosen rows have spread along the graph of their neighbours, as in Zhou and others
 * (2004) with no weight on the first labels. A few rows of one class within a cluster of another take that one's class.
 */
export function spreadLabels(pool: Points, rows: number[], k: number): Int16Array {
  const neighbours = nearestAmong(pool, rows, k - 1);
  const classes = [...new Set(pool.labels)];
  const shares = classes.map((label) => {
    let share = Float64Array.from(rows, (row) => Number(pool.labels[row] === label));
    for (let round = 0; round < SPREADING_ROUNDS; round++) {
      const next = share.slice();
      for (let at = 0; at < next.length; at++) for (const other of neighbours[at]) next[at] += share[other];
      share = next;
    }
    return share;
  });
  const labels = pool.labels.slice();
  rows.forEach((row, at) => {
    labels[row] = classes[argmax(shares.map((share) => share[at]))];
  });
  return labels;
}

/**
 * AMANDA with a fixed cutting percentage (Ferreira, Zimbrão and Alvim 2019). It labels each pool of rows itself, and keeps
 * the densest rows of each class as the training rows for the next.
 *
 *     wescatter run clusters --learner amanda --warmup 500 --labels 0 --batch-size 100
 */
export const amanda = defineLearner({
  name: 'amanda',
  summary: 'AMANDA: follows the dense core of each class once the labels have stopped',
  options: {
    cut: numberOption(0.7, [0, 0.99], 'The core of a class has at most the rows of a pool without this share'),
    k: integerOption(11, [1, 100], 'The number of neighbours that vote, and among which labels spread'),
    bandwidth: numberOption(0.1, [0.001, 100], 'Of the density estimate, in standard deviations for each input'),
    pool: integerOption(150, [2, 10_000], 'Each batch is a pool, but smaller ones are joined up to this many rows'),
    window: windowOption,
  },
  defaultLabels: 0.01,
  givesProbabilities: false,
  tuning: { cut: [0.5, 0.7, 0.8] },
  create(schema, { cut, k, bandwidth, pool, window }, _seed, snapshot) {
    const method: PoolMethod<never> = {
      neighbours: k,
      poolRows: pool,
      mostPoolRows: Math.max(pool, MOST_POOL_ROWS),
      window,
      adapt(points) {
        const rows = coreRows(points, cut, bandwidth * Math.sqrt(points.size));
        return { rows, labels: k > 1 ? spreadLabels(points, rows, k) : points.labels };
      },
    };
    return new PoolLearner(schema, method, snapshot);
  },
});
