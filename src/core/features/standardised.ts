import { type Encoding, plainRows } from '../../kernels/linear/encoded-rows.js';
import type { Schema } from '../schema.js';
import { choiceOption } from '../settings/options.js';
import type { PartitionedBatch } from '../task.js';
import { encodingOf, inputWidening } from './encoding.js';
import type { Move, Rescaling } from './rescaling.js';
import { CLIP, isFrozen, type Scaler, updateScaler } from './scaler.js';
import { RobustScaling } from './scaling/robust.js';
import { appending, type Widening } from './widening.js';

export const scalingOption = choiceOption(
  'robust',
  ['robust', 'frozen'],
  'How inputs are standardised: robust ignores outliers and follows the stream, frozen uses the first 1,000 as they are',
);

export type ScalingName = 'robust' | 'frozen';

/** What was learned from fewer rows is soon outweighed, and their scaling is too rough to rewrite it by. */
const FEWEST_REWRITTEN_ROWS = 100;

/** Whether a new estimate of the warm-up differs by more than sampling explains, yet not so much that rows were clipped. */
function isTrend({ factor, shift }: Move): boolean {
  const size = Math.max(Math.abs(shift), factor - 1, 1 / factor - 1);
  return size > 0.2 && size < CLIP;
}

function rescalingOf(moves: Move[], jumps: number[]): Rescaling | undefined {
  return moves.length + jumps.length > 0 ? { moves, jumps } : undefined;
}

/** Where a learner's inputs and classes are once the schema has grown. */
export interface Growth {
  /** Of the inputs with the constant, as the linear kernels have them, and of those that `rows` gives. */
  inputs: Widening;
  plainInputs: Widening;
  classes: Widening;
}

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
    public schema: Schema,
    scaling: ScalingName,
    private readonly scaler: Scaler,
  ) {
    this.robust = scaling === 'robust' ? new RobustScaling(schema, scaler) : undefined;
    this.encoding = encodingOf(schema, scaler);
  }

  /**
   * Call it with every batch, before learning that. If it gives a rescaling, the learner must rewrite its state by it.
   * It returns a promise only during the warm-up.
   */
  update(batch: PartitionedBatch): Rescaling | undefined | Promise<Rescaling | undefined> {
    if (!isFrozen(this.scaler)) return this.warmUp(batch);
    const change = this.robust?.watch(batch);
    if (!change) return undefined;
    const before = this.renewEncoding();
    const moves = this.movesSince(before).filter(({ input }) => change.followed.includes(before.columns[input]));
    return rescalingOf(
      moves,
      change.jumped.map((column) => before.columns.indexOf(column)),
    );
  }

  /** Every difference from an earlier encoding, for the inputs that have a finite scale in both. */
  movesSince({ means, scales }: Encoding): Move[] {
    const now = this.encoding;
    const moves = Array.from(means, (mean, input) => ({
      input,
      factor: now.scales[input] / scales[input],
      shift: (mean - now.means[input]) * now.scales[input],
    }));
    return moves.filter(({ factor, shift }) => factor > 0 && Number.isFinite(factor) && (factor !== 1 || shift !== 0));
  }

  /** Takes a schema with further categories or classes. */
  grow(schema: Schema): Growth {
    const classes = appending(this.schema.classes.length, schema.classes.length);
    this.schema = schema;
    const before = this.renewEncoding();
    const after = this.encoding;
    return { inputs: inputWidening(before, after, 1), plainInputs: inputWidening(before, after, 0), classes };
  }

  /** The inputs of some rows, written out in full and without the constant. */
  rows(features: Float32Array): Float32Array {
    return plainRows(this.encoding, features);
  }

  private async warmUp(batch: PartitionedBatch): Promise<Rescaling | undefined> {
    const { robust, scaler } = this;
    const isRewritten = robust && scaler.rows >= FEWEST_REWRITTEN_ROWS;
    if (!robust) Object.assign(scaler, await updateScaler(scaler, batch));
    else if (!(await robust.warmUp(batch))) return undefined;
    const before = this.renewEncoding();
    return isRewritten ? rescalingOf(this.movesSince(before).filter(isTrend), []) : undefined;
  }

  /** Returns the encoding that it replaces. */
  private renewEncoding(): Encoding {
    const before = this.encoding;
    this.encoding = encodingOf(this.schema, this.scaler);
    return before;
  }
}
