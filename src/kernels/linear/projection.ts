import { padded } from '../memory/heap.js';
import type { EncodedRows } from './encoded-rows.js';
import type { Address } from './kernels.js';

/** The bytes of one column's values at four rows. `assembly/linear/projection.ts` describes this layout. */
export const QUAD_BYTES = 16;

/** How many steps of four rows hold `rows` rows. */
export function stepsFor(rows: number): number {
  return (rows + 3) >> 2;
}

/** Hyperplanes side by side in one matrix, and its product with the last rows that it was applied to. */
export class Projection {
  readonly matrix: Address;
  /** In quads. */
  readonly products: Address;
  /** The columns in use, which may be fewer than there is room for. */
  columns: number;

  constructor(
    readonly rows: EncodedRows,
    mostColumns: number,
    readonly mostSteps: number,
  ) {
    const { heap, encoding } = rows;
    this.columns = mostColumns;
    this.matrix = heap.allocateZeros((encoding.inputs + 1) * padded(mostColumns, 8) * 4);
    this.products = heap.allocate(mostSteps * this.stepBytes);
  }

  /** From one step of `products` to the next. */
  get stepBytes(): number {
    return padded(this.columns, 8) * QUAD_BYTES;
  }

  apply(from: number, count: number): void {
    const { heap, record } = this.rows;
    heap.kernels.project(record, from, count, stepsFor(count), this.matrix, this.columns, this.products);
  }
}
