import { EncodedRows, type Encoding } from '../linear/encoded-rows.js';
import type { Address } from '../linear/kernels.js';
import { Projection, QUAD_BYTES, stepsFor } from '../linear/projection.js';
import type { RuleHeap } from './kernels.js';
import { RuleSet } from './rule-set.js';

/** A few labelled rows, unscaled. Plain data. */
export interface Sample {
  features: Float32Array;
  labels: Uint16Array;
}

/** Labelled rows in a heap, on which rules are compared. A rule is given as its weights, classes x inputs. */
export class ValidationSet {
  private count = 0;
  private readonly labels: Address;
  private readonly projection: Projection;
  private readonly set: RuleSet;
  private readonly addresses = new Map<Float64Array, Address>();
  private readonly firstFree: Address;

  /** It has room for `mostRows` rows, and can apply `mostRules` rules together. */
  constructor(
    readonly heap: RuleHeap,
    encoding: Encoding,
    classes: number,
    readonly mostRows: number,
    readonly mostRules: number,
    gamma: number,
  ) {
    const steps = stepsFor(mostRows);
    this.projection = new Projection(new EncodedRows(heap, encoding, mostRows), mostRules * classes, steps);
    this.set = new RuleSet(heap, this.projection, classes, mostRules, gamma);
    this.labels = heap.allocate(steps * QUAD_BYTES);
    this.firstFree = heap.top;
  }

  /** Takes new rows, and frees all that was put in the heap since the last ones. */
  load({ features, labels }: Sample): this {
    const { heap } = this;
    const count = labels.length;
    this.count = count;
    this.addresses.clear();
    heap.top = this.firstFree;
    this.projection.rows.encode(features, 0, count);
    const labelsAt = heap.allocate(count * 2);
    heap.copyLabels(labelsAt, labels, 0, count);
    heap.kernels.packLabels(labelsAt, count, stepsFor(count), this.labels);
    return this;
  }

  /** How many rows each rule classifies rightly by itself. */
  hits(rules: readonly Float64Array[]): number[] {
    const { heap, set, mostRules } = this;
    const hits: number[] = [];
    for (let first = 0; first < rules.length; first += mostRules) {
      this.project(rules.slice(first, first + mostRules));
      for (let rule = 0; rule < set.rules; rule++) {
        hits.push(heap.kernels.countHits(set.record, rule, this.labels, stepsFor(this.count)));
      }
    }
    return hits;
  }

  /** How many rows the rules get wrong together. */
  mistakes(rules: readonly Float64Array[]): number {
    const { set, count } = this;
    if (count === 0) return 0;
    this.project(rules);
    set.resetTeacher();
    set.infer(count);
    return this.heap.kernels.countMistakes(set.record, this.labels, count, stepsFor(count));
  }

  /** Equation 28, up to a constant: squared error times the variance between the rules, over accuracy. */
  cost(rules: readonly Float64Array[]): number {
    const { count } = this;
    const hits = count - this.mistakes(rules);
    return this.heap.kernels.fusionCost(this.set.record, this.labels, count, stepsFor(count)) / (rules.length * hits);
  }

  /** Equation 25, with the Frobenius norm over all classes. */
  distance(first: Float64Array, second: Float64Array): number {
    return this.heap.kernels.ruleDistance(this.addressOf(first), this.addressOf(second), first.length);
  }

  private project(rules: readonly Float64Array[]): void {
    this.set.resize(rules.length);
    for (let rule = 0; rule < rules.length; rule++) this.set.load(rule, this.addressOf(rules[rule]));
    this.projection.apply(0, this.count);
  }

  private addressOf(weights: Float64Array): Address {
    let address = this.addresses.get(weights);
    if (address === undefined) {
      address = this.heap.put(weights);
      this.addresses.set(weights, address);
    }
    return address;
  }
}
