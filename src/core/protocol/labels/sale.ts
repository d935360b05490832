/** Sells the labels of the rows that are due: works out the allowance and the order, and books what was bought. */
import type { Schema } from '../../schema.js';
import type { ProtocolSettings } from '../../settings/protocol.js';
import { concatenate } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import { type Guess, QUERY_STRATEGIES, type QueryMemory, type QueryStrategy } from '../queries/index.js';
import { type Budget, creditOf, deliverRows, reserveOf } from './budget.js';
import type { DueRows } from './delivery.js';
import { BatchOracle, countLabelled, type OracleTerms } from './oracle.js';

type Order = NonNullable<OracleTerms['order']>;

/** Whether the rows belong to the warm-up: all, none, or those marked with 1. */
export function warmupRows({ places }: DueRows, warmup: number): boolean | Uint8Array {
  if (typeof places === 'number') return places < warmup;
  const marks = Uint8Array.from(places, (row) => +(row < warmup));
  return marks.includes(0) && marks.includes(1) ? marks : marks[0] === 1;
}

export class LabelSale {
  /** Undefined for random labels, and for a learner that chooses its own rows. */
  readonly strategy: QueryStrategy | undefined;

  constructor(
    private schema: Schema,
    private readonly settings: ProtocolSettings,
    private readonly budget: Budget,
    private readonly memory: QueryMemory,
  ) {
    this.strategy = QUERY_STRATEGIES[settings.query];
  }

  /** Follows the learner's schema, since later scores have its classes. */
  grow(schema: Schema): void {
    this.schema = schema;
  }

  /** Adds the rows to the budget. Call it once for each batch of due rows, in order, with the scores from their arrival. */
  open(due: DueRows, scores?: Float32Array): BatchOracle {
    const { budget, settings } = this;
    const { labels } = due;
    const isFree = warmupRows(due, settings.warmup);
    const labelled = countLabelled(labels);
    const free =
      typeof isFree === 'boolean' ? labelled * +isFree : countLabelled(labels.filter((_, row) => isFree[row]));
    const saved = creditOf(budget, settings);
    deliverRows(budget, settings, labelled - free);
    const paidAllowance = Math.min(labelled - free, creditOf(budget, settings));
    const order = this.strategy && scores ? this.queryOrder(this.strategy, due, scores, saved) : undefined;
    const mixed = typeof isFree === 'boolean' ? undefined : { isFree, paidAllowance };
    return new BatchOracle(labels, {
      allowance: free + paidAllowance,
      seed: settings.seed,
      batch: due.batch.index,
      order: mixed ? this.freeRowsFirst(due, mixed, order) : order,
      mixed,
      readsHiddenLabels: settings.readsHiddenLabels,
    });
  }

  /** The allowance that `open` will give these labels, if they are due next and are not of the warm-up. */
  nextAllowance(labels: Int16Array): number {
    const budget = { ...this.budget };
    const labelled = countLabelled(labels);
    deliverRows(budget, this.settings, labelled);
    return Math.min(labelled, creditOf(budget, this.settings));
  }

  /** Ends the sale, and returns how many labels it charged. `guesses` marks rows whose true labels are not known. */
  close(due: DueRows, oracle: BatchOracle, guesses?: Guess[]): number {
    const { budget, schema, memory } = this;
    const bought = BatchOracle.close(oracle);
    const isFree = warmupRows(due, this.settings.warmup);
    const free =
      typeof isFree === 'boolean'
        ? bought * +isFree
        : BatchOracle.revealed(oracle).reduce((count, mark, row) => count + (mark & isFree[row]), 0);
    budget.usedInWarmup += free;
    budget.used += bought - free;
    if (bought > free && BatchOracle.choseRows(oracle)) budget.choseRows = true;
    this.strategy?.remember?.({ schema, batch: due.batch, memory, bought: BatchOracle.purchases(oracle), guesses });
    return bought - free;
  }

  private queryOrder(strategy: QueryStrategy, { batch }: DueRows, scores: Float32Array, saved: number): Order {
    return (candidates, allowance) => {
      const { schema, memory, settings } = this;
      const { labels: fraction, labelsPerBatch, seed } = settings;
      return strategy({
        schema,
        batch,
        scores,
        classes: schema.classes.length,
        candidates,
        allowance,
        credit: creditOf(this.budget, settings),
        saved,
        reserve: reserveOf(this.budget, settings),
        budget: labelsPerBatch === undefined ? fraction : Math.min(1, labelsPerBatch / candidates.length),
        random: new Random(seed, 'query', batch.index),
        memory,
      });
    };
  }

  private freeRowsFirst(
    { batch }: DueRows,
    { isFree, paidAllowance }: NonNullable<OracleTerms['mixed']>,
    order?: Order,
  ): Order {
    return (candidates) => {
      const paid = candidates.filter((row) => !isFree[row]);
      const ordered =
        order?.(paid, paidAllowance) ?? new Random(this.settings.seed, 'labels', batch.index).shuffle(paid);
      return concatenate([candidates.filter((row) => isFree[row]), ordered]);
    };
  }
}
