import { Workspace } from '../../../../kernels/evolving/rank-one.js';
import type { RuleOptions } from '../options.js';
import { FIRST_OMEGA, Fwgrls, inheritedOmega, newOmega } from './fwgrls.js';
import { type Premise, type Rule, type RuleBase, ruleSize, termCount } from './rule-base.js';

/** A rule that fires less than this on a row is left out of its prediction and does not learn from it. */
const MIN_STRENGTH = 1e-6;
const ARRAYS = ['centre', 'precision', 'weights', 'omega'] as const;

/**
 * A rule base that predicts and learns row by row, with its matrices in the kernels' memory.
 * A subclass says how rules fire and move. Only one can be in use at a time, and `base` itself is never changed.
 */
export abstract class RuleSystem<Base extends RuleBase = RuleBase> {
  readonly rules: Rule[];
  readonly mean: Float64Array;
  rows: number;
  /** The current row, and the outputs for it. */
  readonly point: Float64Array;
  readonly outputs: Float64Array;
  /** Per rule, for the current row: the squared Mahalanobis distance, and firing strengths that sum to 1. */
  readonly distances: Float64Array;
  readonly strengths: Float64Array;
  protected readonly ruleOutputs: Float64Array[];
  protected readonly space: Workspace;
  private readonly terms: Float64Array;
  private readonly fwgrls: Fwgrls;
  /** Removed rules, whose memory the next new ones take. */
  private readonly spare: Rule[] = [];

  /** `capacity` is the most rules that it will hold. */
  constructor(
    readonly base: Base,
    capacity = base.rules.length,
  ) {
    const { inputs, classes } = base;
    const slots = Math.max(capacity, base.rules.length);
    this.space = new Workspace(slots * ruleSize(base) + 2 * (termCount(base) + inputs) + classes);
    this.terms = this.space.vector(termCount(base)).fill(1);
    this.point = this.terms.subarray(1, 1 + inputs);
    this.fwgrls = new Fwgrls(this.space, this.terms, classes);
    this.ruleOutputs = Array.from({ length: slots }, () => this.space.vector(classes));
    this.outputs = new Float64Array(classes);
    this.distances = new Float64Array(slots);
    this.strengths = new Float64Array(slots);
    this.rules = base.rules.map((rule) => this.load(rule));
    this.mean = base.mean.slice();
    this.rows = base.rows;
  }

  /** Sets `distances` and `strengths`. */
  protected abstract fire(): void;
  /** The premise of a new rule at the current row, given the deviation that it should have along each input. */
  protected abstract premise(widths: Float64Array): Premise;
  /** Moves a rule, whose support already counts the current row, towards that row. */
  protected abstract move(rule: Rule, options: RuleOptions): void;

  /** Makes a row of `inputs` the current one and computes its outputs. */
  infer(inputs: Float32Array, row: number): void {
    this.read(inputs, row);
    this.computeOutputs();
  }

  /** Rows x classes outputs. A lone rule always has strength 1, so its distance is not needed. */
  outputsFor(inputs: Float32Array): Float32Array {
    const { classes } = this.base;
    const rows = inputs.length / this.base.inputs;
    const all = new Float32Array(rows * classes);
    const alone = this.rules.length === 1;
    const outputs = alone ? this.ruleOutputs[0] : this.outputs;
    for (let row = 0; row < rows; row++) {
      this.read(inputs, row);
      if (alone) this.space.product(this.rules[0].weights, this.terms, outputs);
      else this.computeOutputs();
      for (let at = 0; at < classes; at++) all[row * classes + at] = outputs[at];
    }
    return all;
  }

  /** Adds a rule at the current row. It starts from the consequent of its parent, if it has one. */
  grow(widths: Float64Array, label: number, parent: Rule | undefined, options: RuleOptions): void {
    const { classes } = this.base;
    const terms = this.terms.length;
    const rule = {
      ...this.premise(widths),
      support: 1,
      classCounts: new Float64Array(classes).fill(1, label, label + 1),
      weights: parent?.weights ?? new Float64Array(classes * terms),
      omega: parent ? inheritedOmega(parent, terms, options.newRuleOmega) : newOmega(terms, FIRST_OMEGA),
      steps: 0,
      age: 0,
      firing: 0,
    };
    this.rules.push(this.load(rule));
    this.computeOutputs();
  }

  /** Gives the current row to the rule that won it. */
  assign(rule: Rule, label: number, options: RuleOptions): void {
    rule.support++;
    rule.classCounts[label]++;
    this.move(rule, options);
  }

  /** Updates the consequents and the running statistics with the current row. */
  fit(label: number, { decay }: RuleOptions): void {
    const { rules, strengths, mean, point } = this;
    for (let at = 0; at < rules.length; at++) {
      const rule = rules[at];
      rule.age++;
      rule.firing += strengths[at];
      if (strengths[at] > MIN_STRENGTH) this.fwgrls.step(rule, this.ruleOutputs[at], label, strengths[at], decay);
    }
    const share = 1 / ++this.rows;
    for (let at = 0; at < mean.length; at++) mean[at] += share * (point[at] - mean[at]);
  }

  remove(index: number): void {
    this.spare.push(...this.rules.splice(index, 1));
  }

  /** The rule base as it now stands, outside the kernels' memory. */
  save(): Base {
    const rules = this.rules.map((rule) => {
      const saved = { ...rule };
      for (const name of ARRAYS) saved[name] = rule[name].slice();
      return saved;
    });
    return { ...this.base, rules, rows: this.rows, mean: this.mean };
  }

  /** Sets `outputs` from the rules' own. */
  protected blend(): void {
    const { outputs, strengths, ruleOutputs } = this;
    for (let label = 0; label < outputs.length; label++) {
      let total = 0;
      for (let at = 0; at < this.rules.length; at++) total += strengths[at] * ruleOutputs[at][label];
      outputs[label] = total;
    }
  }

  private read(inputs: Float32Array, row: number): void {
    const { terms, point } = this;
    const { curved } = this.base;
    const start = row * point.length;
    for (let at = 0; at < point.length; at++) point[at] = inputs[start + at];
    for (let at = 0; at < curved; at++) terms[1 + point.length + at] = 2 * point[at] * point[at] - 1;
  }

  private computeOutputs(): void {
    const { rules, strengths, ruleOutputs } = this;
    this.fire();
    for (let at = 0; at < rules.length; at++) {
      if (strengths[at] > MIN_STRENGTH) this.space.product(rules[at].weights, this.terms, ruleOutputs[at]);
      else ruleOutputs[at].fill(0);
    }
    this.blend();
  }

  private load(rule: Rule): Rule {
    const loaded = { ...rule, classCounts: rule.classCounts.slice() };
    const spare = this.spare.pop();
    for (const name of ARRAYS) {
      loaded[name] = spare?.[name] ?? this.space.vector(rule[name].length);
      loaded[name].set(rule[name]);
    }
    return loaded;
  }
}
