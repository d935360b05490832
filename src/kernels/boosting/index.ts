import { wasm } from '../generated/boosting.js';
import { Heap, padded } from '../memory/heap.js';

/** Addresses and counts, all numbers. The AssemblyScript sources name and explain them. */
type Kernel = (...args: number[]) => number;
type Kernels = Record<
  | 'addLeafValues'
  | 'addTreesToRow'
  | 'binCategories'
  | 'binNumbers'
  | 'fitLeaves'
  | 'growTree'
  | 'routeRows'
  | 'sampleRows'
  | 'seedRandom'
  | 'setGrowth'
  | 'setShape'
  | 'toProbabilities',
  Kernel
>;

/** How one feature becomes a column of bins. Bin 0 is for missing values and unlisted categories. */
export interface Column {
  feature: number;
  nominal: boolean;
  /** At most 255, bin 0 included. */
  bins: number;
  /** Of a nominal feature, each category's bin. Else the edges, padded with infinity to an even number. */
  table: Float32Array;
}

/** Boosted trees. Plain data, and never changed. */
export interface Forest {
  classes: number;
  columns: Column[];
  /** The scores before the first tree. */
  start: Float32Array;
  rounds: number;
  /** The most leaves of a tree. */
  leaves: number;
  trees: Uint8Array;
}

export interface TrainingSet {
  features: Float32Array;
  labels: Uint16Array;
  classes: number;
  columns: Column[];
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
  seed: number;
}

/** A forest's addresses in the heap that predicts. */
interface PlacedForest {
  trees: number;
  start: number;
  tables: number[];
}

const SPLIT_BYTES = 12;
/** Rows predicted at a time, so that their bins and scores stay in the cache. */
const BLOCK_ROWS = 1024;
/** For fewer rows, walking down each tree beats trying every split. */
const FEWEST_ROUTED_ROWS = 8;
/** Forests stay in the heap between calls, until they fill this much of it. */
const PLACED_BYTES = 2 ** 24;
/** The score of a lane that only pads a row. */
const NO_CLASS = -1e30;

let trainingHeap: Heap<Kernels> | undefined;
let predictionHeap: Heap<Kernels> | undefined;
let placed = new WeakMap<Forest, PlacedForest>();

function lanesFor(classes: number): number {
  return classes === 2 ? 1 : padded(classes, 4);
}

function statisticBytes(classes: number): number {
  return 4 * padded(classes + 2, 4);
}

export function treeBytes(classes: number, leaves: number): number {
  return leaves * (SPLIT_BYTES + 4 * lanesFor(classes));
}

/** An upper bound on the memory that `fitForest` works in. `bins` counts those of all columns. */
export function trainingBytes(rows: number, width: number, bins: number, classes: number, leaves: number): number {
  return rows * (5 * width + 12 + 3 * statisticBytes(classes)) + leaves * (bins + 512) * statisticBytes(classes);
}

function setShape({ kernels }: Heap<Kernels>, classes: number, leaves: number): void {
  kernels.setShape(classes === 2 ? 1 : classes, lanesFor(classes), leaves);
}

/** The logarithms of the classes' shares, as scores. */
function startingScores({ labels, classes }: TrainingSet): Float32Array {
  const counts = new Float64Array(classes).fill(1 / classes);
  for (let row = 0; row < labels.length; row++) counts[labels[row]]++;
  if (classes === 2) return Float32Array.of(Math.log(counts[1] / counts[0]));
  return Float32Array.from({ length: lanesFor(classes) }, (_, at) => (at < classes ? Math.log(counts[at]) : NO_CLASS));
}

function repeatRow(row: Float32Array, matrix: Float32Array): void {
  matrix.set(row);
  for (let filled = row.length; filled < matrix.length; filled *= 2) matrix.copyWithin(filled, 0, filled);
}

/** Rows in a heap, and where their bins go: one column every `stride` bytes. */
interface Block {
  values: number;
  width: number;
  rows: number;
  bins: number;
  stride: number;
}

function binBlock({ kernels }: Heap<Kernels>, columns: Column[], tables: number[], block: Block): void {
  const { values, width, rows, bins, stride } = block;
  for (let at = 0; at < columns.length; at++) {
    const { feature, nominal, table } = columns[at];
    if (nominal) kernels.binCategories(values + 4 * feature, width, rows, tables[at], table.length, bins + at * stride);
    else kernels.binNumbers(values + 4 * feature, width, rows, tables[at], table.length, bins + at * stride);
  }
}

function binTrainingSet(heap: Heap<Kernels>, { features, labels, columns }: TrainingSet, stride: number): number {
  const bins = heap.allocate(columns.length * stride);
  const top = heap.top;
  const tables = columns.map(({ table }) => heap.put(table));
  const width = features.length / labels.length;
  const values = heap.allocate(4 * width * Math.min(labels.length, BLOCK_ROWS));
  for (let first = 0; first < labels.length; first += BLOCK_ROWS) {
    const rows = Math.min(BLOCK_ROWS, labels.length - first);
    heap.f32(values, rows * width).set(features.subarray(first * width, (first + rows) * width));
    binBlock(heap, columns, tables, { values, width, rows, bins: bins + first, stride });
  }
  heap.top = top;
  return bins;
}

