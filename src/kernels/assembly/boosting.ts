export { binCategories, binNumbers } from './boosting/bins';
export { growTree, setGrowth } from './boosting/grow';
export { fitLeaves, sampleRows, setClassWeights, toProbabilities } from './boosting/loss';
export { seedRandom } from './boosting/random';
export { addLeafValues, addTreesToRow, routeRows, setShape } from './boosting/tree';
