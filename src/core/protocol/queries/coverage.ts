import { coverageGains, pickByCoverage } from '../../../kernels/distances/coverage.js';
import type { DistanceModel } from '../../../kernels/distances/members.js';
import { embed } from '../../../kernels/distances/space.js';
import { DistanceMembers } from '../../distances/members.js';
import { NO_RECENT_LABELS, type RecentLabels, withLabels } from '../../distances/recent-labels.js';
import type { Revealed } from '../../learner.js';
import { concatenate, gatherRows } from '../../support/arrays.js';
import { beatsRecentRows } from './competition.js';
import { type CoveragePool, poolOf } from './coverage-pool.js';
import type { CoverageMemory, QueryContext, QueryStrategy } from './strategy.js';

/** The work within a pool is quadratic, so a larger batch is cut into pools of at most this many rows. */
const POOL_ROWS = 200;
/** A batch with fewer rows to choose from is judged against a pool of earlier rows. */
const FEWEST_POOL_ROWS = 50;
/**
 * Each label is chosen among at most this many random rows. A free choice from very many favours the centre of the
 * data so strongly that the labels misstate how common each class is.
 */
const CHOICES_PER_LABEL = 20;
/** With fewer labels, no metric is learned and no row counts as more uncertain than another. */
const FEWEST_MODEL_LABELS = 10;

/** What has been computed from a memory. It only saves work, so a checkpoint need not hold it. */
interface Computed {
  members: DistanceMembers;
  earlier?: { labelled: RecentLabels; rows: Float32Array; pool: CoveragePool };
}

const computed = new WeakMap<CoverageMemory, Computed>();

function memoryOf({ memory }: Pick<QueryContext, 'memory'>): CoverageMemory {
  memory.coverage ??= { labelled: NO_RECENT_LABELS, nextPool: [] };
  return memory.coverage;
}

function computedFor(context: QueryContext): Computed {
  const memory = memoryOf(context);
  const found = computed.get(memory) ?? { members: new DistanceMembers(context.schema) };
  computed.set(memory, found);
  return found;
}

/** The model of the bought labels. It covers its own rows; without one, they are listed in `covering`. */
function knownLabels(context: QueryContext): { model?: DistanceModel; covering: Float32Array[] } {
  const { labelled } = memoryOf(context);
  if (labelled.rows.length < FEWEST_MODEL_LABELS) return { covering: [...labelled.rows] };
  return { model: computedFor(context).members.modelFor(labelled), covering: [] };
}

/** Each pool gets its share of the allowance, and counts the latest picks from earlier pools as covering it. */
function pickFromPools(context: QueryContext): Uint32Array {
  const { schema, batch, candidates, allowance, random } = context;
  const width = schema.features.length;
  const { model, covering } = knownLabels(context);
  const pools = Math.ceil(candidates.length / POOL_ROWS);
  const picks: { row: number; rank: number }[] = [];
  for (let index = 0; index < pools; index++) {
    const [first, end] = [index, index + 1].map((at) => Math.floor((at * candidates.length) / pools));
    const count = Math.floor((allowance * end) / candidates.length) - picks.length;
    if (count === 0) continue;
    const rows = random.shuffle(candidates.slice(first, end));
    const features = gatherRows(batch.features(), width, rows);
    const { measured } = poolOf(schema, features, model, covering.slice(-POOL_ROWS));
    const choices = Math.min(rows.length, CHOICES_PER_LABEL * count);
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

function earlierPool(context: QueryContext, rows: Float32Array): CoveragePool {
  const { labelled } = memoryOf(context);
  const cache = computedFor(context);
  if (cache.earlier?.labelled !== labelled || cache.earlier.rows !== rows) {
    const { model, covering } = knownLabels(context);
    cache.earlier = { labelled, rows, pool: poolOf(context.schema, rows, model, covering) };
  }
  return cache.earlier.pool;
}

/** Buys the rows that would cover more of the earlier pool than most recent rows would have. */
function competeWithEarlierRows(context: QueryContext, poolRows: Float32Array): Uint32Array {
  const { schema, batch, candidates, allowance, budget, random } = context;
  const chance = Math.min(1, CHOICES_PER_LABEL * budget);
  const offered = candidates.filter(() => random.uniform() < chance);
  if (offered.length === 0) return offered;
  const { embedding, measured } = earlierPool(context, poolRows);
  const gains = coverageGains(
    measured,
    embed(embedding, gatherRows(batch.features(), schema.features.length, offered)),
  );
  const winners = [...gains.keys()].filter((at) => beatsRecentRows(context, -gains[at], budget / chance));
  return Uint32Array.from(winners.sort((a, b) => gains[b] - gains[a]).slice(0, allowance), (at) => offered[at]);
}

function choose(context: QueryContext): Uint32Array {
  const { candidates, allowance, budget, random } = context;
  const { pool } = memoryOf(context);
  if (candidates.length < FEWEST_POOL_ROWS && pool && budget < 1) return competeWithEarlierRows(context, pool);
  return allowance < candidates.length ? pickFromPools(context) : random.shuffle(candidates);
}

function remember(context: Pick<QueryContext, 'schema' | 'batch' | 'memory'>, bought: Revealed): void {
  const { schema, batch } = context;
  const memory = memoryOf(context);
  const width = schema.features.length;
  const rowAt = (row: number): Float32Array => batch.features().slice(row * width, (row + 1) * width);
  if (bought.rows.length > 0)
    memory.labelled = withLabels(memory.labelled, bought.labels, (at) => rowAt(bought.rows[at]));
  for (let row = Math.max(0, batch.rows - POOL_ROWS); row < batch.rows; row++) {
    if (memory.nextPool.push(rowAt(row)) < POOL_ROWS) continue;
    memory.pool = concatenate(memory.nextPool);
    memory.nextPool = [];
  }
}

/**
 * Buys the rows that lie near the most rows that are uncertain and far from any label, after the uncertainty herding of
 * Bae and others. It reads features and bought labels only, so every learner gets the same rows.
 *
 *     wescatter run sea --labels 1% --query coverage
 */
export const coverage: QueryStrategy = Object.assign(choose, { remember });
