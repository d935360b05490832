import { padded } from '../memory/heap.js';
import { BLOCK_ROWS, binBlock } from './bins.js';
import { type Forest, lanesFor, repeatRow, setShape, treeBytes } from './forest.js';
import { type BoostingHeap, newBoostingHeap } from './kernels.js';

/** A forest's addresses in the heap that predicts. */
interface PlacedForest {
  trees: number;
  tables: number[];
}

/** For fewer rows, walking down each tree beats trying every split. */
const FEWEST_ROUTED_ROWS = 8;
/** Forests stay in the heap between calls, until they fill this much of it. */
const PLACED_BYTES = 2 ** 24;

let predictionHeap: BoostingHeap | undefined;
let placed = new WeakMap<Forest, PlacedForest>();

function place(heap: BoostingHeap, forest: Forest): PlacedForest {
  if (heap.top > PLACED_BYTES) {
    heap.reset();
    placed = new WeakMap();
  }
  const tables = forest.columns.map(({ table }) => heap.put(table));
  const addresses = { trees: heap.put(forest.trees), tables };
  placed.set(forest, addresses);
  return addresses;
}

/**
 * Writes the forest's probabilities for some rows to `output`, which is rows x `allClasses`. It leaves out the classes
 * that came after the forest was fitted.
 */
export function predictForest(
  forest: Forest,
  features: Float32Array,
  output: Float32Array,
  allClasses = forest.classes,
): void {
  predictionHeap ??= newBoostingHeap();
  const heap = predictionHeap;
  const { kernels } = heap;
  const { classes, columns, rounds, leaves } = forest;
  const { trees, tables } = placed.get(forest) ?? place(heap, forest);
  const [allRows, lanes, size] = [output.length / allClasses, lanesFor(classes), treeBytes(classes, leaves)];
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
    heap.copyFloats(values, features, first * width, rows * width);
    binBlock(heap, columns, tables, { values, width, rows, bins, stride });
    if (rows < FEWEST_ROUTED_ROWS) {
      for (let row = 0; row < rows; row++) {
        heap.copyFloats(scores + 4 * lanes * row, forest.start, 0, lanes);
        kernels.addTreesToRow(trees, rounds, bins + row, stride, scores + 4 * lanes * row);
      }
    } else {
      repeatRow(forest.start, heap.f32(scores, rows * lanes));
      for (let tree = trees; tree < trees + rounds * size; tree += size) {
        kernels.routeRows(tree, bins, stride, rows, rowLeaves);
        kernels.addLeafValues(tree, rowLeaves, rows, scores);
      }
    }
    kernels.toProbabilities(scores, rows, scores);
    for (let row = 0; row < rows; row++) {
      const at = (first + row) * allClasses;
      if (classes === 2) {
        output[at + 1] = heap.float(scores + 4 * row);
        output[at] = 1 - output[at + 1];
      } else heap.copyOut(output, at, scores + 4 * lanes * row, classes);
    }
  }
  heap.top = top;
}
