/** Cuts a stream into the sequence of batches that the protocol consumes. */
import type { ProtocolSettings } from '../settings/protocol.js';
import type { LabelledSource } from './source.js';

/** Periods are counted from a Monday at midnight UTC, 5 January 1970, if they are whole weeks, and else from 1970. */
const FIRST_MONDAY = 4 * 86_400_000;
const WEEK = 7 * 86_400_000;
const TIMES_AT_ONCE = 1024;

/** One batch's place in its stream. */
export interface BatchSpan {
  index: number;
  start: number;
  rows: number;
  isWarmup: boolean;
  /** With times: the start of its period, or the time of its first row. */
  time?: number;
  /** With times: the time of the next row, or at the end that of the last. Labels due by then arrive after this batch. */
  nextTime?: number;
  /** Its scores, if it was predicted piece by piece while it filled. */
  scores?: Float32Array;
  /** The time that predicting those pieces took. */
  testSeconds?: number;
}

/** Gives the batches one by one, and then undefined. It need not know how many there are. */
export type BatchSequence = () => BatchSpan | undefined | Promise<BatchSpan | undefined>;

export type Cutting = Pick<ProtocolSettings, 'batchSize' | 'batchSeconds' | 'warmup'>;

/** The first row from `start` up to `end` whose time fails a test that earlier times pass; `end` if there is none. */
export function firstRowNot(
  source: LabelledSource,
  start: number,
  end: number,
  passes: (time: number) => boolean,
): number {
  for (let from = start, step = 4; from < end; from += step, step = Math.min(TIMES_AT_ONCE, 4 * step)) {
    const times = source.times?.(from, Math.min(step, end - from)) as Float64Array;
    for (let at = 0; at < times.length; at++) if (!passes(times[at])) return from + at;
  }
  return end;
}

export function periodStart(time: number, seconds: number): number {
  const length = 1000 * seconds;
  const origin = length % WEEK === 0 ? FIRST_MONDAY : 0;
  return origin + length * Math.floor((time - origin) / length);
}

/** The batch that starts at row `start`. The warm-up's last batch ends with it, and batches start afresh from there. */
export function batchAt(source: LabelledSource, cutting: Cutting, index: number, start: number): BatchSpan {
  const { batchSize, batchSeconds, warmup } = cutting;
  const isWarmup = start < warmup;
  const limit = isWarmup ? Math.min(warmup, source.rows) : source.rows;
  if (!source.times) return { index, start, rows: Math.min(batchSize, limit - start), isWarmup };
  const [first] = source.times(start, 1);
  const time = batchSeconds ? periodStart(first, batchSeconds) : first;
  const end = batchSeconds
    ? firstRowNot(source, start, limit, (later) => later < time + 1000 * batchSeconds)
    : Math.min(start + batchSize, limit);
  const [nextTime] = source.times(Math.min(end, source.rows - 1), 1);
  return { index, start, rows: end - start, isWarmup, time, nextTime };
}

/** The batches of a stream whose rows are all there, from one batch on, as long as they start before `endRow`. */
export function batchesOf(
  source: LabelledSource,
  cutting: Cutting,
  from = { nextBatch: 0, nextRow: 0 },
  endRow = source.rows,
): () => BatchSpan | undefined {
  let { nextBatch, nextRow } = from;
  return () => {
    if (nextRow >= endRow) return undefined;
    const span = batchAt(source, cutting, nextBatch++, nextRow);
    nextRow += span.rows;
    return span;
  };
}

/** How many batches such a stream has, and the rows of its largest. */
export function measureBatches(source: LabelledSource, cutting: Cutting): { count: number; largest: number } {
  const { batchSize, batchSeconds } = cutting;
  if (!batchSeconds) {
    const warmup = Math.min(cutting.warmup, source.rows);
    return { count: Math.ceil(warmup / batchSize) + Math.ceil((source.rows - warmup) / batchSize), largest: batchSize };
  }
  const sizes = { count: 0, largest: 0 };
  const next = batchesOf(source, cutting);
  for (let span = next(); span; span = next()) {
    sizes.count++;
    sizes.largest = Math.max(sizes.largest, span.rows);
  }
  return sizes;
}
