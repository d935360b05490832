/** Rows that wait for labels which come in any order. Each row has a slot, and a slot is reused once its row has left. */
import { copyCells } from '../../../kernels/memory/copy.js';
import { concatenate } from '../../support/arrays.js';
import { keepTokens, keptTokens, type TokenSlots, type Tokens } from '../../tokens.js';

/** Plain data. */
export interface WaitingRows {
  /** By slot. `rows` holds each row's place in the stream. */
  features: Float32Array;
  tokens?: TokenSlots;
  rows: number[];
  labels: number[];
  dueTimes: number[];
  freeSlots: number[];
  /** A binary heap of the slots in use, with the one that falls due first at the top. */
  heap: number[];
}

/** Rows that have left, in the order in which they fell due. */
export interface GatheredRows {
  features: Float32Array;
  tokens?: Tokens;
  rows: number[];
  labels: Int16Array;
}

export function newWaitingRows(): WaitingRows {
  return { features: new Float32Array(0), rows: [], labels: [], dueTimes: [], freeSlots: [], heap: [] };
}

/** Of rows that fall due together, the earlier row comes first. */
function isBefore({ dueTimes, rows }: WaitingRows, one: number, other: number): boolean {
  return dueTimes[one] < dueTimes[other] || (dueTimes[one] === dueTimes[other] && rows[one] < rows[other]);
}

/** The row is row `at` of `features` and `tokens`. */
export function addWaitingRow(
  waiting: WaitingRows,
  { row, label, dueTime }: { row: number; label: number; dueTime: number },
  { features, tokens, at, width }: { features: Float32Array; tokens?: Tokens; at: number; width: number },
): void {
  const { heap } = waiting;
  const slot = waiting.freeSlots.pop() ?? waiting.rows.length;
  if ((slot + 1) * width > waiting.features.length) {
    waiting.features = concatenate([waiting.features, new Float32Array((slot + 1) * width)]);
  }
  copyCells(waiting.features, slot * width, features, at * width, width);
  if (tokens) {
    waiting.tokens ??= [];
    keepTokens(waiting.tokens, slot, tokens, at);
  }
  waiting.rows[slot] = row;
  waiting.labels[slot] = label;
  waiting.dueTimes[slot] = dueTime;
  let place = heap.length;
  for (; place > 0 && isBefore(waiting, slot, heap[(place - 1) >> 1]); place = (place - 1) >> 1) {
    heap[place] = heap[(place - 1) >> 1];
  }
  heap[place] = slot;
}

function removeFirst(waiting: WaitingRows): number {
  const { heap } = waiting;
  const [first] = heap;
  const last = heap.pop() as number;
  let place = 0;
  for (let child = 1; child < heap.length; child = 2 * place + 1) {
    if (child + 1 < heap.length && isBefore(waiting, heap[child + 1], heap[child])) child++;
    if (!isBefore(waiting, heap[child], last)) break;
    heap[place] = heap[child];
    place = child;
  }
  if (heap.length > 0) heap[place] = last;
  waiting.freeSlots.push(first);
  return first;
}

/** Removes the rows that are due by `time`. */
export function takeDueRows(waiting: WaitingRows, time: number, width: number): GatheredRows | undefined {
  const slots: number[] = [];
  while (waiting.heap.length > 0 && waiting.dueTimes[waiting.heap[0]] <= time) slots.push(removeFirst(waiting));
  if (slots.length === 0) return undefined;
  const features = new Float32Array(slots.length * width);
  for (let at = 0; at < slots.length; at++) copyCells(features, at * width, waiting.features, slots[at] * width, width);
  return {
    features,
    tokens: keptTokens(waiting.tokens, slots),
    rows: slots.map((slot) => waiting.rows[slot]),
    labels: Int16Array.from(slots, (slot) => waiting.labels[slot]),
  };
}
