export { coverageGain, coverRows, pickByCoverage, toSimilarities } from './distances/coverage';
export { extendFactor, gramMatrix, invertFactor, solve } from './distances/factor';
export { predictMembers, setMembers, toMatern } from './distances/members';
export { scaleRows, squaredDistances, sumOfRoots, whitenRows } from './distances/space';
