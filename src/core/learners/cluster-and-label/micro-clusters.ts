import {
  FEATURE_KINDS,
  nearestRows,
  newStoredRows,
  type StoredRows,
  storeRow,
} from '../../../kernels/neighbours/index.js';
import type { Move } from '../../features/rescaling.js';
import { CLIP } from '../../features/scaler.js';
import type { Growth } from '../../features/standardised.js';
import { appending, widenMatrix, widenVector } from '../../features/widening.js';
import { argmax } from '../../support/arrays.js';

/** A centre is the mean of about this many of its latest rows, and a label count covers about this many labels. */
const CENTRE_MEMORY = 200;
const LABEL_MEMORY = 50;
/** A cluster is moved elsewhere once it has won no row for this many rows per cluster. */
const IDLE_ROWS = 20;
/** A centre has been left behind when it is this many deviations from the middle of a column that has moved on. */
const STRAGGLING_INPUT = 2;

/** Online k-means with label counts. Plain data, which snapshots store as it is. */
export interface MicroClusters {
  centres: StoredRows;
  /** Per cluster: the rows that its centre averages, and the value of `rowsSeen` at its latest row. */
  sizes: Float64Array;
  lastRows: Float64Array;
  /** Clusters x classes. */
  labelCounts: Float64Array;
  rowsSeen: number;
}

export function newMicroClusters(capacity: number, inputs: number, classes: number): MicroClusters {
  return {
    centres: newStoredRows(new Uint8Array(inputs).fill(FEATURE_KINDS.unscaled), capacity),
    sizes: new Float64Array(capacity),
    lastRows: new Float64Array(capacity),
    labelCounts: new Float64Array(capacity * classes),
    rowsSeen: 0,
  };
}

function countsOf({ labelCounts, sizes }: MicroClusters, cluster: number): Float64Array {
  const classes = labelCounts.length / sizes.length;
  return labelCounts.subarray(cluster * classes, (cluster + 1) * classes);
}

function startCluster(clusters: MicroClusters, cluster: number, inputs: Float32Array, row: number): void {
  storeRow(clusters.centres, cluster, inputs, row * clusters.centres.kinds.length);
  clusters.sizes[cluster] = 1;
  clusters.lastRows[cluster] = clusters.rowsSeen;
  countsOf(clusters, cluster).fill(0);
}

function absorb(clusters: MicroClusters, cluster: number, inputs: Float32Array, row: number): void {
  const { centres, sizes, lastRows } = clusters;
  const { columns } = centres;
  const width = centres.kinds.length;
  sizes[cluster] = Math.min(CENTRE_MEMORY, sizes[cluster] + 1);
  lastRows[cluster] = ++clusters.rowsSeen;
  const step = 1 / sizes[cluster];
  for (let input = 0, cell = cluster; input < width; input++, cell += sizes.length) {
    columns[cell] += step * (inputs[row * width + input] - columns[cell]);
  }
}

/**
 * Moves the nearest centre towards each row. The first rows start the clusters. A cluster that has been idle for long
 * starts again at the row that is farthest from its centre, which is how the clusters follow a drift.
 */
export function addRows(clusters: MicroClusters, given: Float32Array): void {
  const { centres, lastRows } = clusters;
  const width = centres.kinds.length;
  const starting = Math.min(given.length / width, lastRows.length - centres.rows);
  for (let row = 0; row < starting; row++) startCluster(clusters, centres.rows++, given, row);
  const inputs = given.subarray(starting * width);
  if (inputs.length === 0) return;
  const { rows: nearest, distances } = nearestRows(centres, inputs);
  for (let row = 0; row < nearest.length; row++) absorb(clusters, nearest[row], inputs, row);
  for (let cluster = 0; cluster < lastRows.length; cluster++) {
    if (clusters.rowsSeen - lastRows[cluster] < IDLE_ROWS * lastRows.length) continue;
    const farthest = argmax(distances);
    if (distances[farthest] === 0) return;
    startCluster(clusters, cluster, inputs, farthest);
    distances[farthest] = 0;
  }
}

/** Counts each label in the cluster that is nearest to its row. Older labels there fade. */
export function addLabels(clusters: MicroClusters, inputs: Float32Array, labels: Uint16Array): void {
  nearestRows(clusters.centres, inputs).rows.forEach((cluster, row) => {
    const counts = countsOf(clusters, cluster);
    for (let label = 0; label < counts.length; label++) counts[label] *= 1 - 1 / LABEL_MEMORY;
    counts[labels[row]]++;
  });
}

/** Keeps each centre at the same place in the data when the scaling of the inputs moves. */
export function moveCentres({ centres, sizes }: MicroClusters, moves: readonly Move[]): void {
  for (const { input, factor, shift } of moves) {
    const column = centres.columns.subarray(input * sizes.length, input * sizes.length + centres.rows);
    column.set(column.map((value) => Math.max(-CLIP, Math.min(CLIP, factor * value + shift))));
  }
}

/** The clusters that a moving column has left behind count as idle at once. */
export function releaseStragglers({ centres, lastRows }: MicroClusters, moves: readonly Move[]): void {
  for (const { input, shift } of moves) {
    for (let cluster = 0; cluster < centres.rows; cluster++) {
      const lag = Math.sign(shift) * centres.columns[input * lastRows.length + cluster];
      if (lag > STRAGGLING_INPUT) lastRows[cluster] = Number.NEGATIVE_INFINITY;
    }
  }
}

/** No cluster has had a row of a new category, or a label of a new class. */
export function widenClusters(clusters: MicroClusters, { plainInputs, classes }: Growth): void {
  const { centres } = clusters;
  const all = appending(clusters.sizes.length);
  centres.columns = widenMatrix(centres.columns, plainInputs, all);
  centres.kinds = widenVector(centres.kinds, plainInputs, FEATURE_KINDS.unscaled);
  clusters.labelCounts = widenMatrix(clusters.labelCounts, all, classes);
}
