import { padded } from '../memory/heap.js';
import { type BinnedColumn, BLOCK_ROWS, binBlock } from './bins.js';
import type { Exchange } from './exchange.js';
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

/** The largest array that the threads of a fit exchange. */
export function exchangedBytes({ labels, classes, columns }: TrainingSet): number {
  const histogram = columns.reduce((bins, column) => bins + column.bins, 0) * statisticBytes(classes);
  const rows = padded(labels.length, 64);
  return Math.max(histogram, rows * Math.max(columns.length, 4 * lanesFor(classes)));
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

/**
 * Gradient boosting of the log loss, one tree at a time. Each tree serves all classes, with a vector of scores in each
 * leaf. A thread holds one fit at a time.
 *
 * With an exchange, every thread grows the same trees. The threads divide the columns of each histogram, and the rows
 * wherever no sum runs over them. No sum is ever divided, so the trees have the same bits on any number of threads.
 * A method returns false if another thread failed to keep up its part, and the fit is then of no use.
 */
export class ForestFit {
  private readonly heap: BoostingHeap;
  private readonly at: ReturnType<typeof allocateFit>;
  private readonly stride: number;
  private readonly start: Float32Array;
  private grown = 0;
  /** A row is searched with the chance error / this. It follows from the size of the last tree's sample. */
  private certainAbove: number;

  constructor(
    private readonly data: TrainingSet,
    private readonly settings: BoostingSettings,
    private readonly exchange?: Exchange,
  ) {
    trainingHeap ??= newBoostingHeap();
    this.heap = trainingHeap;
    this.heap.reset();
    this.stride = padded(data.labels.length, 64);
    this.at = allocateFit(this.heap, data, settings, this.stride);
    this.start = startingScores(data);
    this.certainAbove = settings.sampleBelow * Math.max(1, data.labels.length / settings.searchedRows);
  }

  /** Bins the rows and gives them their starting scores. */
  prepare(): boolean {
    const { heap, at, stride, data } = this;
    const { kernels } = heap;
    const { leaves, seed, l2, leafRows } = this.settings;
    const [rows, columns] = [data.labels.length, data.columns.length];
    const [first, end] = this.ownPart(columns);
    this.binColumns(first, end);
    if (!this.share(at.bins, columns * stride, first * stride, end * stride)) return false;
    setShape(heap, data.classes, leaves);
    kernels.seedRandom(seed);
    kernels.setClassWeights(at.classWeights);
    const { bins, columnTable, statistics } = at;
    heap.allocate(kernels.setGrowth(bins, stride, columnTable, columns, statistics, l2, leafRows, heap.top));
    repeatRow(this.start, heap.f32(at.scores, rows * lanesFor(data.classes)));
    return true;
  }

  addTree(): boolean {
    const { at, stride } = this;
    const { kernels } = this.heap;
    const { classes, labels } = this.data;
    const { leaves, rate, l2 } = this.settings;
    const tree = at.trees + this.grown++ * treeBytes(classes, leaves);
    const rowBytes = 4 * lanesFor(classes);
    const [first, end] = this.ownPart(stride / 64).map((block) => 64 * block);
    const ownRows = Math.max(0, Math.min(end, labels.length) - first);

    kernels.toProbabilities(at.scores + first * rowBytes, ownRows, at.probabilities + first * rowBytes);
    if (!this.share(at.probabilities, stride * rowBytes, first * rowBytes, end * rowBytes)) return false;
    if (!this.growSplits(tree)) return false;
    kernels.routeRows(tree, at.bins + first, stride, ownRows, at.rowLeaves + first);
    if (!this.share(at.rowLeaves, stride, first, end)) return false;
    kernels.fitLeaves(tree, at.rowLeaves, at.probabilities, at.labels, labels.length, rate, l2, at.leafSums);
    kernels.addLeafValues(tree, at.rowLeaves + first, ownRows, at.scores + first * rowBytes);
    return true;
  }

  /** The trees so far. */
  forest(): Forest {
    const { classes, columns } = this.data;
    const { leaves } = this.settings;
    const trees = this.heap.u8(this.at.trees, this.grown * treeBytes(classes, leaves)).slice();
    return { classes, columns, start: this.start, rounds: this.grown, leaves, trees };
  }

  private binColumns(firstColumn: number, endColumn: number): void {
    const { heap, stride } = this;
    const { features, labels } = this.data;
    const columns = this.data.columns.slice(firstColumn, endColumn);
    const top = heap.top;
    const tables = columns.map(({ table }) => heap.put(table));
    const width = features.length / labels.length;
    const values = heap.allocate(4 * width * Math.min(labels.length, BLOCK_ROWS));
    for (let first = 0; first < labels.length; first += BLOCK_ROWS) {
      const rows = Math.min(BLOCK_ROWS, labels.length - first);
      const bins = this.at.bins + firstColumn * stride + first;
      heap.copyFloats(values, features, first * width, rows * width);
      binBlock(heap, columns, tables, { values, width, rows, bins, stride });
    }
    heap.top = top;
  }

  private growSplits(tree: number): boolean {
    const { at } = this;
    const { kernels } = this.heap;
    const { featureShare, sampleBelow, searchedRows } = this.settings;
    const { labels, columns } = this.data;
    const drawn = Math.ceil(featureShare * columns.length);
    const [first, end] = this.ownPart(drawn);
    const rows = kernels.sampleRows(
      at.probabilities,
      at.labels,
      labels.length,
      this.certainAbove,
      at.sample,
      at.rowLeaves,
      at.statistics,
    );
    this.certainAbove = Math.max(sampleBelow, (this.certainAbove * rows) / searchedRows);
    kernels.startTree(tree, at.sample, rows, drawn, first, end);
    do {
      kernels.countColumns();
      if (!this.exchange) continue;
      const histogram = kernels.histogramAddress(0);
      const offsetOf = (candidate: number): number => kernels.histogramAddress(candidate) - histogram;
      if (!this.share(histogram, offsetOf(drawn), offsetOf(first), offsetOf(end))) return false;
    } while (kernels.advanceTree());
    return true;
  }

  /** Which of `count` things this thread works on. */
  private ownPart(count: number): [first: number, end: number] {
    const { thread, threads } = this.exchange ?? { thread: 0, threads: 1 };
    return [Math.floor((thread * count) / threads), Math.floor(((thread + 1) * count) / threads)];
  }

  private share(address: number, bytes: number, ownFrom: number, ownTo: number): boolean {
    return this.exchange?.share(this.heap.u8(address, bytes), ownFrom, ownTo) ?? true;
  }
}

/** Fits a whole forest on this thread. Without a column to split on, it has no trees. */
export function fitForest(data: TrainingSet, settings: BoostingSettings): Forest {
  const fit = new ForestFit(data, settings);
  fit.prepare();
  for (let round = 0; round < settings.rounds && data.columns.length > 0; round++) fit.addTree();
  return fit.forest();
}
