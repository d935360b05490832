import {
  CorrectionKernels,
  type CorrectionShape,
  type CorrectionState,
  type RowInputs,
  type StackerStart,
} from '../../../../kernels/corrections/index.js';
import type { Diagnostics, LabelOracle, Revealed } from '../../../learner.js';
import { NO_LABEL, numericColumns, type Schema } from '../../../schema.js';
import { concatenate } from '../../../support/arrays.js';
import type { Snapshot } from '../../../support/snapshot.js';
import { andThen, MemoryBatch, type PartitionedBatch, type PartitionedLearner } from '../../../task.js';
import { TokenModel, type TokenState } from '../../hashed-linear/token-model.js';
import { recordPurchases } from '../../wrappers/base-access.js';
import { packWithBase, unpackWithBase } from '../../wrappers/nested-snapshot.js';
import type { BoostOptions } from '../options.js';
import { balancedWeights } from '../weights/label-weights.js';
import { WAITING_BYTES, WaitingRows, type WaitingState } from './waiting-rows.js';

/** A small first sum of squares gives a rare token a full step. The stacker sets the scale of the scores. */
const TOKEN_SETTINGS = { bits: 20, rate: 0.05, firstSquares: 1e-4, pairValue: 1, mostColumns: 12 };
const MOST_NUMERIC_COLUMNS = 256;
/** In batches of this many rows, corrections without tokens rest unless they save this fraction of the log loss. */
const LARGE_BATCH = 8192;
const LEAST_GAIN = 0.05;
/** At rest they are only tried, on the end of each batch: on this many rows, or this fraction if that is more. */
const TRIED = { rows: 2048, fraction: 1 / 32 };

type Base = PartitionedLearner & Required<Pick<PartitionedLearner, 'grow' | 'snapshot' | 'close'>>;
type Scores = Pick<RowInputs, 'base' | 'tokenScores'>;

interface Progress {
  /** The place in the stream of the next row to arrive. */
  nextPlace: number;
  isResting: boolean;
  classCounts: Float64Array;
}

/** What a snapshot holds beside that of the base. */
interface Saved {
  progress: Progress;
  kernels: CorrectionState;
  waiting: WaitingState;
  tokens?: TokenState;
}

function unhashedNumericColumns(schema: Schema): number[] {
  const { features, hashedColumns = 0 } = schema;
  return numericColumns(schema).filter((column) => column < features.length - hashedColumns);
}

function shapeOf(schema: Schema, { changeModel }: BoostOptions): CorrectionShape {
  return {
    classes: schema.classes.length,
    width: schema.features.length,
    numeric: changeModel ? unhashedNumericColumns(schema).slice(0, MOST_NUMERIC_COLUMNS) : [],
    counted: Math.min(schema.categoryTokens ?? 0, TOKEN_SETTINGS.mostColumns),
    usesOrder: changeModel,
  };
}

/** The more of a row is tokens, the more they are trusted at first. With few labels, the start is most of what counts. */
function startOf(schema: Schema): StackerStart {
  const { categoryTokens = 0, hashedColumns } = schema;
  const trust = hashedColumns
    ? 1
    : (categoryTokens / (categoryTokens + unhashedNumericColumns(schema).length) || 0) ** 2;
  return { base: 1 - 0.6 * trust, tokens: 0.75 * trust, gate: 2 * trust };
}

export function correctionBytes({ classes }: Schema): number {
  return WAITING_BYTES + 12 * 2 ** TOKEN_SETTINGS.bits + 16 * MOST_NUMERIC_COLUMNS * classes.length;
}

/**
 * Corrects a learner's probabilities by a row's tokens, and by how its numbers and the latest errors differ from those
 * before. The learner never sees the correction. `docs/methods/corrections.md` describes the method.
 */
export class Corrected implements PartitionedLearner {
  private readonly progress: Progress;
  private readonly kernels: CorrectionKernels;
  private readonly tokenModel: TokenModel | undefined;
  private waiting: WaitingRows;
  /** The scores of the batch that is arriving, piece by piece. They save computing them again. */
  private predicted: { index: number; rows: number; pieces: Scores[] } | undefined;
  private readonly base: Base;

  constructor(
    private schema: Schema,
    private readonly options: BoostOptions,
    snapshot: Snapshot | undefined,
    createBase: (snapshot?: Snapshot) => Base,
  ) {
    const { state: saved, base } = snapshot ? unpackWithBase<Saved>(snapshot) : {};
    this.base = createBase(base);
    this.progress = saved?.progress ?? {
      nextPlace: 0,
      isResting: false,
      classCounts: new Float64Array(schema.classes.length),
    };
    this.kernels = new CorrectionKernels(shapeOf(schema, options), startOf(schema), saved?.kernels);
    this.waiting = new WaitingRows(this.kernels.recordLength, saved?.waiting);
    if (schema.categoryTokens !== undefined) this.tokenModel = new TokenModel(schema, TOKEN_SETTINGS, saved?.tokens);
  }

  get scoresOnHosts(): boolean {
    return this.progress.isResting && this.base.scoresOnHosts === true;
  }

  /** Rows that are not the stream's next are each predicted alone, so that their order cannot matter. */
  predict(batch: PartitionedBatch): Float32Array | Promise<Float32Array> {
    if (this.progress.isResting) return this.base.predict(batch);
    return andThen(this.scoresOf(batch), (scores) => {
      const { index, rows, offset, places } = batch;
      const isArriving = typeof places === 'number' && (places === 0 || places >= this.progress.nextPlace);
      if (offset === undefined && !isArriving) return this.kernels.correct(inputsOf(batch, scores), 'alone');
      if (!offset) this.predicted = { index, rows: 0, pieces: [] };
      if (this.predicted) {
        this.predicted.pieces.push(scores);
        this.predicted.rows += rows;
      }
      return this.kernels.correct(inputsOf(batch, scores), offset ? 'further' : 'next');
    });
  }

