import type { PassOrder } from './protocol/hosted.js';
import { type ErrorRecord, reviveError } from './support/errors.js';
import type { Range } from './task.js';
import type { Workers } from './workers.js';

/** Where a host finds one partition's features. It has no path to the labels. */
export interface RowSpan {
  /** Absolute path of a table's feature file. */
  file: string;
  /** If the features are seen through a view that changes them: its name for the hosts. */
  view?: string;
  /** Of the features that a task gets. */
  width: number;
  /** The table row at which the batch starts. */
  batchStart: number;
  part: Range;
}

/** The consecutive partitions of a batch that one host tests or trains on. It is for the host, and never reaches a task. */
export interface HostedShare {
  /** Absolute path of the table's label file. */
  labelFile: string;
  batchRows: number;
  parts: Range[];
  order: PassOrder;
}

/** One call of a named task (with `rows`) or routine (without). Plain data. */
export interface Job {
  name: string;
  input: unknown;
  rows?: RowSpan;
  /** For a test or train pass whose rows stay on the host. `rows` then spans all the share's partitions. */
  share?: HostedShare;
}

/** What a host answers to a list of jobs. */
export type Reply = { outputs: unknown[] } | { error: ErrorRecord };

/** A named function that needs no partition, such as scanning a piece of text or one whole run of a grid. */
export interface Routine<I, O> {
  name: string;
  /** Input and output are plain data. Large arrays in the output are moved to the caller, so it keeps none. */
  run(input: I): O | Promise<O>;
}

/** Runs jobs somewhere. Which engine it is, and how many workers it has, changes only time. */
export interface Engine {
  readonly name: string;
  /** How many jobs it can run at once. */
  readonly workers: number;
  /** A batch with fewer feature values than this is cheaper to work on in the calling thread. */
  readonly smallestBatch: number;
  /** The threads of this machine on which a learner may keep state. Without them it uses the calling thread. */
  readonly threads?: Workers;
  /** Outputs come in the order of the jobs. Calls may overlap. `transfer` moves buffers of a single job's input. */
  run(jobs: Job[], transfer?: ArrayBuffer[]): Promise<unknown[]>;
  close(): Promise<void>;
}

export async function call<I, O>(
  engine: Engine,
  routine: Routine<I, O>,
  input: I,
  transfer?: ArrayBuffer[],
): Promise<O> {
  const [output] = await engine.run([{ name: routine.name, input }], transfer);
  return output as O;
}

export function outputsOf(reply: Reply): unknown[] {
  if ('error' in reply) throw reviveError(reply.error);
  return reply.outputs;
}
