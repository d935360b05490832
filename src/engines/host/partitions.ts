import type { RowSpan } from '../../core/engine.js';
import type { Task } from '../../core/task.js';
import { withFeatures } from './file-rows.js';

/** A thread keeps this many values of the latest batch, so that training need not read what testing just read. */
const KEPT_VALUES = 2 ** 24;

interface Slot {
  /** Which rows it holds. A table's files never change. */
  key: string;
  /** Reused for later rows, because new memory pages would cost more than the read. */
  values: Float32Array;
}

const slots: Slot[] = [];
let slotsInUse = 0;
let latestBatch = '';

function freeSlot(length: number): Slot {
  if (slotsInUse > 0 && (slotsInUse + 1) * length > KEPT_VALUES) slotsInUse--;
  slots[slotsInUse] ??= { key: '', values: new Float32Array(0) };
  const slot = slots[slotsInUse++];
  slot.key = '';
  if (slot.values.length < length) slot.values = new Float32Array(Math.ceil(length * 1.01));
  return slot;
}

function featuresOf(span: RowSpan): Float32Array {
  const { file, view, width, batchStart, part } = span;
  const batch = `${batchStart} ${view ?? file}`;
  if (batch !== latestBatch) [latestBatch, slotsInUse] = [batch, 0];
  const key = `${part.start} ${part.rows} ${batch}`;
  const length = part.rows * width;
  const kept = slots.find((slot, at) => at < slotsInUse && slot.key === key);
  if (kept) return kept.values.subarray(0, length);
  const slot = freeSlot(length);
  const features = slot.values.subarray(0, length);
  withFeatures(span, (fill) => fill(features, batchStart + part.start));
  slot.key = key;
  return features;
}

/** Hands one partition's features to a task. */
export function runTask<I, O>(task: Task<I, O>, input: I, rows: RowSpan): O {
  return task.run(input, featuresOf(rows), rows.part);
}
