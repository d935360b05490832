import { argmax, sum } from '../../../support/arrays.js';
import { hoeffdingBound } from '../../parts/hoeffding-bound.js';
import type { TreeOptions } from '../options.js';
import {
  addLeaf,
  BAYES_LEAD,
  COUNTS,
  FALLBACK,
  FEATURE,
  FIRST_CELL,
  FIRST_CHILD,
  LABELS_SINCE_ATTEMPT,
  LINKS,
  leafFor,
  NO_CELLS,
  naiveBayes,
  numbersOf,
  THRESHOLD,
  type TreeModel,
  withRoom,
} from './model.js';
import { type CellLayout, observe } from './observations.js';
import { bestSplit, type Split } from './splits.js';

/** What a leaf counts against `megabytes`. The last term allows for the splits above it. */
export function leafBytes({ classes, cellsPerClass }: CellLayout): number {
  return 8 * classes * (cellsPerClass + 1) + 400;
}

/** Grows a `TreeModel` one labelled row at a time. */
export class HoeffdingTree {
  leaves = 0;

  /** `freeCells` lists where the cells of former leaves begin. New leaves use them again. */
  constructor(
    readonly model: TreeModel,
    private readonly options: TreeOptions,
    readonly freeCells: number[] = [],
  ) {
    for (let node = 0; node < model.nodes; node++) this.leaves += +(model.links[node * LINKS + FIRST_CHILD] === 0);
  }

  learn(values: Float32Array, start: number, label: number): void {
    const { model, options } = this;
    const { layout, links, numbers } = model;
    const leaf = leafFor(model, values, start);
    const at = numbersOf(model, leaf);
    if (links[leaf * LINKS + FIRST_CELL] === NO_CELLS) {
      links[leaf * LINKS + FIRST_CELL] = this.takeCells();
    } else if (options.leafPrediction === 'adaptive') {
      const majority = argmax(numbers, at + COUNTS, layout.classes);
      numbers[at + BAYES_LEAD] += +(naiveBayes(model, leaf, values, start) === label) - +(majority === label);
    }
    numbers[at + COUNTS + label]++;
    observe(layout, model.cells, links[leaf * LINKS + FIRST_CELL] + label * layout.cellsPerClass, values, start);
    if (++numbers[at + LABELS_SINCE_ATTEMPT] < options.gracePeriod) return;
    numbers[at + LABELS_SINCE_ATTEMPT] = 0;
    const split = this.confidentSplit(leaf);
    if (split) this.divide(leaf, split);
  }

  /** Returns where a leaf's worth of zeroed cells begins. */
  private takeCells(): number {
    const { model } = this;
    const length = model.layout.classes * model.layout.cellsPerClass;
    const first = this.freeCells.pop() ?? model.cellsUsed;
    model.cellsUsed = Math.max(model.cellsUsed, first + length);
    model.cells = withRoom(model.cells, model.cellsUsed).fill(0, first, first + length);
    return first;
  }

  /** The best split, if the Hoeffding bound says that it beats the second best or that the two are equally good. */
  private confidentSplit(leaf: number): Split | undefined {
    const { splitPoints, splitConfidence, tieThreshold } = this.options;
    const { layout, links, numbers, cells } = this.model;
    const firstCount = numbersOf(this.model, leaf) + COUNTS;
    const counts = [...numbers.subarray(firstCount, firstCount + layout.classes)];
    if (!this.hasRoomFor(2) || counts.filter((count) => count > 0).length < 2) return undefined;
    const best = bestSplit(layout, cells.subarray(links[leaf * LINKS + FIRST_CELL]), counts, splitPoints);
    if (!best || !this.hasRoomFor(best.branches.length)) return undefined;
    const bound = hoeffdingBound(Math.log2(counts.length), sum(counts), splitConfidence);
    return best.lead > bound || bound < tieThreshold ? best : undefined;
  }

  private hasRoomFor(branches: number): boolean {
    return (this.leaves + branches - 1) * leafBytes(this.model.layout) <= this.options.megabytes * 2 ** 20;
  }

  private divide(leaf: number, { feature, threshold, branches }: Split): void {
    const { model } = this;
    const at = leaf * LINKS;
    this.freeCells.push(model.links[at + FIRST_CELL]);
    model.links[at + FIRST_CELL] = NO_CELLS;
    model.links[at + FIRST_CHILD] = model.nodes;
    model.links[at + FEATURE] = feature;
    model.links[at + FALLBACK] = argmax(branches.map(sum));
    model.numbers[numbersOf(model, leaf) + THRESHOLD] = threshold;
    for (const counts of branches) addLeaf(model, counts);
    this.leaves += branches.length - 1;
  }
}
