/** The queries for a whole stream at once, of which only a model's scores are known. */
import { NO_LABEL, type Schema } from '../../schema.js';
import { argmax, concatenate, indices } from '../../support/arrays.js';
import { Random } from '../../support/random.js';
import type { PartitionedBatch } from '../../task.js';
import { MOST_CHOICES, POOL_ROWS, pickFromPools } from './coverage.js';
import { guessedPool } from './coverage-pool.js';
import { marginOf } from './margin.js';
import type { Guess } from './strategy.js';

interface Rank {
  margin: number;
  /** A random number, which orders a sample and breaks ties. */
  chance: number;
}

interface Candidate extends Rank, Guess {
  row: number;
  features?: Float32Array;
}

/** While the rows pass, a query keeps some with the smallest margins and a random sample. Then it chooses from those. */
interface Selector {
  kept(count: number): { uncertain: number; sampled: number };
  needsFeatures?: boolean;
  /** Called if more than `count` rows were kept, of which the uncertain ones come first. The most wanted row goes first. */
  choose?(kept: Candidate[], count: number, schema: Schema, random: Random): Candidate[];
}

type Order = (one: Rank, other: Rank) => number;

const byChance: Order = (one, other) => one.chance - other.chance;
const byMargin: Order = (one, other) => one.margin - other.margin || byChance(one, other);

/** The first `length` in some order, of all the candidates that it is offered. */
class Shortlist {
  private candidates: Candidate[] = [];
  private last?: Candidate;

  constructor(
    private readonly length: number,
    private readonly order: Order,
  ) {}

  admits(rank: Rank): boolean {
    return this.length > 0 && (!this.last || this.order(rank, this.last) < 0);
  }

  offer(candidate: Candidate): void {
    if (!this.admits(candidate)) return;
    if (this.candidates.push(candidate) === 2 * this.length) this.last = this.sorted().at(-1);
  }

  sorted(): Candidate[] {
    this.candidates = this.candidates.sort(this.order).slice(0, this.length);
    return this.candidates;
  }
}

/** As on a stream, half of the random rows that are offered to the threshold pass it. Others are taken by chance. */
function variableUncertainty(randomShare: number): Selector {
  const takenByChance = (count: number): number => Math.floor(randomShare * count);
  return {
    kept: (count) => ({ uncertain: 0, sampled: 2 * count - takenByChance(count) }),
    choose(sample, count) {
      const taken = sample.splice(0, takenByChance(count));
      return [...sample.sort(byMargin).slice(0, count - taken.length), ...taken];
    },
  };
}

/**
 * Half of the rows have the smallest margins, and the others cover a sample. Coverage alone would miss the few uncertain
 * rows of a stream with a rare class, and would go on to sure rows once the uncertain ones are covered.
 */
const coverage: Selector = {
  kept: (count) => ({ uncertain: Math.floor(count / 2), sampled: Math.max(POOL_ROWS, MOST_CHOICES * count) }),
  needsFeatures: true,
  choose(kept, count, schema, random) {
    const featuresOf = ({ features }: Candidate): Float32Array => features as Float32Array;
    const uncertain = kept.splice(0, Math.floor(count / 2));
    const picks = pickFromPools(
      { schema, candidates: indices(kept.length), allowance: count - uncertain.length, random },
      {
        features: concatenate(kept.map(featuresOf)),
        choicesPerLabel: POOL_ROWS,
        covering: uncertain.map(featuresOf),
        measure(rows, features, covering) {
          const guesses = Array.from(rows, (at) => kept[at]);
          return guessedPool(schema, features, guesses, covering);
        },
      },
    );
    return Array.from({ length: count }, (_, at) => (at % 2 === 0 ? kept[picks[at / 2]] : uncertain[at >> 1]));
  },
};

const SELECTORS: Record<string, Selector> = {
  random: { kept: (count) => ({ uncertain: 0, sampled: count }) },
  margin: { kept: (count) => ({ uncertain: count, sampled: 0 }) },
  'variable-uncertainty': variableUncertainty(0),
  split: variableUncertainty(0.5),
  coverage,
};

export const SELECTION_QUERIES = Object.keys(SELECTORS);

/** Chooses the `count` rows to label next. Its memory follows that count, and not the number of rows. */
export class Selection {
  /** The rows without a label so far. */
  offered = 0;
  private readonly selector: Selector;
  private readonly random: Random;
  private readonly uncertain: Shortlist;
  private readonly sample: Shortlist;

  constructor(
    private readonly schema: Schema,
    query: string,
    private readonly count: number,
    seed: number,
  ) {
    this.selector = SELECTORS[query];
    this.random = new Random(seed, 'select');
    const { uncertain, sampled } = this.selector.kept(count);
    this.uncertain = new Shortlist(uncertain, byMargin);
    this.sample = new Shortlist(sampled, byChance);
  }

  /** Takes the next rows, which begin at row `start` of the stream. Those with a label are passed over. */
  add(start: number, batch: PartitionedBatch, scores: Float32Array, labels: Int16Array): void {
    const { selector, schema, uncertain, sample } = this;
    const [width, classes] = [schema.features.length, schema.classes.length];
    for (let row = 0; row < batch.rows; row++) {
      const rank = { margin: marginOf({ scores, classes }, row), chance: this.random.uniform() };
      if (labels[row] !== NO_LABEL) continue;
      this.offered++;
      if (!uncertain.admits(rank) && !sample.admits(rank)) continue;
      const features = selector.needsFeatures ? batch.features().slice(row * width, (row + 1) * width) : undefined;
      const candidate = { ...rank, row: start + row, label: argmax(scores, row * classes, classes), features };
      uncertain.offer(candidate);
      sample.offer(candidate);
    }
  }

  /** The chosen rows, counted from 0, most wanted first. */
  finish(): number[] {
    const { selector, count, schema, random } = this;
    const kept = [...new Set([...this.uncertain.sorted(), ...this.sample.sorted()])];
    const chosen = selector.choose && kept.length > count ? selector.choose(kept, count, schema, random) : kept;
    return chosen.map(({ row }) => row);
  }
}
