import type { SchemaSize } from '../schema.js';
import type { Budget } from './labels/budget.js';
import type { DeliveryState } from './labels/delivery.js';
import type { UnsettledBatch } from './labels/unsettled.js';
import type { QueryMemory } from './queries/index.js';
import type { BatchLog } from './record/batch-log.js';
import type { Detection } from './record/detection.js';
import type { History, Scores } from './record/scoreboard.js';

/** All that the protocol remembers between two batches. Plain data. A change to it needs a new checkpoint format. */
export interface ProtocolState {
  nextBatch: number;
  nextRow: number;
  /** How much of the stream's schema the learner has. */
  learnerSchema: SchemaSize;
  /** How many more labels must fall due before predictions are scored. */
  labelsBeforeScoring: number;
  delivery: DeliveryState;
  unsettled: UnsettledBatch[];
  budget: Budget;
  queryMemory: QueryMemory;
  history: History;
  /** Absent until the first batch that is scored. */
  scores?: Scores;
  detection: Detection;
  log: BatchLog;
}
