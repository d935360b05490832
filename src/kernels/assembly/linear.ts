export { addDecayedSums, addHistograms, addNoise, expandRow } from './linear/columns';
export { addNormalEquations, subtractFromTargets } from './linear/equations';
export { placePlane, project, unpackQuads } from './linear/projection';
export { addEncodedSums, encodeRows } from './linear/rows';
export { addToPool, stepSolver } from './linear/solver';