  /** Keeps each row's inputs as they are now, for when its label comes. */
  observe(batch: PartitionedBatch): void | Promise<void> {
    const { progress, predicted } = this;
    const start = typeof batch.places === 'number' ? batch.places : progress.nextPlace;
    if (start < progress.nextPlace) this.waiting = new WaitingRows(this.kernels.recordLength);
    progress.nextPlace = start + batch.rows;
    this.predicted = undefined;
    const isLarge = batch.rows >= LARGE_BATCH && !this.tokenModel;
    const hasLabels = progress.classCounts.some((count) => count > 0);
    const taken = isLarge && (progress.isResting || !hasLabels) ? endOf(batch) : batch;
    const isKnown = predicted?.index === batch.index && predicted.rows === taken.rows;
    progress.isResting = isLarge && !(this.kernels.relativeGain >= LEAST_GAIN);
    return andThen(isKnown ? joined(predicted.pieces) : this.scoresOf(taken), (scores) => {
      const first = progress.nextPlace - taken.rows;
      this.kernels.arrive(inputsOf(taken, scores), (row, values, at) => {
        if (hasLabels) this.waiting.add(first + row, start, values, at);
      });
    });
  }

  learn(batch: PartitionedBatch, given: LabelOracle): Diagnostics | Promise<Diagnostics> {
    this.predicted = undefined;
    const { oracle, bought } = recordPurchases(given, batch.rows);
    return andThen(this.base.learn(batch, oracle), (diagnostics) => {
      const { progress, kernels, tokenModel } = this;
      for (let row = 0; row < bought.length; row++) if (bought[row] !== NO_LABEL) progress.classCounts[bought[row]]++;
      const weights = this.options.classWeights === 'balanced' ? balancedWeights(progress.classCounts) : undefined;
      this.learnWaiting(batch, bought, weights);
      if (kernels.relativeGain >= LEAST_GAIN) progress.isResting = false;
      if (!tokenModel) return diagnostics;
      return andThen(tokenModel.watch(batch), () => {
        tokenModel.learn(batch, revealedOf(bought), weights);
        return diagnostics;
      });
    });
  }

  /** The rows that wait have no inputs for a new class, so the stacker does without their labels. */
  grow(schema: Schema): void | Promise<void> {
    const newClasses = schema.classes.length - this.schema.classes.length;
    this.schema = schema;
    this.tokenModel?.grow(schema);
    if (newClasses > 0) {
      this.progress.classCounts = concatenate([this.progress.classCounts, new Float64Array(newClasses)]);
      this.kernels.setClasses(schema.classes.length);
      this.waiting = new WaitingRows(this.kernels.recordLength);
      this.predicted = undefined;
    }
    return this.base.grow(schema);
  }

  async snapshot(): Promise<Snapshot> {
    const { progress, kernels, waiting, tokenModel } = this;
    const saved: Saved = { progress, kernels: kernels.save(), waiting: waiting.save(), tokens: tokenModel?.save() };
    return packWithBase(saved, await this.base.snapshot());
  }

  close(): Promise<void> {
    return this.base.close();
  }

  private scoresOf(batch: PartitionedBatch): Scores | Promise<Scores> {
    return andThen(this.base.predict(batch), (base) => ({ base, tokenScores: this.tokenModel?.scores(batch) }));
  }

  private learnWaiting({ places }: PartitionedBatch, bought: Int16Array, weights: Float32Array | undefined): void {
    if (places === undefined) return;
    const { kernels, waiting } = this;
    for (let row = 0; row < bought.length; row++) {
      const place = typeof places === 'number' ? places + row : places[row];
      const age = this.progress.nextPlace - 1 - place;
      const start = waiting.release(place, age);
      const label = bought[row];
      if (start >= 0 && label !== NO_LABEL) kernels.addLabel(waiting.records, start, label, weights?.[label] ?? 1, age);
    }
    kernels.learn();
  }
}

function inputsOf(batch: PartitionedBatch, { base, tokenScores }: Scores): RowInputs {
  return { rows: batch.rows, features: batch.features(), tokens: batch.tokens?.(), base, tokenScores };
}

function joined(pieces: Scores[]): Scores {
  if (pieces.length === 1) return pieces[0];
  const tokenScores = pieces[0].tokenScores && concatenate(pieces.map((piece) => piece.tokenScores as Float32Array));
  return { base: concatenate(pieces.map(({ base }) => base)), tokenScores };
}

/** The rows on which resting corrections are tried. */
function endOf(batch: PartitionedBatch): PartitionedBatch {
  const rows = Math.max(TRIED.rows, Math.floor(TRIED.fraction * batch.rows));
  const first = batch.rows - rows;
  const features =
    batch.readRows?.(first, rows) ?? batch.features().subarray(first * (batch.features().length / batch.rows));
  return new MemoryBatch(batch.index, rows, features);
}

function revealedOf(bought: Int16Array): Revealed {
  const rows: number[] = [];
  for (let row = 0; row < bought.length; row++) if (bought[row] !== NO_LABEL) rows.push(row);
  return { rows: new Uint32Array(rows), labels: new Uint16Array(rows.map((row) => bought[row])) };
}
