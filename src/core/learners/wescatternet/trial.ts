import { EncodedRows, type Encoding } from '../../../kernels/linear/encoded-rows.js';
import type { LinearHeap } from '../../../kernels/linear/kernels.js';
import { Hyperplanes } from '../../../kernels/wescatternet/hyperplanes.js';
import { argmax } from '../../support/arrays.js';
import type { Rule } from './model.js';
import type { Options } from './options.js';
import type { Sample } from './sample.js';

/** Rules are ranked this many at a time, which bounds the memory. */
const RULES_AT_ONCE = 32;

/** Tries rules on the labelled sample. */
export class Trial {
  private readonly planes: Hyperplanes;
  private readonly labels: Uint16Array;

  constructor(
    heap: LinearHeap,
    { features, labels }: Sample,
    encoding: Encoding,
    private readonly classes: number,
    private readonly options: Options,
  ) {
    const rows = new EncodedRows(heap, encoding, labels.length);
    rows.encode(features, 0, labels.length);
    this.planes = new Hyperplanes(rows, classes, Math.max(RULES_AT_ONCE, options.z, options.maxRules), labels.length);
    this.labels = labels;
  }

  /** The rules' places, most accurate first, each by itself. Of equals, the one with more support. */
  rank(pool: readonly Rule[]): number[] {
    const hits: number[] = [];
    for (let first = 0; first < pool.length; first += RULES_AT_ONCE) {
      this.planes.load(pool.slice(first, first + RULES_AT_ONCE).map((rule) => rule.weights));
      hits.push(...this.planes.countHits(this.labels));
    }
    return [...pool.keys()].sort((a, b) => hits[b] - hits[a] || pool[b].support - pool[a].support);
  }

  /** How many rows the rules get wrong together. */
  mistakes(rules: readonly Rule[]): number {
    const { planes, labels, classes } = this;
    planes.load(rules.map(({ weights }) => weights));
    planes.resetTeacher();
    planes.test(0, labels.length, this.options.gamma);
    const scores = planes.readScores(labels.length);
    let mistakes = 0;
    for (let row = 0; row < labels.length; row++) mistakes += +(argmax(scores, row * classes, classes) !== labels[row]);
    return mistakes;
  }

  /** Equation 28, up to a constant: squared error times the variance between the rules, over accuracy. */
  cost(rules: readonly Rule[]): number {
    const { planes, labels, classes } = this;
    const hits = labels.length - this.mistakes(rules);
    const scores = planes.readScores(labels.length);
    const outputs = planes.readProjections(labels.length);
    let [bias, variance] = [0, 0];
    for (let row = 0; row < labels.length; row++) {
      for (let label = 0; label < classes; label++) {
        const score = scores[row * classes + label];
        const error = +(label === labels[row]) - score;
        const first = row * planes.outputs + label * planes.lanes;
        bias += error * error;
        for (let at = first; at < first + rules.length; at++) variance += (outputs[at] - score) * (outputs[at] - score);
      }
    }
    return (bias * variance) / (rules.length * hits);
  }
}
