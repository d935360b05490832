import type { EncodedRows } from '../../../kernels/linear/encoded-rows.js';
import { LeastSquares } from '../../../kernels/linear/least-squares.js';
import { Hyperplanes } from '../../../kernels/wescatternet/hyperplanes.js';
import { newRule, type Rule, type RuleHistory } from './model.js';
import type { Options } from './options.js';

/** Below this, a share of a weight is lost when the weight is rounded to float32 for prediction. */
const FLOAT32_ROUNDING = 2 ** -24;

/** How many of the last pseudo-labelled rows can still show in the weights after the pulls that follow them. */
export function rowsThatCount(pullRate: number, { regulariser }: Options): number {
  if (regulariser !== 'pull' || pullRate === 0) return Number.POSITIVE_INFINITY;
  return Math.max(1, Math.ceil(Math.log(FLOAT32_ROUNDING) / Math.log1p(-pullRate)));
}

/** The rules of one base learner while it trains on encoded rows: FWGRLS, for real labels and for pseudo-labels. */
export class RuleBase {
  readonly histories: RuleHistory[] = [];
  private readonly solvers: LeastSquares[] = [];
  private readonly spareSolvers: LeastSquares[] = [];
  private readonly planes: Hyperplanes;

  constructor(
    private readonly rows: EncodedRows,
    private readonly classes: number,
    rules: readonly Rule[],
    private readonly options: Options,
  ) {
    this.planes = new Hyperplanes(rows, classes, Math.max(options.maxRules, rules.length), options.block);
    for (const rule of rules) this.add(rule);
  }

  /** Views, good until the next change. */
  weights(): Float64Array[] {
    return this.solvers.map((solver) => solver.weights());
  }

  rules(): Rule[] {
    return this.solvers.map((solver, at) => {
      const { weights, information } = solver.read();
      const { support, gained, age, firing } = this.histories[at];
      return { weights, information, support, gained, age, firing };
    });
  }

  grow(): void {
    this.add(newRule(this.rows.encoding.inputs, this.classes, this.options));
  }

  /** The rule's support goes to the one that fires most on encoded row `row`. */
  prune(rule: number, row: number): void {
    const [{ support, gained }] = this.histories.splice(rule, 1);
    this.spareSolvers.push(...this.solvers.splice(rule, 1));
    this.planes.load(this.solvers);
    this.planes.test(row, 1, this.options.gamma);
    const heir = this.histories[this.planes.tallyFiring(1).wins.indexOf(1)];
    heir.support += support;
    heir.gained += gained;
  }

  /** How many rows may share one update: a quarter of what the youngest rule has seen, as its weights move fast. */
  blockRows(): number {
    const youngest = Math.min(...this.histories.map(({ age }) => age));
    return Math.min(this.options.block, Math.max(8, Math.floor(youngest / 4)));
  }

  /** Equations 19 to 22 for a block of rows: every rule learns each row, weighted by its share of the firing. */
  learn(from: number, count: number, labels: Uint16Array, real: boolean): void {
    const { planes, solvers, options } = this;
    planes.load(solvers);
    planes.force(from, count, options.gamma, labels);
    if (real) {
      const { firing, wins } = planes.tallyFiring(count);
      this.histories.forEach((history, rule) => {
        history.support += wins[rule];
        history.gained += wins[rule];
        history.age += count;
        history.firing += firing[rule];
      });
    }
    planes.accumulate(from, count, solvers);
    for (const solver of solvers) solver.step(options.decay * count);
  }

  /** Pseudo-labelled rows without a regulariser: like real ones, except that they leave the rules' histories alone. */
  learnAll(labels: Uint16Array): void {
    const size = this.blockRows();
    for (let from = 0; from < labels.length; from += size)
      this.learn(from, Math.min(size, labels.length - from), labels, false);
  }

  pseudoRowsThatCount(): number {
    return rowsThatCount(Math.min(...this.pullRates()), this.options);
  }

  /** Equations 23 and 24: each step is followed by a pull back to W*, the weights that the real labels left. */
  learnRegularised(labels: Uint16Array): void {
    const { planes, solvers, rows, options } = this;
    const rates = this.pullRates();
    for (const solver of solvers) solver.setAnchor();
    for (let row = 0; row < labels.length; row++) {
      planes.load(solvers);
      planes.force(row, 1, options.gamma, labels);
      solvers.forEach((solver, rule) => {
        solver.fixedGainStep(rows, row, planes.firingShare(rule), labels[row]);
        solver.pullToAnchor(rates[rule], options.regulariser === 'printed');
      });
    }
  }

  /** In proportion to a rule's importance, its mean firing strength since birth. One that has seen nothing is held fully. */
  private pullRates(): number[] {
    const { regulariser, decay, strength } = this.options;
    const scale = regulariser === 'printed' ? decay : strength;
    return this.histories.map(({ firing, age }) => scale * (age > 0 ? Math.min(1, firing / age) : 1));
  }

  private add(rule: Rule): void {
    const { heap, encoding } = this.rows;
    const { support, gained, age, firing } = rule;
    this.solvers.push((this.spareSolvers.pop() ?? new LeastSquares(heap, encoding.inputs, this.classes)).write(rule));
    this.histories.push({ support, gained, age, firing });
  }
}
