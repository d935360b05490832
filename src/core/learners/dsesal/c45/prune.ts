import { type C45Node, divide, leafOf, type NodeRows, TOLERANCE, wholeSample } from './node.js';
import type { TrainingSet } from './training-set.js';

/** The simpler tree wins unless it is estimated to make more than this many further errors. */
const SLACK = 0.1 + TOLERANCE;

/** The z that a standard normal exceeds with the given chance, by Newton's method on the integral's power series. */
function upperQuantile(chance: number): number {
  let z = 0;
  for (let step = 1; Math.abs(step) > 1e-10; z += step) {
    let series = 0;
    for (let part = z, odd = 3; part > 1e-17; part *= (z * z) / odd, odd += 2) series += part;
    step = (0.5 - chance) * Math.sqrt(2 * Math.PI) * Math.exp((z * z) / 2) - series;
  }
  return z;
}

/** C4.5's pessimistic estimate: the errors to add to those that a leaf makes, to reach the upper end of a confidence interval. */
export function extraErrors(confidence: number): (weight: number, errors: number) => number {
  const z = upperQuantile(confidence);
  const extra = (weight: number, errors: number): number => {
    if (errors < 1) {
      const flawless = weight * (1 - confidence ** (1 / weight));
      return errors === 0 ? flawless : flawless + errors * (extra(weight, 1) - flawless);
    }
    if (errors + 0.5 >= weight) return Math.max(weight - errors, 0);
    const [rate, spread] = [(errors + 0.5) / weight, (z * z) / weight];
    const upper = (rate + spread / 2 + Math.sqrt(spread * (rate * (1 - rate) + spread / 4))) / (1 + spread);
    return weight * upper - errors;
  };
  return extra;
}

function heaviest(nodes: C45Node[]): number {
  let best = 0;
  for (let at = 1; at < nodes.length; at++) if (nodes[at].weight > nodes[best].weight - TOLERANCE) best = at;
  return best;
}

function joinOthers(parts: NodeRows[], skipped: number): NodeRows {
  if (parts.length === 2) return parts[1 - skipped];
  const others = parts.filter((_, at) => at !== skipped);
  return { rows: others.flatMap((part) => part.rows), weights: others.flatMap((part) => part.weights) };
}

class Pruner {
  private readonly extra: ReturnType<typeof extraErrors>;
  /** Without missing values a row's path does not depend on the other rows. */
  private readonly isComplete: boolean;

  constructor(
    private readonly set: TrainingSet,
    confidence: number,
  ) {
    this.extra = extraErrors(confidence);
    this.isComplete = !set.columns.includes(Number.NaN);
  }

  /** Bottom up, keeps the subtree, or replaces it by a leaf or by its largest child. Rows are counted again from the sample. */
  prune({ test, children: grown }: C45Node, sample: NodeRows): C45Node {
    const leaf = this.estimatedLeaf(sample);
    if (!test) return leaf;
    const parts = divide(this.set, sample, test);
    const children = grown.map((child, branch) => this.prune(child, parts[branch]));
    const errors = children.reduce((total, child) => total + child.errors, 0);
    const raised = heaviest(children);
    const raisedErrors = this.isComplete
      ? this.errorsWith(children[raised], joinOthers(parts, raised))
      : this.errorsWith(children[raised], sample);
    if (leaf.errors < errors + SLACK && leaf.errors < raisedErrors + SLACK) return leaf;
    if (raisedErrors < errors + SLACK) return this.prune(children[raised], sample);
    return { counts: leaf.counts, weight: leaf.weight, errors, test, children };
  }

  /** A subtree's estimated errors on the sample. Without missing values, the sample is added to the subtree's own rows. */
  private errorsWith(node: C45Node, sample: NodeRows): number {
    if (sample.rows.length === 0) return this.isComplete ? node.errors : 0;
    if (!node.test) return this.estimatedLeaf(sample, this.isComplete ? node.counts : undefined).errors;
    const parts = divide(this.set, sample, node.test);
    return node.children.reduce((total, child, branch) => total + this.errorsWith(child, parts[branch]), 0);
  }

  private estimatedLeaf(sample: NodeRows, earlier?: number[]): C45Node {
    const leaf = leafOf(this.set, sample, earlier);
    if (leaf.weight > TOLERANCE) leaf.errors += this.extra(leaf.weight, leaf.errors);
    return leaf;
  }
}

/** Error-based pruning with subtree raising. */
export function prune(root: C45Node, set: TrainingSet, confidence: number): C45Node {
  return new Pruner(set, confidence).prune(root, wholeSample(set));
}
