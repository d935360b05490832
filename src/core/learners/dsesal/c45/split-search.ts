import { CutSearch } from './cut-search.js';
import {
  type C45Node,
  type CandidateSplit,
  gainRatio,
  type NodeRows,
  type SplitTest,
  TOLERANCE,
  term,
} from './node.js';
import { largestValueUpTo, type TrainingSet } from './training-set.js';

/** A nominal feature with this many categories per training row stays out of the mean gain. */
const MANY_CATEGORIES = 0.3;

/** Finds the test for one node after another of the same tree. */
export class SplitSearch {
  private readonly cuts: CutSearch;
  private readonly classWeights: Float64Array;
  /** Categories x classes, and the sums of its rows. Both are all zeros between two uses. */
  private readonly table: Float64Array;
  private readonly categoryWeights: Float64Array;
  private readonly allHaveManyCategories: boolean;

  constructor(
    private readonly set: TrainingSet,
    private readonly minLeaf: number,
  ) {
    const { categories, classes } = set.layout;
    const mostCategories = categories.reduce((most, count) => Math.max(most, count), 0);
    this.cuts = new CutSearch(set, minLeaf);
    this.classWeights = new Float64Array(classes);
    this.table = new Float64Array(mostCategories * classes);
    this.categoryWeights = new Float64Array(mostCategories);
    this.allHaveManyCategories = categories.every((_, feature) => this.hasManyCategories(feature));
  }

  /** The best gain ratio among the tests of at least mean gain. The node's sorted lists begin at `lists[start]`. */
  bestTest(node: C45Node, sample: NodeRows, lists: Uint32Array, start: number): SplitTest | undefined {
    const { rows } = sample;
    const { categories } = this.set.layout;
    this.cuts.enter(sample);
    const candidates: CandidateSplit[] = [];
    let gains = 0;
    let counted = 0;
    for (let feature = 0, from = start; feature < categories.length; feature++) {
      const isNumeric = categories[feature] < 0;
      const candidate = isNumeric
        ? this.cuts.best(feature, node, lists, from, from + rows.length)
        : this.nominal(feature, node, sample);
      if (isNumeric) from += rows.length;
      if (!candidate) continue;
      candidates.push(candidate);
      if (this.hasManyCategories(feature) && !this.allHaveManyCategories) continue;
      gains += candidate.gain;
      counted++;
    }
    let best: CandidateSplit | undefined;
    for (const candidate of candidates) {
      if (candidate.gain >= gains / counted - 0.001 && candidate.ratio > (best?.ratio ?? 0) + TOLERANCE)
        best = candidate;
    }
    return best && this.testOf(best);
  }

  private hasManyCategories(feature: number): boolean {
    return this.set.layout.categories[feature] >= MANY_CATEGORIES * this.set.size - TOLERANCE;
  }

  private testOf({ feature, midpoint }: CandidateSplit): SplitTest {
    const categories = this.set.layout.categories[feature];
    if (categories >= 0) return { feature, threshold: Number.NaN, branches: categories };
    return { feature, threshold: largestValueUpTo(this.set, feature, midpoint), branches: 2 };
  }

  /** Visits only the categories that occur, so a feature with thousands costs no more than its rows do. */
  private nominal(feature: number, node: C45Node, { rows, weights }: NodeRows): CandidateSplit | undefined {
    const { table, categoryWeights, classWeights } = this;
    const { columns, labels, size } = this.set;
    const classes = classWeights.length;
    const present: number[] = [];
    for (let at = 0; at < rows.length; at++) {
      const value = columns[feature * size + rows[at]];
      if (Number.isNaN(value)) continue;
      const category = value | 0;
      if (categoryWeights[category] === 0) present.push(category);
      categoryWeights[category] += weights[at];
      table[category * classes + labels[rows[at]]] += weights[at];
    }
    for (let label = 0; label < classes; label++) classWeights[label] = 0;
    let known = 0;
    let branchTerms = 0;
    let cellTerms = 0;
    let largeBranches = 0;
    for (const category of present) {
      known += categoryWeights[category];
      branchTerms += term(categoryWeights[category]);
      if (categoryWeights[category] > this.minLeaf - TOLERANCE) largeBranches++;
      categoryWeights[category] = 0;
      for (let label = 0, cell = category * classes; label < classes; label++, cell++) {
        cellTerms += term(table[cell]);
        classWeights[label] += table[cell];
        table[cell] = 0;
      }
    }
    if (largeBranches < 2) return undefined;
    let before = term(known);
    for (let label = 0; label < classes; label++) before -= term(classWeights[label]);
    const gain = (before - (branchTerms - cellTerms)) / node.weight;
    return { feature, gain, ratio: gainRatio(gain, node.weight, known, branchTerms), midpoint: Number.NaN };
  }
}
