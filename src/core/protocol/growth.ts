/** Keeps a learner's schema in step with the rows that it has met, so that no later row can change a prediction. */
import { copyCells } from '../../kernels/memory/copy.js';
import type { Learner } from '../learner.js';
import { type Schema, type SchemaSize, schemaOfSize, sizeOf } from '../schema.js';
import { countBelow } from '../support/arrays.js';
import { UserError } from '../support/errors.js';
import { MemoryBatch, type PartitionedBatch } from '../task.js';
import type { LabelledSource } from './source.js';

/** What the rows before `endRow` show of a source's categories, with all its classes. */
export function sizeBefore({ schema, categoryRows }: LabelledSource, endRow: number): SchemaSize {
  const size = sizeOf(schema);
  return categoryRows ? { ...size, categories: categoryRows.map((rows) => countBelow(rows, endRow)) } : size;
}

/** The `categoryRows` of a source whose categories are known before its first row. */
export function knownCategoryRows(schema: Schema): number[][] {
  return sizeOf(schema).categories.map((count) => Array(count).fill(0));
}

/** Extends a source's `categoryRows` by some rows, the first of which is row `start` of the stream. */
export function addCategoryRows(categoryRows: number[][], schema: Schema, features: Float32Array, start: number): void {
  const width = schema.features.length;
  schema.features.forEach((feature, column) => {
    const known = categoryRows[column];
    const count = feature.kind === 'nominal' ? feature.categories.length : 0;
    for (let row = 0; known.length < count && row * width < features.length; row++) {
      while (features[row * width + column] >= known.length) known.push(start + row);
    }
  });
}

/** Rows of scores for another number of classes. An added class gets a score that never wins: 0, or the row's lowest. */
export function resizeScores(scores: Float32Array, classes: number, wanted: number): Float32Array {
  if (classes === wanted) return scores;
  const rows = Math.floor(scores.length / classes);
  const resized = new Float32Array(rows * wanted);
  for (let row = 0; row < rows; row++) {
    copyCells(resized, row * wanted, scores, row * classes, Math.min(classes, wanted));
    let lowest = 0;
    for (let label = 0; label < classes; label++) lowest = Math.min(lowest, scores[row * classes + label]);
    resized.fill(lowest, row * wanted + classes, (row + 1) * wanted);
  }
  return resized;
}

/** The part of a source's schema that a learner knows. */
export class LearnerSchema {
  /** The learner knows every category in the rows before this one. */
  private knownUntil = 0;

  /** `size` is changed in place. `onGrown` is told each schema that the learner takes. */
  constructor(
    private readonly source: LabelledSource,
    private readonly learner: Pick<Learner, 'grow'>,
    readonly size: SchemaSize,
    private readonly onGrown: (schema: Schema) => Promise<void>,
  ) {}

  get schema(): Schema {
    return schemaOfSize(this.source.schema, this.size);
  }

  get lacksClasses(): boolean {
    return this.size.classes < this.source.schema.classes.length;
  }

  /** Whether the learner knows every category in the rows before `endRow`. */
  knowsRows(endRow: number): boolean {
    if (endRow <= this.knownUntil) return true;
    const { categoryRows = [], rows, isEndless } = this.source;
    const { categories } = this.size;
    const end = isEndless ? rows : Number.POSITIVE_INFINITY;
    this.knownUntil = categoryRows.reduce((first, own, at) => Math.min(first, own[categories[at]] ?? end), end);
    return endRow <= this.knownUntil;
  }

  /** A batch of rows before `endRow`, in which each category that the learner lacks is a missing value. */
  readable(batch: PartitionedBatch, endRow: number, partitions: number): PartitionedBatch {
    if (this.knowsRows(endRow)) return batch;
    const { features } = this.source.schema;
    const values = batch.features().slice();
    this.size.categories.forEach((count, column) => {
      if (features[column].kind !== 'nominal') return;
      for (let at = column; at < values.length; at += features.length) if (values[at] >= count) values[at] = Number.NaN;
    });
    const { index, rows, offset, places } = batch;
    return Object.assign(new MemoryBatch(index, rows, values, partitions, batch.tokens?.()), { offset, places });
  }

  /** Hands the learner the categories of the rows before `endRow`. For one that cannot grow, they stay missing values. */
  async takeCategories(endRow: number): Promise<void> {
    if (!this.learner.grow) return;
    const shown = sizeBefore(this.source, endRow).categories;
    await this.grow({ categories: shown.map((count, at) => Math.max(count, this.size.categories[at])) });
  }

  /** Hands the learner the classes of labels that it is about to be offered. */
  takeClasses(labels: Int16Array): Promise<void> | undefined {
    const classes = 1 + labels.reduce((highest, label) => Math.max(highest, label), -1);
    if (classes <= this.size.classes) return undefined;
    if (this.learner.grow) return this.grow({ classes });
    const all = this.source.schema.classes.slice(0, classes);
    throw new UserError(
      `The class ${JSON.stringify(all.at(-1))} is new, and this learner has no method grow to take a new class.`,
      `train it from the start with every class declared, as in --classes ${all.join(',')}, or give it a method grow`,
    );
  }

  private async grow(wider: Partial<SchemaSize>): Promise<void> {
    Object.assign(this.size, wider);
    const { schema } = this;
    await this.learner.grow?.(schema);
    await this.onGrown(schema);
  }
}
