/** Wide and sparse rows are stored as tokens: a hash for the feature, and its value. */
import type { TokenColumn } from '../../../../core/schema.js';
import { whole } from '../../../../core/support/wording.js';
import { finalise, type Tokens } from '../../../../core/tokens.js';
import { type Cell, isBlank, numberIn, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { MAX_COLUMNS } from '../../../table/limits.js';
import { quoted } from '../../../wording.js';
import type { Survey, TextOptions } from '../parsing/syntax.js';

export const SPARSE_CELLS: TokenColumn = { name: 'sparse features', kind: 'sparse' };
export const LAST_INDEX = 2 ** 24;

/** Up to this many features, or with this share of their cells set, rows are stored as columns. */
const NARROW_FEATURES = 1000;
const DENSE_SHARE = 0.1;
const INDEX_SEED = 0x9e3779b9;

/** What a model or an earlier file has settled, if anything. */
export function mustBeSparse({ known, isSparse }: TextOptions): boolean | undefined {
  return known ? (known.schema.tokenColumns?.some(({ kind }) => kind === 'sparse') ?? false) : isSparse;
}

export function isWide({ features, size }: Pick<Survey, 'features' | 'size'>): boolean {
  return features > MAX_COLUMNS || (features > NARROW_FEATURES && size.cells < DENSE_SHARE * features * size.rows);
}

/**
 * Each run of 256 indices gets consecutive hashes, so their weights share cache lines. The top bit, which is a token's
 * sign in a hashed view, still varies within a run.
 */
export function hashOfIndex(index: number): number {
  if (!(index <= LAST_INDEX)) {
    throw new RowFault(
      `the index ${index} is over the limit of ${whole(LAST_INDEX)}.`,
      'hash the indices down to fewer first',
    );
  }
  const place = finalise(((index >>> 8) + INDEX_SEED) | 0) + (index & 255);
  return (place ^ (Math.imul(index, INDEX_SEED) & 0x80000000)) >>> 0;
}

/** Collects the tokens of consecutive rows. */
export class TokenList {
  private readonly ends: number[] = [];
  private readonly hashes: number[] = [];
  private readonly values: number[] = [];

  constructor(private readonly notice: (text: string) => void) {}

  /** A cell that is zero or missing gives no token. */
  add(hash: number, cell: Cell): void {
    const value = Math.fround(numberIn(cell, PLAIN_NUMBERS));
    if (Number.isNaN(value) && !isBlank(cell))
      throw new RowFault(`${quoted(String(cell))} is not a number.`, 'correct or remove it');
    if (Math.abs(value) === Number.POSITIVE_INFINITY) this.notice('Sparse values beyond 3.4e38 are read as missing.');
    if (value === 0 || !Number.isFinite(value)) return;
    this.hashes.push(hash);
    this.values.push(value);
  }

  endRow(): void {
    this.ends.push(this.hashes.length);
  }

  /** Without the tokens of a row that was not ended. */
  finish(): Tokens {
    const count = this.ends.at(-1) ?? 0;
    return {
      ends: Uint32Array.from(this.ends),
      hashes: new Uint32Array(this.hashes.slice(0, count)),
      values: new Float32Array(this.values.slice(0, count)),
    };
  }
}
