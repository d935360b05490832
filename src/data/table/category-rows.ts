import { DICTIONARY_SIZE } from '../../core/tokens.js';

/** Finds `Table.categoryRows`, so that a learner need not hear of a category before its first row. */
export class CategoryRows {
  private readonly firstRows: number[][] = [];

  /** `known` is, by feature, the number of categories that were known beforehand. */
  constructor(known: readonly number[]) {
    for (const count of known) this.addFeature(count);
  }

  addFeature(known: number): void {
    this.firstRows.push(new Array<number>(known).fill(0));
  }

  /** Takes the rows from `start` on. `counts` is, by feature, the number of categories that they may hold. */
  add(features: Float32Array, start: number, counts: ArrayLike<number>): void {
    const width = this.firstRows.length;
    this.firstRows.forEach((rows, slot) => {
      for (let row = 0; rows.length < counts[slot] && row * width < features.length; row++) {
        const code = features[row * width + slot];
        while (rows.length <= code && code < DICTIONARY_SIZE) rows.push(start + row);
      }
    });
  }

  finish(tableRows: number, counts: ArrayLike<number>): number[][] {
    return this.firstRows.map((rows, slot) =>
      Array.from({ length: counts[slot] }, (_, code) => rows[code] ?? tableRows),
    );
  }
}
