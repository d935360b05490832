import { EncodedRows, type Encoding, pieceRowsFor } from '../linear/encoded-rows.js';
import type { Address } from '../linear/kernels.js';
import { lastingView, putRecord } from '../linear/kernels.js';
import { Projection, QUAD_BYTES, stepsFor } from '../linear/projection.js';
import type { RuleHeap } from './kernels.js';
import { RuleSet } from './rule-set.js';

/** What a voting weight is rewarded and penalised by (equations 4 to 6). */
export interface RewardRule {
  coverage: number;
  fac: number;
  weightFloor: number;
}

/** The members of an ensemble in a heap. All their rules are in one matrix, so a row meets them in one product. */
export class Voters {
  /** Room for one piece of rows. */
  readonly rows: EncodedRows;
  /** Views that begin with the last vote's weighted scores, rows x classes, and the class that all are sure of, or -1. */
  readonly scores: () => Float32Array;
  readonly agreed: () => Int16Array;
  private readonly teachers: () => Float32Array;
  private readonly record: Address;
  private readonly sets: RuleSet[] = [];
  private readonly votes: Address;
  private readonly rewardQuads: Address;

  /** `sizes` has each member's number of rules. */
  constructor(
    readonly heap: RuleHeap,
    encoding: Encoding,
    private readonly classes: number,
    readonly sizes: readonly number[],
    gamma: number,
  ) {
    const members = sizes.length;
    const columns = classes * sizes.reduce((total, rules) => total + rules);
    const pieceRows = pieceRowsFor(encoding.columns.length + columns);
    const steps = stepsFor(pieceRows);
    this.rows = new EncodedRows(heap, encoding, pieceRows, pieceRows);
    const projection = new Projection(this.rows, columns, steps);
    const teachers = heap.allocate(members * classes * 4);
    for (let member = 0, firstColumn = 0; member < members; firstColumn += sizes[member++] * classes) {
      const teacher = teachers + member * classes * 4;
      this.sets.push(new RuleSet(heap, projection, classes, sizes[member], gamma, firstColumn, teacher));
    }
    const scores = heap.allocate(pieceRows * classes * 4);
    const agreed = heap.allocate(pieceRows * 2);
    this.votes = heap.allocate((members + 1) * 4);
    this.rewardQuads = heap.allocate(steps * QUAD_BYTES);
    this.record = putRecord(heap, {
      rows: this.rows.record,
      sets: heap.put(Uint32Array.from(this.sets, ({ record }) => record)),
      members,
      columns,
      votes: this.votes,
      scoreQuads: heap.allocate(steps * classes * QUAD_BYTES),
      agreedQuads: heap.allocate(steps * QUAD_BYTES),
      scores,
      agreed,
    });
    this.scores = lastingView(() => heap.f32(scores, pieceRows * classes));
    this.agreed = lastingView(() => heap.i16(agreed, pieceRows));
    this.teachers = lastingView(() => heap.f32(teachers, members * classes));
  }

  /** Takes the weights of each member's rules, what each member counts for, and the confidence that agreement needs. */
  load(members: readonly Float64Array[][], votes: readonly number[], confidence: number): void {
    const { heap } = this;
    const mark = heap.top;
    for (let member = 0; member < members.length; member++) {
      const rules = members[member];
      for (let rule = 0; rule < rules.length; rule++) this.sets[member].load(rule, heap.put(rules[rule]));
      heap.fillFloats(this.votes + member * 4, votes[member], 1);
    }
    heap.fillFloats(this.votes + members.length * 4, confidence, 1);
    heap.top = mark;
  }

  /** Copies out each member's outputs for the previous row, member after member. */
  copyTeachers(target: number[]): number[] {
    const teachers = this.teachers();
    for (let at = 0; at < teachers.length; at++) target[at] = teachers[at];
    return target;
  }

  /** Goes on from what `copyTeachers` gave, or else starts afresh. */
  setTeachers(values: readonly number[] | undefined): void {
    const teachers = this.teachers();
    const even = 1 / this.classes;
    for (let at = 0; at < teachers.length; at++) teachers[at] = values ? values[at] : even;
  }

  /** Equations 7 and 18 for the first `count` encoded rows. */
  vote(count: number): void {
    this.heap.kernels.vote(this.record, count);
  }

  /** The same for one row of features. Returns the class that all members are sure of, or -1. */
  voteOnRow(features: Float32Array): number {
    const piece = this.rows.pieceView();
    for (let at = 0; at < features.length; at++) piece[at] = features[at];
    return this.heap.kernels.voteOnRow(this.record, this.rows.piece);
  }

  /** Changes each member's weight by a reward or a penalty for every row of the last vote. */
  reward(count: number, weights: number[], { coverage, fac, weightFloor }: RewardRule): void {
    const { kernels } = this.heap;
    for (let member = 0; member < weights.length; member++) {
      const { record } = this.sets[member];
      weights[member] = kernels.rewardCoverage(
        record,
        count,
        stepsFor(count),
        coverage,
        fac,
        weightFloor,
        weights[member],
        this.rewardQuads,
      );
    }
  }
}
