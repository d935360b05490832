/** The public library. Whatever is exported here keeps working in every later release. */
export type { Batch, CreateLearner, Diagnostics, LabelOracle, Learner, Revealed } from './core/learner.js';
export type { Result, RunResult } from './core/result.js';
export type { Feature, Schema } from './core/schema.js';
export type { OptionValues } from './core/settings/options.js';
export type { Snapshot } from './core/support/snapshot.js';
export {
  type EvaluationSettings,
  evaluateLearner,
  type LearnerEvaluation,
  type RowsInMemory,
} from './run/in-memory.js';
export { type Experiment, type ExperimentOptions, runExperiment } from './run/library.js';
export { readResult } from './store/results.js';
