import {
  type StoredBlocks,
  type TableSettings,
  type TokenRows,
  type TokenShape,
  TokenTable,
} from '../../../kernels/tokens/table.js';
import { isFrozen, newScaler, type Scaler } from '../../features/scaler.js';
import { StandardisedView } from '../../features/standardised.js';
import type { Batch, Revealed } from '../../learner.js';
import type { Schema } from '../../schema.js';
import { andThen, MemoryBatch, type PartitionedBatch } from '../../task.js';

export interface TokenSettings extends TableSettings {
  /** Numeric columns are binned, in order, while there are fewer tokens of columns than this. */
  mostColumns: number;
}

/** All that a token model remembers. Plain data. */
export interface TokenState {
  scaler: Scaler;
  blocks: StoredBlocks;
}

function rowsOf(batch: Batch): TokenRows {
  return { rows: batch.rows, features: batch.features(), tokens: batch.tokens?.() };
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
  scores(batch: Batch): Float32Array {
    return this.table.score(rowsOf(batch), false);
  }

  probabilities(batch: Batch): Float32Array {
    return this.table.score(rowsOf(batch), true);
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
  learn(batch: Batch, { rows, labels }: Revealed, classWeights?: Float32Array): void {
    if (rows.length > 0) this.table.learn(rowsOf(batch), rows, labels, classWeights);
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

  private shape(): TokenShape {
    const { features, classes, categoryTokens = 0, hashedColumns = 0 } = this.schema;
    const { numeric, columns, means, scales } = this.view.encoding;
    const length = Math.min(numeric - hashedColumns, this.settings.mostColumns - categoryTokens);
    const binned = Array.from({ length }, (_, at) => ({ column: columns[at], mean: means[at], scale: scales[at] }));
    return { classes: classes.length, width: features.length, categoryTokens, binned };
  }
}
