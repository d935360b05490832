import type { LinearHeap } from '../linear/kernels.js';
import type { Hyperplanes } from './hyperplanes.js';

/** Combines what several rule sets say about one block of rows: their weighted scores, and the class all are sure of. */
export class Ballot {
  private readonly scores: number;
  private readonly agreed: number;
  private voters = 0;
  private count = 0;

  constructor(
    private readonly heap: LinearHeap,
    private readonly classes: number,
    blockRows: number,
  ) {
    this.scores = heap.allocate(blockRows * classes * 4);
    this.agreed = heap.allocate(blockRows * 2);
  }

  open(count: number): void {
    this.voters = 0;
    this.count = count;
    this.heap.fillFloats(this.scores, 0, count * this.classes);
  }

  add(voter: Hyperplanes, weight: number, confidence: number): void {
    const { kernels } = this.heap;
    kernels.addMultiple32(this.scores, voter.scores, weight, this.count * this.classes);
    kernels.agreeOnClass(voter.scores, this.count, this.classes, confidence, +(this.voters++ === 0), this.agreed);
  }

  /** The voter's weight after a reward for each row on which one of its rules fires at `threshold`, or else a penalty. */
  reward(voter: Hyperplanes, weight: number, threshold: number, factor: number, floor: number): number {
    return this.heap.kernels.rewardWalk(voter.firing, this.count, voter.lanes, threshold, factor, floor, weight);
  }

  /** Writes the block's scores, and its agreed classes or -1, at row `row` of the two arrays. */
  copyTo(scores: Float32Array, agreed: Int16Array, row: number): void {
    this.heap.copyOut(scores, row * this.classes, this.scores, this.count * this.classes);
    this.heap.copyOut(agreed, row, this.agreed, this.count);
  }
}
