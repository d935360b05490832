import { wasm } from '../generated/wescatternet.js';
import type { Address, Flag, LinearKernels } from '../linear/kernels.js';
import { Heap } from '../memory/heap.js';

/** The exports of `assembly/wescatternet.ts`, where each is described. `set`, `ballot` and `trainer` are addresses of records. */
interface RuleKernels extends LinearKernels {
  loadRule(set: Address, rule: number, planes: Address, inputs: number): void;
  inferInOrder(set: Address, count: number, steps: number): void;
  vote(ballot: Address, count: number): void;
  voteOnRow(ballot: Address, source: Address): number;
  rewardCoverage(
    set: Address,
    count: number,
    steps: number,
    threshold: number,
    factor: number,
    floor: number,
    start: number,
    scratch: Address,
  ): number;
  addRows(trainer: Address, from: number, count: number): void;
  learnPseudoLabel(trainer: Address, row: number, rates: Address, throughOmega: Flag): Flag;
  tallyFiring(trainer: Address, skipped: number, count: number, steps: number): void;
  expectOutputs(
    trainer: Address,
    inputMean: Address,
    biases: Address,
    contributions: Address,
    outputs: Address,
  ): number;
  watchCharts(
    charts: Address,
    labels: Address,
    from: number,
    to: number,
    biases: Address,
    biasFactors: Address,
    variance: number,
    varianceFactor: number,
    grace: number,
    wait: number,
  ): number;
  packLabels(labels: Address, count: number, steps: number, quads: Address): void;
  countHits(set: Address, rule: number, labels: Address, steps: number): number;
  countMistakes(set: Address, labels: Address, count: number, steps: number): number;
  fusionCost(set: Address, labels: Address, count: number, steps: number): number;
  ruleDistance(first: Address, second: Address, length: number): number;
}

export type RuleHeap = Heap<RuleKernels>;

export function newRuleHeap(): RuleHeap {
  return new Heap(wasm);
}

/** Gives one heap for a thread's whole life, emptied at every call. */
export function reusedRuleHeap(): () => RuleHeap {
  let heap: RuleHeap | undefined;
  return () => {
    heap ??= newRuleHeap();
    heap.reset();
    return heap;
  };
}
