import { countLabelled } from '../../../kernels/scoring/index.js';
import type { LabelOracle, Revealed } from '../../learner.js';
import { NO_LABEL } from '../../schema.js';
import { indices } from '../../support/arrays.js';
import { Failure } from '../../support/errors.js';
import { Random } from '../../support/random.js';

const NOTHING: Revealed = { rows: new Uint32Array(0), labels: new Uint16Array(0) };

export { countLabelled };

export interface OracleTerms {
  allowance: number;
  seed: number;
  batch: number;
  /** Replaces the random order of `draw`. */
  order?: (candidates: Uint32Array, allowance: number) => Uint32Array;
  /** For a batch that mixes rows of the warm-up with others: which those are, and the allowance of the others. */
  mixed?: { isFree: Uint8Array; paidAllowance: number };
  readsHiddenLabels?: boolean;
}

/** The oracle of one batch. The labels sit in private fields, out of reach of the learner that holds it. */
export class BatchOracle implements LabelOracle {
  countCorrect?: LabelOracle['countCorrect'];
  readonly #labels: Int16Array;
  readonly #terms: OracleTerms;
  #marks?: Uint8Array;
  #spent = 0;
  #closed = false;
  #choseRows = false;
  #queue?: Uint32Array;
  #random?: Random;
  #next = 0;

  constructor(labels: Int16Array, terms: OracleTerms) {
    this.#labels = labels;
    this.#terms = terms;
    if (terms.readsHiddenLabels) {
      this.countCorrect = (rows, guesses) => rows.reduce((right, row, at) => right + +(labels[row] === guesses[at]), 0);
    }
  }

  /** Ends the sale, and tells how many labels were bought. */
  static close(oracle: BatchOracle): number {
    oracle.#closed = true;
    return oracle.#spent;
  }

  /** Sells the whole allowance without drawing it, for hosts that make the draw themselves. */
  static sellAll(oracle: BatchOracle): void {
    oracle.#spent += oracle.remaining;
  }

  /** Whether a row was bought by `ask`. In a batch that mixes the two, those of the warm-up do not count. */
  static choseRows(oracle: BatchOracle): boolean {
    return oracle.#choseRows;
  }

  /** A 1 for each row that was bought. */
  static revealed(oracle: BatchOracle): Uint8Array {
    return oracle.#bought;
  }

  /** All that was bought, in row order. */
  static purchases(oracle: BatchOracle): Revealed {
    return oracle.#spent === 0 ? NOTHING : oracle.#reveal(oracle.#ascending(new Uint32Array(oracle.#spent)));
  }

  get remaining(): number {
    return this.#closed ? 0 : Math.min(this.#terms.allowance, this.#labels.length) - this.#spent;
  }

  available(): Uint32Array {
    const labels = this.#labels;
    const bought = this.#bought;
    const rows = new Uint32Array(labels.length);
    let count = 0;
    for (let row = 0; row < labels.length; row++) if (labels[row] !== NO_LABEL && !bought[row]) rows[count++] = row;
    return count === rows.length ? rows : rows.slice(0, count);
  }

  draw(count = this.remaining): Revealed {
    this.#afford(count);
    if (count < 1) return NOTHING;
    if (count === this.#labels.length && !this.#terms.order && countLabelled(this.#labels) === count) {
      this.#bought.fill(1);
      this.#spent = count;
      return this.#reveal(indices(count));
    }
    const queue = this.#queue ?? this.#openQueue();
    const bought = this.#bought;
    const drawn = new Uint32Array(count);
    let found = 0;
    while (found < drawn.length && this.#next < queue.length) {
      const end = Math.min(queue.length, this.#next + drawn.length - found);
      this.#random?.shuffle(queue, this.#next, end);
      for (let at = this.#next; at < end; at++) {
        if (bought[queue[at]]) continue;
        bought[queue[at]] = 1;
        drawn[found++] = queue[at];
      }
      this.#next = end;
    }
    this.#spent += found;
    return this.#reveal(this.#ascending(found === drawn.length ? drawn : drawn.slice(0, found)));
  }

  ask(rows: Uint32Array): Revealed {
    const fresh = new Set<number>();
    for (const row of rows) {
      if (!(this.#labels[row] >= 0)) throw new Failure(`The learner asked for row ${row}, which has no label to buy.`);
      if (!this.#bought[row]) fresh.add(row);
    }
    this.#afford(fresh.size);
    this.#affordPaid(fresh);
    for (const row of fresh) {
      this.#bought[row] = 1;
      this.#choseRows ||= !this.#terms.mixed?.isFree[row];
    }
    this.#spent += fresh.size;
    return this.#reveal(Uint32Array.from(rows));
  }

  /** Made on first use, since most batches of one row have no label to sell. */
  get #bought(): Uint8Array {
    this.#marks ??= new Uint8Array(this.#labels.length);
    return this.#marks;
  }

  #afford(count: number): void {
    if (count <= this.remaining) return;
    throw new Failure(`The learner asked for ${count} labels, and its budget has ${this.remaining} left.`);
  }

  /** The allowance of the warm-up's rows cannot be spent on other rows. */
  #affordPaid(rows: Set<number>): void {
    const { mixed } = this.#terms;
    if (!mixed) return;
    const paid = mixed.isFree.reduce(
      (count, free, row) => count + +(!free && (rows.has(row) || this.#bought[row] > 0)),
      0,
    );
    if (paid <= mixed.paidAllowance) return;
    throw new Failure(
      `The learner asked for ${paid} labels outside the warm-up, and its budget allows ${mixed.paidAllowance}.`,
    );
  }

  /** It covers all labelled rows, bought or not, so that every learner gets the same random order. */
  #openQueue(): Uint32Array {
    const { order, seed, batch } = this.#terms;
    const labels = this.#labels;
    const all = new Uint32Array(labels.length);
    let count = 0;
    for (let row = 0; row < labels.length; row++) if (labels[row] !== NO_LABEL) all[count++] = row;
    const candidates = count === all.length ? all : all.slice(0, count);
    if (!order && count > 1) this.#random = new Random(seed, 'labels', batch);
    this.#queue = order ? order(candidates, Math.min(this.#terms.allowance, count)) : candidates;
    return this.#queue;
  }

  /** If no other rows were bought, one pass over the bought flags puts these in order much faster than a sort. */
  #ascending(rows: Uint32Array): Uint32Array {
    if (rows.length < this.#spent) return rows.sort();
    const bought = this.#bought;
    for (let row = 0, count = 0; count < rows.length; row++) {
      rows[count] = row;
      count += bought[row];
    }
    return rows;
  }

  #reveal(rows: Uint32Array): Revealed {
    const all = this.#labels;
    const labels = new Uint16Array(rows.length);
    for (let at = 0; at < rows.length; at++) labels[at] = all[rows[at]];
    return { rows, labels };
  }
}
