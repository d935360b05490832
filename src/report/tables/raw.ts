/** Tables without any averaging, for a spreadsheet or a plotting tool. */
import { BASELINE_RATES, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { type BatchRecord, columnName, type RunResult } from '../../core/result.js';
import { type Layout, runsIn } from '../layout.js';
import { changedOptions, learnerMarks, streamMarks, timingCaption } from '../marks.js';
import type { Cell, Column, Table } from '../model.js';
import { figureCell, headingOf } from '../numbers.js';

const RUN_KEYS: Record<string, (run: RunResult) => string | number> = {
  Options: ({ learner }) =>
    changedOptions(learner)
      .map(([key, value]) => `${key}=${value}`)
      .join(' '),
  Labels: ({ protocol }) => protocol.labels,
  'Batch size': ({ protocol }) => protocol.batchSize,
  Partitions: ({ protocol }) => protocol.partitions,
  Delay: ({ protocol }) => protocol.delay,
  Query: ({ protocol }) => protocol.query,
  Seed: ({ protocol }) => protocol.seed,
};

const RUN_COLUMNS: Column[] = ['Stream', 'Learner', ...Object.keys(RUN_KEYS)].map((text) => ({ text, key: true }));

/** Each run once, with the cells that name it. */
function namedRuns({ cases }: Layout): [RunResult, Cell[]][] {
  const streamOf = new Map(cases.flatMap((where) => runsIn([where]).map((run) => [run, where.stream])));
  return [...streamOf].map(([run, stream]) => [
    run,
    [
      { text: stream, notes: streamMarks(run) },
      { text: columnName(run.learner), notes: [...learnerMarks(run), ...timingCaption([run])] },
      ...Object.values(RUN_KEYS).map((of) => ({ text: String(of(run)) })),
    ],
  ]);
}

export function runsTable(layout: Layout): Table {
  const metrics: Metric[] = [...Object.values(METRICS), ...BASELINE_RATES];
  return {
    name: 'runs',
    title: 'Runs',
    columns: [...RUN_COLUMNS, ...metrics.map((metric) => ({ text: headingOf(metric) }))],
    rows: namedRuns(layout).map(([run, keys]) => [
      ...keys,
      ...metrics.map(({ of, unit }) => figureCell(of(run), unit)),
    ]),
    caption: ['Times and label counts are means per batch.'],
  };
}

const BATCH_FIGURES: [heading: string, unit: Metric['unit'], of: (batch: BatchRecord) => number | null][] = [
  ['Rows', 'count', ({ rows }) => rows],
  ['Accuracy (%)', 'share', ({ accuracy }) => accuracy],
  ['Real', 'count', ({ labels }) => labels],
  ['Pseudo', 'count', ({ pseudoLabels }) => pseudoLabels],
  ['Augmented', 'count', ({ augmented }) => augmented],
  ['Models', 'count', ({ models }) => models],
  ['Rules', 'count', ({ rules }) => rules],
  ['Drifts', 'count', ({ events }) => events.drifts ?? null],
  ['Train (s)', 'seconds', ({ timing }) => timing.trainSeconds],
  ['Test (s)', 'seconds', ({ timing }) => timing.testSeconds],
];

/** Each record with the number, from 1, of the last batch that it holds. */
export function numberedBatches({ batches }: RunResult): [number, BatchRecord][] {
  let done = 0;
  return batches.map((batch) => {
    done += batch.batches;
    return [done, batch];
  });
}

export function batchesTable(layout: Layout): Table {
  return {
    name: 'batches',
    title: 'Batches',
    columns: [...RUN_COLUMNS, { text: 'Batch', key: true }, ...BATCH_FIGURES.map(([text]) => ({ text }))],
    rows: namedRuns(layout).flatMap(([run, keys]) =>
      numberedBatches(run).map(([number, batch]) => [
        ...keys,
        { text: String(number) },
        ...BATCH_FIGURES.map(([, unit, of]) => figureCell(of(batch), unit)),
      ]),
    ),
    caption: [],
  };
}
