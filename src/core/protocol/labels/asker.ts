import type { Schema } from '../../schema.js';
import type { ProtocolSettings } from '../../settings/protocol.js';
import { MemoryBatch } from '../../task.js';
import type { QueryMemory } from '../queries/index.js';
import { guessOf } from '../queries/margin.js';
import { type Budget, newBudget } from './budget.js';
import { LabelSale } from './sale.js';

/** Plain data. */
export interface AskerState {
  /** `delivered` counts the rows that were decided, and `used` those that were asked for. */
  budget: Budget;
  memory: QueryMemory;
}

export function newAskerState(): AskerState {
  return { budget: newBudget(), memory: {} };
}

/** Stands for the label that a row will get if it is asked for. */
const UNKNOWN_LABEL = Int16Array.of(0);

/**
 * Decides for which rows a person should be asked for the label. Each row is sold as a batch of its own, so it does not
 * matter how the rows are cut into pieces. A count for each batch is spread over the rows, as the fraction `labels`.
 */
export class LabelAsker {
  private readonly sale: LabelSale;

  /** `state` is changed in place. */
  constructor(
    private schema: Schema,
    settings: ProtocolSettings,
    private readonly state: AskerState,
  ) {
    const rowByRow = { ...settings, labelsPerBatch: undefined, warmup: 0 };
    this.sale = new LabelSale(schema, rowByRow, state.budget, state.memory);
  }

  /** Follows the learner's schema, since later scores have its classes. */
  grow(schema: Schema): void {
    this.schema = schema;
    this.sale.grow(schema);
  }

  /** Takes the next rows with the learner's scores for them, and gives a 1 for each row whose label is wanted. */
  ask(features: Float32Array, scores: Float32Array): Uint8Array {
    const { sale, schema } = this;
    const [width, classes] = [schema.features.length, schema.classes.length];
    const asked = new Uint8Array(features.length / width);
    for (let row = 0; row < asked.length; row++) {
      const index = this.state.budget.delivered;
      const batch = new MemoryBatch(index, 1, features.subarray(row * width, (row + 1) * width));
      const due = { batch, labels: UNKNOWN_LABEL, places: index, recordIndex: index };
      const oracle = sale.open(due, sale.strategy && scores.subarray(row * classes, (row + 1) * classes));
      oracle.draw();
      asked[row] = sale.close(due, oracle, sale.strategy?.remember && [guessOf(scores, classes, row)]);
    }
    return asked;
  }
}
