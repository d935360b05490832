import { integerOption } from '../../../settings/options.js';
import { Random } from '../../../support/random.js';
import { defineLearner } from '../../definition.js';
import { spreadRows, squaredDistance } from '../inputs.js';
import { type Adapted, type Points, PoolLearner, type PoolMethod, windowOption } from './pool-learner.js';

const MOST_ROUNDS = 100;

interface Centroid {
  values: Float32Array;
  label: number;
}

/** The next clustering starts from the `last`, and its clusters may also take their classes from the `others`. */
interface Centroids {
  last: Centroid[];
  others: Centroid[];
}

/** The place of the point that is nearest to the row that begins at `start`. */
function nearest(points: readonly Float32Array[], values: Float32Array, start = 0): number {
  let [best, least] = [0, Number.POSITIVE_INFINITY];
  for (let at = 0; at < points.length; at++) {
    const distance = squaredDistance(points[at], 0, values, start, points[at].length);
    if (distance >= least) continue;
    best = at;
    least = distance;
  }
  return best;
}

const rowsOf = ({ values, size, labels }: Points): Float32Array[] =>
  Array.from(labels, (_, row) => values.subarray(row * size, (row + 1) * size));

/** Lloyd's algorithm. A centre without rows stays where it is. */
function kMeans({ values, size, labels }: Points, starts: readonly Float32Array[]): Float32Array[] {
  const owners = new Int32Array(labels.length).fill(-1);
  let centres = [...starts];
  for (let round = 0, hasMoved = true; hasMoved && round < MOST_ROUNDS; round++) {
    const [sums, counts] = [centres.map(() => new Float64Array(size)), centres.map(() => 0)];
    hasMoved = false;
    for (let row = 0; row < owners.length; row++) {
      const owner = nearest(centres, values, row * size);
      hasMoved ||= owner !== owners[row];
      owners[row] = owner;
      counts[owner]++;
      for (let at = 0; at < size; at++) sums[owner][at] += values[row * size + at];
    }
    centres = centres.map((centre, at) =>
      counts[at] ? Float32Array.from(sums[at], (total) => total / counts[at]) : centre,
    );
  }
  return centres;
}

function median(values: number[]): number {
  const sorted = Float64Array.from(values).sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** Each class's median or, for more clusters than classes, centres by k-means with the class of their nearest row. */
function firstCentroids(training: Points, clusters: number, random: Random): Centroid[] {
  const rows = rowsOf(training);
  const classes = [...new Set(training.labels)];
  if (clusters <= classes.length) {
    return classes.map((label) => {
      const own = rows.filter((_, row) => training.labels[row] === label);
      return { values: own[0].map((_, at) => median(own.map((row) => row[at]))), label };
    });
  }
  const starts = spreadRows(
    training.values,
    training.size,
    clusters,
    random,
    (centre, row) => centre >= classes.length || training.labels[row] === classes[centre],
  );
  const centres = kMeans(
    training,
    starts.map((row) => rows[row]),
  );
  return centres.map((values) => ({ values, label: training.labels[nearest(rows, values)] }));
}

/** Clusters the pool, and gives each cluster the class of the nearest earlier centroid. */
function adapt(pool: Points, training: Points, { last, others }: Centroids): Adapted<Centroids> {
  const past = [...others, ...last];
  const places = past.map(({ values }) => values);
  const current: Centroid[] = [];
  const halfway: Centroid[] = [];
  for (const values of kMeans(pool, places.slice(others.length))) {
    const { values: before, label } = past[nearest(places, values)];
    current.push({ values, label });
    halfway.push({ values: values.map((value, at) => (value + before[at]) / 2), label });
  }
  const both = [...current, ...halfway];
  const points = both.map(({ values }) => values);
  const labels = pool.labels.map((_, row) => both[nearest(points, pool.values, row * pool.size)].label);
  const agrees = labels.every((label, row) => label === pool.labels[row]) && training.labels.length >= labels.length;
  return agrees
    ? { rows: [], labels, memory: { last: halfway, others: [] } }
    : { rows: [...labels.keys()], labels, memory: { last: halfway, others: current } };
}

/**
 * Stream classification guided by clustering (Souza, Silva, Gama and Batista 2015), with one nearest neighbour. Each pool
 * of unlabelled rows is clustered, the clusters inherit their classes from the earlier ones, and its rows become the
 * training rows.
 *
 *     wescatter run clusters --learner scargc --warmup 500 --labels 0 --batch-size 100
 */
export const scargc = defineLearner({
  name: 'scargc',
  summary: 'SCARGC: follows clusters by k-means once the labels have stopped',
  options: {
    clusters: integerOption(0, [0, 1000], 'The number of clusters; 0 means one for each class'),
    pool: integerOption(300, [2, 100_000], 'The unlabelled rows that are clustered together'),
    window: windowOption,
  },
  defaultLabels: 0.01,
  givesProbabilities: false,
  tuning: { pool: [100, 300] },
  create(schema, { clusters, pool, window }, seed, snapshot) {
    const method: PoolMethod<Centroids> = {
      neighbours: 1,
      poolRows: pool,
      window,
      adapt(rows, training, past) {
        // A class that has lost its clusters, or is new, gets one again if bought labels have put it in the training rows.
        const hasAll = past && training.labels.every((label) => past.last.some((centroid) => centroid.label === label));
        const first = (): Centroids => ({
          last: firstCentroids(training, clusters, new Random(seed, 'scargc')),
          others: [],
        });
        return adapt(rows, training, hasAll ? past : first());
      },
    };
    return new PoolLearner(schema, method, snapshot);
  },
});
