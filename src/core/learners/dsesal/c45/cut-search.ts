import { type C45Node, type CandidateSplit, gainRatio, type NodeRows, TOLERANCE, term, wholeTerms } from './node.js';
import type { TrainingSet } from './training-set.js';

/** Finds where to cut a numeric feature, for one node after another of the same tree. */
export class CutSearch {
  private readonly weightOf: Float64Array;
  /** Class weights on the two sides of the cut, and the same as counts for a node whose rows all weigh 1. */
  private readonly below: Float64Array;
  private readonly above: Float64Array;
  private readonly counts: Int32Array;
  private readonly terms: Float64Array;
  private isWhole = true;
  /** What a scan starts from: the weight with a known value, a side's least weight, and the lead that a later cut needs. */
  private known = Number.NaN;
  private minSide = Number.NaN;
  private margin = Number.NaN;
  /** What a scan finds: the admissible cuts, and the best one's last row, left weight and entropy times weight. */
  private cuts = 0;
  private bestAt = -1;
  private bestLeft = Number.NaN;
  private bestAfter = Number.NaN;

  constructor(
    private readonly set: TrainingSet,
    private readonly minLeaf: number,
  ) {
    const { classes } = set.layout;
    this.weightOf = new Float64Array(set.size);
    this.below = new Float64Array(classes);
    this.above = new Float64Array(classes);
    this.counts = new Int32Array(2 * classes);
    this.terms = wholeTerms(set.size);
  }

  /** Moves on to the node with these rows. */
  enter({ rows, weights }: NodeRows): void {
    this.isWhole = true;
    for (let at = 0; at < rows.length; at++) {
      this.weightOf[rows[at]] = weights[at];
      if (weights[at] !== 1) this.isWhole = false;
    }
  }

  /** The cut with the best gain. That gain is then reduced by a penalty for the number of candidate cuts. */
  best(feature: number, node: C45Node, lists: Uint32Array, from: number, to: number): CandidateSplit | undefined {
    const { weightOf, above } = this;
    const { columns, labels, size } = this.set;
    const column = feature * size;
    for (let label = 0; label < above.length; label++) above[label] = node.counts[label];
    let known = node.weight;
    let end = to;
    for (; end > from && Number.isNaN(columns[column + lists[end - 1]]); end--) {
      above[labels[lists[end - 1]]] -= weightOf[lists[end - 1]];
      known -= weightOf[lists[end - 1]];
    }
    const tenth = (0.1 * known) / above.length;
    this.minSide = (tenth <= this.minLeaf ? this.minLeaf : Math.min(tenth, 25)) - TOLERANCE;
    if (end - from < 2 * this.minSide) return undefined;
    if (columns[column + lists[from]] === columns[column + lists[end - 1]]) return undefined;

    let classTerms = 0;
    for (let label = 0; label < above.length; label++) classTerms += term(above[label]);
    const before = term(known) - classTerms;
    this.known = known;
    this.margin = TOLERANCE * node.weight;
    this.bestAfter = before;
    this.bestAt = -1;
    if (this.isWhole) this.scanWhole(column, lists, from, end, classTerms);
    else this.scanWeighted(column, lists, from, end, classTerms);

    const { bestAt, bestLeft } = this;
    const gain = (before - this.bestAfter - Math.log2(this.cuts)) / node.weight;
    if (bestAt < 0 || gain < TOLERANCE) return undefined;
    const midpoint = (columns[column + lists[bestAt]] + columns[column + lists[bestAt + 1]]) / 2;
    const ratio = gainRatio(gain, node.weight, known, term(bestLeft) + term(known - bestLeft));
    return { feature, gain, ratio, midpoint };
  }

  /** Moves the rows across the cut one by one. Each changes the terms of one class, so more classes cost no more time. */
  private scanWeighted(column: number, lists: Uint32Array, from: number, end: number, firstTerms: number): void {
    const { weightOf, above, known, minSide } = this;
    const { columns, labels } = this.set;
    const below = this.below.fill(0);
    let classTerms = firstTerms;
    let left = 0;
    this.cuts = 0;
    for (let at = from; at < end - 1; at++) {
      const row = lists[at];
      const label = labels[row];
      classTerms -= term(below[label]) + term(above[label]);
      below[label] += weightOf[row];
      above[label] -= weightOf[row];
      classTerms += term(below[label]) + term(above[label]);
      left += weightOf[row];
      const isGap = columns[column + lists[at + 1]] > columns[column + row];
      if (!isGap || left < minSide || known - left < minSide) continue;
      this.cuts++;
      const after = term(left) + term(known - left) - classTerms;
      if (after < this.bestAfter - this.margin) this.keep(at, left, after);
    }
  }

  /** The same scan in whole numbers. Nearly all the time for a large tree is spent here. */
  private scanWhole(column: number, lists: Uint32Array, from: number, end: number, firstTerms: number): void {
    const { counts, above, terms, margin } = this;
    const { columns, labels } = this.set;
    for (let label = 0; label < above.length; label++) {
      counts[2 * label] = 0;
      counts[2 * label + 1] = above[label];
    }
    const minSide = Math.ceil(this.minSide) | 0;
    let classTerms = +firstTerms;
    let bar = this.bestAfter - margin;
    let cuts = 0;
    let row = lists[from] | 0;
    let value = columns[column + row];
    for (let at = from + 1; at <= end - minSide; at++) {
      const cell = labels[row] << 1;
      const lower = counts[cell]++;
      const upper = counts[cell + 1]--;
      classTerms += terms[lower + 1] - terms[lower] + terms[upper - 1] - terms[upper];
      const previous = value;
      row = lists[at] | 0;
      value = columns[column + row];
      if (value === previous || at - from < minSide) continue;
      cuts++;
      const after = terms[at - from] + terms[end - at] - classTerms;
      if (after >= bar) continue;
      bar = after - margin;
      this.keep(at - 1, at - from, after);
    }
    this.cuts = cuts;
  }

  private keep(at: number, left: number, after: number): void {
    this.bestAt = at;
    this.bestLeft = left;
    this.bestAfter = after;
  }
}
