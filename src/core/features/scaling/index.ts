import type { Encoding } from '../../../kernels/linear/encoded-rows.js';
import type { Schema } from '../../schema.js';
import { choiceOption } from '../../settings/options.js';
import { andThen, type PartitionedBatch } from '../../task.js';
import { encodingOf } from '../encoding.js';
import { isFrozen, type Scaler, updateScaler } from '../scaler.js';
import type { ScalingMethod } from './method.js';
import { RobustScaling } from './robust.js';

/** The plain mean and deviation of the warm-up's rows, which never change afterwards. */
function frozenScaling(_schema: Schema, scaler: Scaler): ScalingMethod {
  const warmUp = async (batch: PartitionedBatch): Promise<boolean> => {
    Object.assign(scaler, await updateScaler(scaler, batch));
    return true;
  };
  return { update: (batch) => !isFrozen(scaler) && warmUp(batch) };
}

const METHODS = {
  robust: (schema: Schema, scaler: Scaler): ScalingMethod => new RobustScaling(schema, scaler),
  frozen: frozenScaling,
};

export type ScalingName = keyof typeof METHODS;

export const scalingOption = choiceOption(
  'robust',
  Object.keys(METHODS) as ScalingName[],
  'How inputs are standardised: robust ignores outliers and watches later rows, frozen uses the first 1,000 as they are',
);

/** The scaling of a learner's inputs. The learner lists `momentsTask`, and stores `scaler` in its snapshots. */
export class InputScaling {
  /** A new object whenever the scaling has changed. */
  encoding: Encoding;
  private readonly method: ScalingMethod;

  /** `scaler` comes from `newScaler` or a snapshot, and is changed in place. */
  constructor(
    private readonly schema: Schema,
    name: ScalingName,
    private readonly scaler: Scaler,
  ) {
    this.method = METHODS[name](schema, scaler);
    this.encoding = encodingOf(schema, scaler);
  }

  /** Call it with every batch, before learning that. It returns a promise only during the warm-up. */
  update(batch: PartitionedBatch): void | Promise<void> {
    const changed = this.method.update(batch);
    if (changed === false) return;
    return andThen(changed, () => {
      this.encoding = encodingOf(this.schema, this.scaler);
    });
  }

  /** For `Diagnostics.notices`. Each notice is given once. */
  takeNotices(): string[] | undefined {
    return this.method.takeNotices?.();
  }
}
