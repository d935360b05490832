/** The exports of `assembly/trees.ts`, where they are described. Nodes and arrays are given by their addresses. */
export interface TreeKernels {
  setShape(
    classes: number,
    nodeBytes: number,
    firstRange: number,
    firstEntry: number,
    firstClass: number,
    classBytes: number,
    firstMoments: number,
    leafPrediction: number,
    rankAllClasses: boolean,
    gatherScratch: number,
    scoreScratch: number,
  ): void;
  setRows(values: number, width: number): void;
  childFor(node: number, row: number): number;
  leafFor(root: number, row: number): number;
  routeRows(root: number, from: number, to: number, leaves: number, order: number): void;
  predictClass(leaf: number, row: number): number;
  addVotes(
    leaves: number,
    order: number,
    from: number,
    to: number,
    weight: number,
    evidence: number,
    votes: number,
    stride: number,
  ): void;
  drawWeights(quantiles: number, key: number, firstNumber: number, from: number, to: number, weights: number): void;
  accumulateRow(node: number, row: number, label: number, weight: number): void;
  learnRow(leaf: number, row: number, label: number, weight: number, gracePeriod: number): number;
  learnRows(
    leaves: number,
    from: number,
    to: number,
    labels: number,
    weights: number,
    gracePeriod: number,
    outcomes: number,
  ): number;
  searchSplits(node: number, points: number, mostBranches: number, found: number, scratch: number): number;
  fillBranches(node: number, position: number, scratch: number): void;
  refresh(node: number): void;
}
