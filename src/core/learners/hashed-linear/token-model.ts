import {
  type StoredBlocks,
  type TableSettings,
  type TokenRows,
  type TokenShape,
  TokenTable,
} from '../../../kernels/tokens/table.js';
import { isFrozen, newScaler, type Scaler } from '../../features/scaler.js';
import { StandardisedView } from '../../features/standardised.js';
import type { Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { andThen, MemoryBatch, type PartitionedBatch, type Range, revealedIn } from '../../task.js';

export interface TokenSettings extends TableSettings {
  /** Numeric columns are binned, in order, while there are fewer tokens of columns than this. */
  mostColumns: number;
}

/** All that a token model remembers. Plain data. */
export interface TokenState {
  scaler: Scaler;
  blocks: StoredBlocks;
}

/** Visits a batch's rows in order. One on disk comes in pieces, so that its tokens are never in memory together. */
function eachPiece(batch: PartitionedBatch, visit: (piece: TokenRows, part: Range) => void): void {
  const all = batch.features();
  const width = all.length / batch.rows;
  for (let start = 0; start < batch.rows; ) {
    const tokens = batch.readTokens?.(start) ?? batch.tokens?.();
    const rows = tokens?.ends.length ?? batch.rows;
    const features = rows === batch.rows ? all : all.subarray(start * width, (start + rows) * width);
    visit({ rows, features, tokens }, { index: 0, start, rows });
    start += rows;
  }
}

/**
 * Softmax regression on the hashes of a row's categories, binned numbers, pairs of those, words and sparse cells. Its
 * learner declares `takesTokens`. See docs/methods/hashed-linear.md.
 */
export class TokenModel {
  private readonly scaler: Scaler;
  private readonly view: StandardisedView;
  private readonly table: TokenTable;

  constructor(
    private schema: Schema,
    private readonly settings: TokenSettings,
    state?: TokenState,
  ) {
    this.scaler = state?.scaler ?? newScaler(schema);
    this.view = new StandardisedView(schema, 'robust', this.scaler);
    this.table = new TokenTable(settings, this.shape(), state?.blocks);
  }

  /** Rows x classes sums of weights. */
  scores(batch: PartitionedBatch): Float32Array {
    return this.score(batch, false);
  }

  probabilities(batch: PartitionedBatch): Float32Array {
    return this.score(batch, true);
  }

  /** Lets the bins follow the numbers. Call it once with every batch, before learning that. Only a warm-up gives a promise. */
  watch(batch: PartitionedBatch): void | Promise<void> {
    const { view } = this;
    const { encoding } = view;
    if (encoding.numeric === 0) return;
    const rows = isFrozen(this.scaler) ? batch : new MemoryBatch(batch.index, batch.rows, batch.features());
    return andThen(view.update(rows), () => {
      if (view.encoding !== encoding) this.table.setShape(this.shape());
    });
  }

  /** `rows` must be ascending. */
  learn(batch: PartitionedBatch, revealed: Revealed, classWeights?: Float32Array): void {
    if (revealed.rows.length === 0) return;
    eachPiece(batch, (piece, part) => {
      const { rows, labels } = part.rows === batch.rows ? revealed : revealedIn(revealed, part);
      this.table.learn(piece, rows, labels, classWeights);
    });
  }

  /** A new category or class has its place in the table already. */
  grow(schema: Schema): void {
    const hasNewClass = schema.classes.length > this.schema.classes.length;
    this.schema = schema;
    if (hasNewClass) this.table.setShape(this.shape());
  }

  save(): TokenState {
    return { scaler: this.scaler, blocks: this.table.save() };
  }

  private score(batch: PartitionedBatch, asProbabilities: boolean): Float32Array {
    const classes = this.schema.classes.length;
    const scores = new Float32Array(batch.rows * classes);
    eachPiece(batch, (piece, { start }) => this.table.score(piece, asProbabilities, scores, start));
    return scores;
  }

  private shape(): TokenShape {
    const { features, classes, categoryTokens = 0, hashedColumns = 0 } = this.schema;
    const { numeric, columns, means, scales } = this.view.encoding;
    const length = Math.min(numeric - hashedColumns, this.settings.mostColumns - categoryTokens);
    const binned = Array.from({ length }, (_, at) => ({ column: columns[at], mean: means[at], scale: scales[at] }));
    return { classes: classes.length, width: features.length, categoryTokens, binned };
  }
}
