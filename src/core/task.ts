import type { Batch, Revealed } from './learner.js';
import { countBelow } from './support/arrays.js';

/** One partition of a batch. `start` counts from the batch's first row. */
export interface Range {
  index: number;
  start: number;
  rows: number;
}

/**
 * A pure function of its input and one partition's features, which may run in another thread or on another machine.
 * Input and output are plain data. The task changes neither its input nor `features`, and keeps no reference to
 * `features` or to its output: the first is reused and the second is moved to the caller.
 */
export interface Task<I, O> {
  name: string;
  run(input: I, features: Float32Array, part: Range): O;
}

/** A batch whose partitions can be worked on in parallel. Built-in learners get these. */
export interface PartitionedBatch extends Batch {
  /** The outputs come in partition order, and may come at once if the tasks ran on this thread. */
  map<I, O>(task: Task<I, O>, input: (part: Range) => I): O[] | Promise<O[]>;
  /** Of a batch on disk: reads its features into the caller's array, which takes a fifth of the time of a new one. */
  readFeatures?(target: Float32Array): void;
}

/** Goes on with a value at once, or when it comes. Unlike `await`, it costs nothing if the value is there. */
export function andThen<T, U>(value: T | Promise<T>, next: (value: T) => U | Promise<U>): U | Promise<U> {
  return value instanceof Promise ? value.then(next) : next(value);
}

/** Cuts rows into nearly equal partitions, none of them empty. */
export function partitionRanges(rows: number, partitions: number): Range[] {
  const count = Math.min(rows, partitions);
  const ranges: Range[] = [];
  for (let index = 0; index < count; index++) {
    const start = Math.floor((index * rows) / count);
    ranges.push({ index, start, rows: Math.floor(((index + 1) * rows) / count) - start });
  }
  return ranges;
}

/** The labels that fall in one partition, with rows counted from the partition's start. */
export function revealedIn({ rows, labels }: Revealed, part: Range): Revealed {
  const from = countBelow(rows, part.start);
  const to = countBelow(rows, part.start + part.rows);
  const own = rows.slice(from, to);
  for (let at = 0; at < own.length; at++) own[at] -= part.start;
  return { rows: own, labels: labels.slice(from, to) };
}

/** A batch over rows in memory, whose tasks run on the calling thread. */
export class MemoryBatch implements PartitionedBatch {
  constructor(
    readonly index: number,
    readonly rows: number,
    private readonly values: Float32Array,
    private readonly partitions = 1,
  ) {}

  features(): Float32Array {
    return this.values;
  }

  map<I, O>(task: Task<I, O>, input: (part: Range) => I): O[] {
    const { rows, values } = this;
    const whole = { index: 0, start: 0, rows };
    if (this.partitions === 1) return [task.run(input(whole), values, whole)];
    const width = values.length / rows;
    return partitionRanges(rows, this.partitions).map((part) =>
      task.run(input(part), values.subarray(part.start * width, (part.start + part.rows) * width), part),
    );
  }
}
