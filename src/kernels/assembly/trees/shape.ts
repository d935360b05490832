// The sizes that all trees of one instance share, and the rows that they work on. `kernels/trees/kernels.ts` names each.

export let classes: usize = 0;
export let nodeBytes: usize = 0;
export let firstRange: usize = 0;
export let firstEntry: usize = 0;
export let firstClass: usize = 0;
export let classBytes: usize = 0;
export let firstMoments: usize = 0;
export let leafPrediction: i32 = 0;
export let rankAllClasses: bool = false;
/** The numeric values of one row in the order of one node's features, or what `gatherFour` writes. */
export let gathered: usize = 0;
/** A float32 for each class. */
export let scores: usize = 0;

export let rowValues: usize = 0;
export let rowBytes: usize = 0;

export function setShape(
  classCount: usize,
  bytesOfNode: usize,
  rangeOffset: usize,
  entryOffset: usize,
  classOffset: usize,
  bytesOfClass: usize,
  momentOffset: usize,
  prediction: i32,
  ranksAll: bool,
  gatherScratch: usize,
  scoreScratch: usize,
): void {
  classes = classCount;
  nodeBytes = bytesOfNode;
  firstRange = rangeOffset;
  firstEntry = entryOffset;
  firstClass = classOffset;
  classBytes = bytesOfClass;
  firstMoments = momentOffset;
  leafPrediction = prediction;
  rankAllClasses = ranksAll;
  gathered = gatherScratch;
  scores = scoreScratch;
}

export function setRows(values: usize, width: usize): void {
  rowValues = values;
  rowBytes = width * 4;
}

export function rowAddress(row: usize): usize {
  return rowValues + row * rowBytes;
}

export function classBlock(statistics: usize, label: usize): usize {
  return statistics + firstClass + label * classBytes;
}