/** Gradient boosting of the log loss. Each tree serves all classes, with a vector of scores in each leaf. */
export function fitForest(data: TrainingSet, settings: BoostingSettings): Forest {
  trainingHeap ??= new Heap(wasm);
  const heap = trainingHeap;
  const { kernels } = heap;
  const { classes, columns } = data;
  const { leaves, rate, l2, leafRows, featureShare, sampleBelow } = settings;
  const rounds = columns.length > 0 ? settings.rounds : 0;
  const [rows, stride, lanes] = [data.labels.length, padded(data.labels.length, 64), lanesFor(classes)];
  heap.reset();
  setShape(heap, classes, leaves);
  kernels.seedRandom(settings.seed);

  const bins = binTrainingSet(heap, data, stride);
  const labels = heap.put(data.labels);
  const [scores, probabilities] = [heap.allocateZeros(4 * lanes * stride), heap.allocate(4 * lanes * stride)];
  const [sample, statistics] = [heap.allocate(4 * rows), heap.allocate(statisticBytes(classes) * rows)];
  const [rowLeaves, leafSums] = [heap.allocate(stride), heap.allocate(8 * lanes * leaves)];
  const size = treeBytes(classes, leaves);
  const trees = heap.allocateZeros(rounds * size);
  const table = heap.put(Uint8Array.from(columns.flatMap(({ bins, nominal }) => [bins, +nominal])));
  heap.allocate(kernels.setGrowth(bins, stride, table, columns.length, statistics, l2, leafRows, heap.top));

  const start = startingScores(data);
  repeatRow(start, heap.f32(scores, rows * lanes));
  const drawn = Math.ceil(featureShare * columns.length);
  for (let tree = trees; tree < trees + rounds * size; tree += size) {
    kernels.toProbabilities(scores, rows, probabilities);
    kernels.growTree(
      tree,
      sample,
      kernels.sampleRows(probabilities, labels, rows, sampleBelow, sample, statistics),
      drawn,
    );
    kernels.routeRows(tree, bins, stride, rows, rowLeaves);
    kernels.fitLeaves(tree, rowLeaves, probabilities, labels, rows, rate, l2, leafSums);
    kernels.addLeafValues(tree, rowLeaves, rows, scores);
  }
  return { classes, columns, start, rounds, leaves, trees: heap.u8(trees, rounds * size).slice() };
}

function place(heap: Heap<Kernels>, forest: Forest): PlacedForest {
  if (heap.top > PLACED_BYTES) {
    heap.reset();
    placed = new WeakMap();
  }
  const tables = forest.columns.map(({ table }) => heap.put(table));
  const addresses = { trees: heap.put(forest.trees), start: heap.put(forest.start), tables };
  placed.set(forest, addresses);
  return addresses;
}

/** Adds `weight` times the forest's probabilities for some rows to `mixture`, which is rows x classes. */
export function addProbabilities(forest: Forest, features: Float32Array, weight: number, mixture: Float32Array): void {
  predictionHeap ??= new Heap(wasm);
  const heap = predictionHeap;
  const { kernels } = heap;
  const { classes, columns, rounds, leaves } = forest;
  const { trees, tables } = placed.get(forest) ?? place(heap, forest);
  const [allRows, lanes, size] = [mixture.length / classes, lanesFor(classes), treeBytes(classes, leaves)];
  const width = features.length / allRows;
  const blockRows = Math.min(allRows, BLOCK_ROWS);
  const stride = padded(blockRows, 64);
  const top = heap.top;
  const values = heap.allocate(4 * width * blockRows);
  const bins = heap.allocate(columns.length * stride);
  const scores = heap.allocate(4 * lanes * stride);
  const rowLeaves = heap.allocate(stride);
  setShape(heap, classes, leaves);
  for (let first = 0; first < allRows; first += blockRows) {
    const rows = Math.min(blockRows, allRows - first);
    heap.f32(values, rows * width).set(features.subarray(first * width, (first + rows) * width));
    binBlock(heap, columns, tables, { values, width, rows, bins, stride });
    const output = heap.f32(scores, rows * lanes);
    repeatRow(forest.start, output);
    if (rows < FEWEST_ROUTED_ROWS) {
      for (let row = 0; row < rows; row++)
        kernels.addTreesToRow(trees, rounds, bins + row, stride, scores + 4 * lanes * row);
    } else {
      for (let tree = trees; tree < trees + rounds * size; tree += size) {
        kernels.routeRows(tree, bins, stride, rows, rowLeaves);
        kernels.addLeafValues(tree, rowLeaves, rows, scores);
      }
    }
    kernels.toProbabilities(scores, rows, scores);
    for (let row = 0, at = first * classes; row < rows; row++) {
      if (classes === 2) mixture[at++] += weight * (1 - output[row]);
      for (let lane = 0; lane < Math.min(lanes, classes); lane++) mixture[at++] += weight * output[row * lanes + lane];
    }
  }
  heap.top = top;
}
