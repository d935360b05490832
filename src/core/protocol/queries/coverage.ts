import { coverageGains, coverWith, pickByCoverage } from '../../../kernels/distances/coverage.js';
import type { DistanceModel } from '../../../kernels/distances/members.js';
import { embed } from '../../../kernels/distances/space.js';
import { DistanceMembers } from '../../distances/members.js';
import { FITTED_ROWS, NO_RECENT_LABELS, type RecentLabels, withLabels } from '../../distances/recent-labels.js';
import { concatenate, gatherRows } from '../../support/arrays.js';
import { type CoveragePool, guessedPool, poolOf } from './coverage-pool.js';
import { countWinners } from './margin.js';
import type { CoverageMemory, EarlierRows, QueryContext, QueryStrategy, SoldBatch } from './strategy.js';

/** The work within a pool is quadratic, so a larger batch is cut into pools of at most this many rows. */
export const POOL_ROWS = 200;
/** A batch with fewer rows to choose from is judged against a pool of earlier rows. */
const FEWEST_POOL_ROWS = 50;
/** The bounds of `choicesPerLabel`, and how many known labels add one more choice. */
const FEWEST_CHOICES = 3;
export const MOST_CHOICES = 20;
const LABELS_PER_CHOICE = 5;
/** A batch that buys more labels than the model can hold gives each only this many choices. */
const LARGE_BATCH_CHOICES = 8;
/** With fewer labels, no metric is learned and no row counts as more uncertain than another. */
const FEWEST_MODEL_LABELS = 10;

/** What has been computed from a memory. It only saves work, so a checkpoint need not hold it. */
interface Computed {
  classes: number;
  members: DistanceMembers;
  earlier?: { source: EarlierRows; pool: CoveragePool; boughtRows: number };
}

const computed = new WeakMap<CoverageMemory, Computed>();

function memoryOf({ memory }: Pick<QueryContext, 'memory'>): CoverageMemory {
  memory.coverage ??= { labelled: NO_RECENT_LABELS, nextPool: [] };
  return memory.coverage;
}

function computedFor(context: QueryContext): Computed {
  const memory = memoryOf(context);
  const found = computed.get(memory);
  if (found?.classes === context.classes) return found;
  const fresh = { classes: context.classes, members: new DistanceMembers(context.schema) };
  computed.set(memory, fresh);
  return fresh;
}

/** The model of the bought labels. It covers its own rows; without one, they are listed in `covering`. */
function knownLabels(
  context: QueryContext,
  labelled: RecentLabels,
): { model?: DistanceModel; covering: Float32Array[] } {
  if (labelled.rows.length < FEWEST_MODEL_LABELS) return { covering: [...labelled.rows] };
  return { model: computedFor(context).members.modelFor(labelled), covering: [] };
}

/**
 * Each label is chosen among this many random rows. A free choice favours the centre of the data so strongly that the
 * labels misstate how common each class is, most of all while the metric rests on few labels.
 */
function choicesPerLabel(context: QueryContext): number {
  const earned = Math.floor(memoryOf(context).labelled.rows.length / LABELS_PER_CHOICE);
  return Math.min(MOST_CHOICES, Math.max(FEWEST_CHOICES, earned));
}

/** Rows to choose from, and how to measure a pool of them. */
interface PoolSource {
  features: Float32Array;
  choicesPerLabel: number;
  /** Labelled rows that `measure` does not know of. The picks are added. */
  covering: Float32Array[];
  measure(rows: Uint32Array, features: Float32Array, covering: Float32Array[]): CoveragePool;
}

/** Each pool gets its share of the allowance, and counts the latest picks from earlier pools as covering it. */
export function pickFromPools(
  { schema, candidates, allowance, random }: Pick<QueryContext, 'schema' | 'candidates' | 'allowance' | 'random'>,
  source: PoolSource,
): Uint32Array {
  const { covering } = source;
  const width = schema.features.length;
  const pools = Math.ceil(candidates.length / POOL_ROWS);
  const picks: { row: number; rank: number }[] = [];
  for (let index = 0; index < pools; index++) {
    const [first, end] = [index, index + 1].map((at) => Math.floor((at * candidates.length) / pools));
    const count = Math.floor((allowance * end) / candidates.length) - picks.length;
    if (count === 0) continue;
    const rows = random.shuffle(candidates.slice(first, end));
    const features = gatherRows(source.features, width, rows);
    const { measured } = source.measure(rows, features, covering.slice(-POOL_ROWS));
    const choices = Math.min(rows.length, source.choicesPerLabel * count);
    for (const [order, at] of pickByCoverage(measured, count, choices).entries()) {
      picks.push({ row: rows[at], rank: order / count });
      if (index + 1 < pools) covering.push(features.slice(at * width, (at + 1) * width));
    }
  }
  return Uint32Array.from(
    picks.sort((a, b) => a.rank - b.rank),
    ({ row }) => row,
  );
}

