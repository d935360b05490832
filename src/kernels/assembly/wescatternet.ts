export * from './linear';
export { expectOutputs, watchCharts } from './wescatternet/control-charts';
export { inferInOrder, loadRule } from './wescatternet/inference';
export { addRows, learnPseudoLabel, tallyFiring } from './wescatternet/training';
export { countHits, countMistakes, fusionCost, packLabels, ruleDistance } from './wescatternet/validation';
export { rewardCoverage, vote, voteOnRow } from './wescatternet/voting';
