import { type Cell, isBlank, numberIn, Placeholders } from '../cells/cells.js';
import { amountIn } from '../cells/units.js';
import type { ReadOptions } from '../reading.js';
import type { SourceStart } from './row-source.js';

/** A source's first rows, column by column and without the missing values. */
export class Sample {
  private readonly rows: Cell[][];
  private readonly missing: Placeholders;

  constructor(
    private readonly source: SourceStart,
    options: ReadOptions,
  ) {
    this.rows = source.sample.slice(0, options.limit);
    this.missing = new Placeholders(options.missing ?? [], source.numbers);
  }

  get size(): number {
    return this.rows.length;
  }

  values(column: number, rows = this.rows.length): Cell[] {
    const cells = this.rows.slice(0, rows).map((row) => row[column]);
    return cells.filter((cell) => !isBlank(cell) && !this.missing.has(cell));
  }

  /** NaN for a value that is no number. */
  numbers(column: number, rows?: number): number[] {
    const { numbers } = this.source;
    return this.values(column, rows).map((cell) => {
      const plain = numberIn(cell, numbers);
      return Number.isNaN(plain) ? numberIn(amountIn(cell)?.number ?? '', numbers) : plain;
    });
  }
}
