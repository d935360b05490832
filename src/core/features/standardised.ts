import { type Encoding, plainRows } from '../../kernels/linear/encoded-rows.js';
import type { Schema } from '../schema.js';
import { choiceOption } from '../settings/options.js';
import type { PartitionedBatch } from '../task.js';
import { encodingOf } from './encoding.js';
import { isFrozen, type Scaler, updateScaler } from './scaler.js';
import { RobustScaling } from './scaling/robust.js';

export const scalingOption = choiceOption(
  'robust',
  ['robust', 'frozen'],
  'How inputs are standardised: robust ignores outliers and watches later rows, frozen uses the first 1,000 as they are',
);

export type ScalingName = 'robust' | 'frozen';

/**
 * The standardised view of a stream. Kernels apply its `encoding` as they read rows, on whichever host those are, so
 * the inputs of a batch are never stored.
 */
export class StandardisedView {
  /** A new object whenever the view has changed. */
  encoding: Encoding;
  private readonly robust: RobustScaling | undefined;

  /** `scaler` comes from `newScaler` or a snapshot. It is changed in place, and the learner stores it in its snapshots. */
  constructor(
    private readonly schema: Schema,
    scaling: ScalingName,
    private readonly scaler: Scaler,
  ) {
    this.robust = scaling === 'robust' ? new RobustScaling(schema, scaler) : undefined;
    this.encoding = encodingOf(schema, scaler);
  }

  /** Call it with every batch, before learning that. It returns a promise only during the warm-up. */
  update(batch: PartitionedBatch): void | Promise<void> {
    if (!isFrozen(this.scaler)) return this.warmUp(batch);
    if (this.robust?.watch(batch)) this.encoding = encodingOf(this.schema, this.scaler);
  }

  /** The inputs of some rows, written out in full and without the constant. */
  rows(features: Float32Array): Float32Array {
    return plainRows(this.encoding, features);
  }

  /** For `Diagnostics.notices`. Each notice is given once. */
  takeNotices(): string[] | undefined {
    return this.robust?.takeNotices();
  }

  private async warmUp(batch: PartitionedBatch): Promise<void> {
    if (!this.robust) Object.assign(this.scaler, await updateScaler(this.scaler, batch));
    else if (!(await this.robust.warmUp(batch))) return;
    this.encoding = encodingOf(this.schema, this.scaler);
  }
}
