import { padded } from '../memory/heap.js';
import { type BinnedColumn, BLOCK_ROWS, binBlock } from './bins.js';
import { type Forest, lanesFor, repeatRow, setShape, treeBytes } from './forest.js';
import { type BoostingHeap, newBoostingHeap } from './kernels.js';

export interface TrainingSet {
  features: Float32Array;
  labels: Uint16Array;
  classes: number;
  columns: BinnedColumn[];
  /** What the loss of each class's rows is multiplied by. Default: 1. */
  classWeights?: Float32Array;
}

export interface BoostingSettings {
  rounds: number;
  /** From 2 to 255. */
  leaves: number;
  rate: number;
  l2: number;
  leafRows: number;
  featureShare: number;
  /** A row whose error is below this takes part in a tree's search for splits only by chance. */
  sampleBelow: number;
  /** Where that would leave more rows than this, they are all sampled more thinly. */
  searchedRows: number;
  seed: number;
}

/** The score of a lane that only pads a row. */
const NO_CLASS = -1e30;

let trainingHeap: BoostingHeap | undefined;

/** The bytes of one row's statistics, or one bin's. Beyond 30 classes they are a sketch; see `assembly/boosting/loss.ts`. */
function statisticBytes(classes: number): number {
  return 4 * padded(Math.min(classes, 30) + 2, 4);
}

/** An upper bound on the memory that one thread fits in. `bins` counts those of all columns. */
export function trainingBytes(rows: number, width: number, bins: number, classes: number, leaves: number): number {
  const rowBytes = 8 * width + 48 + 8 * lanesFor(classes) + statisticBytes(classes);
  return rows * rowBytes + leaves * (bins + 512) * statisticBytes(classes);
}

/** The logarithms of the classes' weighted shares, as scores. */
function startingScores({ labels, classes, classWeights }: TrainingSet): Float32Array {
  const counts = new Float64Array(classes).fill(1 / classes);
  for (let row = 0; row < labels.length; row++) counts[labels[row]] += classWeights?.[labels[row]] ?? 1;
  if (classes === 2) return Float32Array.of(Math.log(counts[1] / counts[0]));
  return Float32Array.from({ length: lanesFor(classes) }, (_, at) => (at < classes ? Math.log(counts[at]) : NO_CLASS));
}

/** Where a fit keeps its arrays. A column of bins, and each array with a value per row, has `stride` rows. */
function allocateFit(heap: BoostingHeap, data: TrainingSet, settings: BoostingSettings, stride: number) {
  const { classes, columns, labels, classWeights = new Float32Array(classes).fill(1) } = data;
  const lanes = lanesFor(classes);
  return {
    bins: heap.allocate(columns.length * stride),
    columnTable: heap.put(Uint8Array.from(columns.flatMap(({ bins, nominal }) => [bins, +nominal]))),
    labels: heap.put(labels),
    classWeights: heap.put(classWeights),
    scores: heap.allocateZeros(4 * lanes * stride),
    probabilities: heap.allocate(4 * lanes * stride),
    sample: heap.allocate(4 * stride),
    statistics: heap.allocate(statisticBytes(classes) * stride),
    rowLeaves: heap.allocate(stride),
    leafSums: heap.allocate(8 * lanes * settings.leaves),
    trees: heap.allocateZeros(settings.rounds * treeBytes(classes, settings.leaves)),
  };
}

function binRows(heap: BoostingHeap, { features, labels, columns }: TrainingSet, bins: number, stride: number): void {
  const top = heap.top;
  const tables = columns.map(({ table }) => heap.put(table));
  const width = features.length / labels.length;
  const values = heap.allocate(4 * width * Math.min(labels.length, BLOCK_ROWS));
  for (let first = 0; first < labels.length; first += BLOCK_ROWS) {
    const rows = Math.min(BLOCK_ROWS, labels.length - first);
    heap.copyFloats(values, features, first * width, rows * width);
    binBlock(heap, columns, tables, { values, width, rows, bins: bins + first, stride });
  }
  heap.top = top;
}

/**
 * Gradient boosting of the log loss, one tree at a time. Each tree serves all classes, with a vector of scores in each
 * leaf. Without a column to split on, the forest has no trees.
 */
export function fitForest(data: TrainingSet, settings: BoostingSettings): Forest {
  trainingHeap ??= newBoostingHeap();
  const heap = trainingHeap;
  const { kernels } = heap;
  const { classes, columns } = data;
  const { leaves, rate, l2, leafRows, featureShare, sampleBelow, searchedRows } = settings;
  const rows = data.labels.length;
  const stride = padded(rows, 64);
  const rounds = columns.length > 0 ? settings.rounds : 0;
  const size = treeBytes(classes, leaves);
  heap.reset();
  const at = allocateFit(heap, data, settings, stride);
  const { bins, labels, scores, probabilities, sample, statistics, rowLeaves } = at;
  binRows(heap, data, bins, stride);
  setShape(heap, classes, leaves);
  kernels.seedRandom(settings.seed);
  kernels.setClassWeights(at.classWeights);
  heap.allocate(kernels.setGrowth(bins, stride, at.columnTable, columns.length, statistics, l2, leafRows, heap.top));
  const start = startingScores(data);
  repeatRow(start, heap.f32(scores, rows * lanesFor(classes)));

  // A row is searched with the chance error / this. It follows from the size of the last tree's sample.
  let certainAbove = sampleBelow * Math.max(1, rows / searchedRows);
  for (let tree = at.trees; tree < at.trees + rounds * size; tree += size) {
    kernels.toProbabilities(scores, rows, probabilities);
    const sampled = kernels.sampleRows(probabilities, labels, rows, certainAbove, sample, rowLeaves, statistics);
    certainAbove = Math.max(sampleBelow, (certainAbove * sampled) / searchedRows);
    kernels.growTree(tree, sample, sampled, Math.ceil(featureShare * columns.length));
    kernels.routeRows(tree, bins, stride, rows, rowLeaves);
    kernels.fitLeaves(tree, rowLeaves, probabilities, labels, rows, rate, l2, at.leafSums);
    kernels.addLeafValues(tree, rowLeaves, rows, scores);
  }
  return { classes, columns, start, rounds, leaves, trees: heap.u8(at.trees, rounds * size).slice() };
}