function measureEarlier(context: QueryContext, { features, labelled, guesses }: EarlierRows): CoveragePool {
  if (guesses) return guessedPool(context.schema, features, guesses, labelled.rows);
  const { model, covering } = knownLabels(context, labelled);
  return poolOf(context.schema, features, model, covering);
}

/** The model is renewed with each pool, as it would be with each batch of that size. Rows bought since only cover it. */
function earlierPool(context: QueryContext, source: EarlierRows): CoveragePool {
  const cache = computedFor(context);
  if (cache.earlier?.source !== source)
    cache.earlier = { source, pool: measureEarlier(context, source), boughtRows: 0 };
  const { earlier } = cache;
  const { pool } = earlier;
  for (; earlier.boughtRows < source.bought.length; earlier.boughtRows++) {
    pool.measured = coverWith(pool.measured, embed(pool.embedding, source.bought[earlier.boughtRows]));
  }
  return pool;
}

/** Buys the rows that would cover more of the earlier pool than most recent rows would have. */
function competeWithEarlierRows(context: QueryContext, earlier: EarlierRows): Uint32Array {
  const { schema, batch, candidates, credit, reserve, budget, random } = context;
  const chance = Math.min(1, choicesPerLabel(context) * budget);
  const drawn = candidates.filter(() => random.uniform() < chance);
  const offered = drawn.length < credit - reserve ? candidates : drawn;
  if (offered.length === 0) return offered;
  const { embedding, measured } = earlierPool(context, earlier);
  const features = gatherRows(batch.features(), schema.features.length, random.shuffle(offered));
  const gains = coverageGains(measured, embed(embedding, features));
  const count = countWinners(
    context,
    gains.map((gain) => -gain),
    budget / chance,
  );
  const best = [...gains.keys()].sort((a, b) => gains[b] - gains[a]).slice(0, count);
  return Uint32Array.from(best, (at) => offered[at]);
}

/** A random sample in stream order, so that the work follows the labels bought and not the rows of a large batch. */
function rowsToLookAt({ candidates, allowance, random }: QueryContext): Uint32Array {
  const count = Math.max(POOL_ROWS, allowance * (allowance > FITTED_ROWS ? LARGE_BATCH_CHOICES : MOST_CHOICES));
  return count < candidates.length ? random.shuffle(candidates, 0, count).subarray(0, count).sort() : candidates;
}

function choose(context: QueryContext): Uint32Array {
  const { candidates, allowance, budget, random } = context;
  const { pool, labelled } = memoryOf(context);
  if (candidates.length < FEWEST_POOL_ROWS && pool && budget < 1) return competeWithEarlierRows(context, pool);
  if (allowance >= candidates.length) return random.shuffle(candidates);
  const { model, covering } = knownLabels(context, labelled);
  return pickFromPools(
    { ...context, candidates: rowsToLookAt(context) },
    {
      features: context.batch.features(),
      choicesPerLabel: choicesPerLabel(context),
      covering,
      measure: (_rows, features, covered) => poolOf(context.schema, features, model, covered),
    },
  );
}

function remember(sold: SoldBatch): void {
  const { schema, batch, bought, guesses } = sold;
  const memory = memoryOf(sold);
  const width = schema.features.length;
  const rowAt = (row: number): Float32Array => batch.features().slice(row * width, (row + 1) * width);
  if (bought.rows.length > 0)
    memory.labelled = withLabels(memory.labelled, bought.labels, (at) => rowAt(bought.rows[at]));
  if (batch.rows < POOL_ROWS) for (const row of bought.rows) memory.pool?.bought.push(rowAt(row));
  for (let row = Math.max(0, batch.rows - POOL_ROWS); row < batch.rows; row++) {
    if (guesses) {
      memory.nextGuesses ??= [];
      memory.nextGuesses.push(guesses[row]);
    }
    if (memory.nextPool.push(rowAt(row)) < POOL_ROWS) continue;
    const { labelled, nextPool, nextGuesses } = memory;
    memory.pool = { features: concatenate(nextPool), labelled, bought: [], guesses: nextGuesses };
    memory.nextPool = [];
    memory.nextGuesses = undefined;
  }
}

/**
 * Buys the rows that lie near the most rows that are uncertain and far from any label, after the uncertainty herding of
 * Bae and others. It reads features and bought labels only, so every learner gets the same rows.
 *
 *     wescatter run sea --labels 1% --query coverage
 */
export const coverage: QueryStrategy = Object.assign(choose, { remember });
