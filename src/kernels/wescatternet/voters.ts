import { EncodedRows, type Encoding, pieceRowsFor } from '../linear/encoded-rows.js';
import type { Address } from '../linear/kernels.js';
import { Projection, QUAD_BYTES, stepsFor } from '../linear/projection.js';
import { lastingView } from '../linear/records.js';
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
  private readonly projection: Projection;
  private readonly sets: RuleSet[] = [];
  private readonly scoreQuads: Address;
  private readonly agreedQuads: Address;
  private readonly rewardQuads: Address;
  private readonly scoresAt: Address;
  private readonly agreedAt: Address;

  /** `members` has, for each member, the weights of each of its rules. */
  constructor(
    readonly heap: RuleHeap,
    encoding: Encoding,
    private readonly classes: number,
    members: readonly Float64Array[][],
    gamma: number,
  ) {
    const columns = classes * members.reduce((rules, member) => rules + member.length, 0);
    const pieceRows = pieceRowsFor(encoding.columns.length + columns);
    const steps = stepsFor(pieceRows);
    this.rows = new EncodedRows(heap, encoding, pieceRows, pieceRows);
    this.projection = new Projection(this.rows, columns, steps);
    let firstColumn = 0;
    for (const rules of members) {
      const set = new RuleSet(heap, this.projection, classes, rules.length, gamma, firstColumn);
      for (let rule = 0; rule < rules.length; rule++) set.load(rule, heap.put(rules[rule]));
      this.sets.push(set);
      firstColumn += rules.length * classes;
    }
    this.scoreQuads = heap.allocate(steps * classes * QUAD_BYTES);
    this.agreedQuads = heap.allocate(steps * QUAD_BYTES);
    this.rewardQuads = heap.allocate(steps * QUAD_BYTES);
    this.scoresAt = heap.allocate(pieceRows * classes * 4);
    this.agreedAt = heap.allocate(pieceRows * 2);
    this.scores = lastingView(() => heap.f32(this.scoresAt, pieceRows * classes));
    this.agreed = lastingView(() => heap.i16(this.agreedAt, pieceRows));
  }

  /** Each member's outputs for the previous row, member after member. */
  teachers(): number[] {
    const { heap, sets, classes } = this;
    const values = new Array<number>(sets.length * classes);
    for (let member = 0, at = 0; member < sets.length; member++) {
      for (let label = 0; label < classes; label++) values[at++] = heap.float(sets[member].teacher + label * 4);
    }
    return values;
  }

  /** Goes on from what `teachers` gave, or else starts afresh. */
  setTeachers(values: readonly number[] | undefined): void {
    const { heap, sets, classes } = this;
    for (let member = 0, at = 0; member < sets.length; member++) {
      for (let label = 0; label < classes; label++) {
        heap.fillFloats(sets[member].teacher + label * 4, values ? values[at++] : 1 / classes, 1);
      }
    }
  }

  /** Equations 7 and 18 for the first `count` encoded rows. `votes` has what each member counts for. */
  vote(count: number, votes: readonly number[], confidence: number): void {
    const { sets, classes, scoreQuads, agreedQuads } = this;
    const { kernels } = this.heap;
    const steps = stepsFor(count);
    this.projection.apply(0, count);
    for (let member = 0; member < sets.length; member++) {
      sets[member].infer(count);
      kernels.addVote(
        sets[member].record,
        steps,
        votes[member],
        confidence,
        member === 0 ? 1 : 0,
        scoreQuads,
        agreedQuads,
      );
    }
    kernels.unpackQuads(scoreQuads, classes * QUAD_BYTES, classes, steps, this.scoresAt, classes * 4);
    kernels.unpackAgreement(agreedQuads, steps, this.agreedAt);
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
