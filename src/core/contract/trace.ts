import { boundedView, hasTokens, viewSchema } from '../features/view.js';
import { viewRows } from '../features/view-rows.js';
import type { LearnerDefinition } from '../learners/definition.js';
import type { Observer } from '../protocol/evaluate.js';
import type { SettledBatch } from '../protocol/labels/unsettled.js';
import { evaluateInMemory, type MemoryStream } from '../protocol/memory-source.js';
import type { LabelledSource } from '../protocol/source.js';
import type { BatchRecord, WindowRecord } from '../result.js';
import type { OptionValues } from '../settings/options.js';
import type { ProtocolSettings } from '../settings/protocol.js';
import { argmax } from '../support/arrays.js';
import { Failure } from '../support/errors.js';
import type { Snapshot } from '../support/snapshot.js';
import type { PartitionedLearner } from '../task.js';
import type { Workers } from '../workers.js';
import { BATCH_SIZE } from './streams.js';

const SEED = 7;

/** Puts a stream where hosts can read it for themselves, for as long as `use` runs. */
export type HostStream = <T>(
  stream: MemoryStream,
  use: (hostsOf: NonNullable<LabelledSource['hostsOf']>) => Promise<T>,
) => Promise<T>;

/** The learner under test. */
export interface Subject {
  definition: LearnerDefinition;
  options: OptionValues;
  /** Hosts need files, so the caller provides them. */
  hostStream?: HostStream;
  workers?: Workers;
}

export type Instance = PartitionedLearner;

/** Wraps a learner and disturbs it in a way that must not change its results. */
export type Disturbance = (learner: Instance, create: (snapshot: Snapshot) => Promise<Instance>) => Instance;

/** Everything that the checks record about one run. */
export interface Trace {
  /** Empty for a stream with hosts, which keep the scores of single rows. */
  settled: SettledBatch[];
  records: BatchRecord[];
  windows: WindowRecord[];
  /** How often the learner took a wider schema. */
  growths: number;
}

/** For a learner that takes tokens, the stream with a token for each category. */
function withTokens({ definition, options }: Subject, stream: MemoryStream): MemoryStream {
  const { schema, firstSchema, features, labels } = stream;
  const view = boundedView(schema, definition, options);
  if (!hasTokens(view, schema)) return stream;
  const { tokens } = viewRows(view, schema, labels.length, features);
  return {
    ...stream,
    tokens,
    schema: viewSchema(view, schema),
    firstSchema: firstSchema && viewSchema(view, firstSchema),
  };
}

/** Runs a new learner on a stream. One without `grow` gets the whole schema at once. */
export async function trace(
  subject: Subject,
  given: MemoryStream,
  settings: Partial<ProtocolSettings> = {},
  disturb: Disturbance = (learner) => learner,
): Promise<Trace> {
  const { definition, options, workers } = subject;
  const stream = withTokens(subject, given);
  let schema = stream.firstSchema ?? stream.schema;
  const create = async (snapshot?: Snapshot) => definition.create(schema, options, SEED, snapshot, workers);
  const first = await create();
  if (stream.firstSchema && !first.grow) {
    await first.close?.();
    return trace(subject, { ...given, firstSchema: undefined }, settings, disturb);
  }
  const learner = disturb(first, create);
  const readsHiddenLabels = definition.readsHiddenLabels?.(options) ?? false;
  const settled: SettledBatch[] = [];
  let growths = 0;
  const grow = learner.grow?.bind(learner);
  if (grow) {
    learner.grow = (grown) => {
      schema = grown;
      growths++;
      return grow(grown);
    };
  }
  const observer: Observer = stream.hostsOf
    ? {}
    : { onSettled: (batch) => settled.push({ ...batch, scores: batch.scores?.slice() }) };
  try {
    const request = { labels: 0.25, batchSize: BATCH_SIZE, partitions: 2, seed: SEED, readsHiddenLabels, ...settings };
    const { batches, windows } = await evaluateInMemory(stream, learner, request, observer);
    return { settled, records: batches, windows, growths };
  } finally {
    await learner.close?.();
  }
}

/** Of the chosen rows that were predicted, the fraction that were right. */
export function accuracyOf(batches: SettledBatch[], isChosen = (_row: number) => true): number {
  let [chosen, right] = [0, 0];
  for (const { start, labels, scores } of batches) {
    for (let row = 0; scores && row < labels.length; row++) {
      if (!isChosen(start + row)) continue;
      const classes = scores.length / labels.length;
      chosen++;
      if (argmax(scores, row * classes, classes) === labels[row]) right++;
    }
  }
  return right / chosen;
}

export function percent(fraction: number): string {
  return `${Math.round(100 * fraction)}%`;
}

/** Throws unless both runs gave the same scores to the rows before `endRow`. `after` says how the second differed. */
export function expectSameScores(first: Trace, second: Trace, after: string, endRow = Number.POSITIVE_INFINITY): void {
  for (const { index, start, labels, scores } of first.settled) {
    const others = second.settled[index].scores;
    if (!scores || !others) continue;
    const at = scores.findIndex((score, place) => score !== others[place]);
    const row = Math.floor((at * labels.length) / scores.length);
    if (at < 0 || start + row >= endRow) continue;
    throw new Failure(`A score of batch ${index + 1}, row ${row + 1} was ${scores[at]}, and ${others[at]} ${after}.`);
  }
}

/** Throws unless both runs gave the same scores, bought the same rows and reported the same counts. */
export function expectSameRun(first: Trace, second: Trace, after: string): void {
  expectSameScores(first, second, after);
  const conduct = ({ settled, records }: Trace, at: number): string =>
    JSON.stringify([settled[at].revealed?.join(''), { ...records[at], timing: null }]);
  const index = first.settled.findIndex((_, at) => conduct(first, at) !== conduct(second, at));
  if (index >= 0) throw new Failure(`In batch ${index + 1} it bought other rows or reported other counts ${after}.`);
}

/** Throws unless both runs have the same figures for every batch and window. */
export function expectSameFigures(first: Trace, second: Trace, after: string): void {
  for (const [list, name] of [
    ['records', 'batch'],
    ['windows', 'window'],
  ] as const) {
    const figures = (run: Trace, at: number): string => JSON.stringify({ ...run[list][at], timing: null });
    const index = first[list].findIndex((_, at) => figures(first, at) !== figures(second, at));
    if (index >= 0) throw new Failure(`The figures of ${name} ${index + 1} were others ${after}.`);
  }
}
