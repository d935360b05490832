export { drawWeights, learnRow, learnRows, predictClass } from './trees/learn';
export { childFor, leafFor, routeRows } from './trees/route';
export { setRows, setShape } from './trees/shape';
export { fillBranches, searchSplits } from './trees/splits';
export { accumulateRow, refresh } from './trees/statistics';
export { addVotes } from './trees/votes';
