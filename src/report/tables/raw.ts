/** Tables without any averaging, for a spreadsheet or a plotting tool. */
import { BASELINE_RATES, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import { type BatchRecord, columnName, type RunResult } from '../../core/result.js';
import { type NamedSetting, SETTINGS, settingFor, settingValue } from '../../core/settings/protocol.js';
import { type GridLayout, runsIn } from '../analysis/layout.js';
import { changedOptions, optionsText } from '../analysis/learner-options.js';
import { placedBatches } from '../analysis/records.js';
import type { Cell, Column, Table } from '../model.js';
import { figureCell } from '../numbers.js';
import { timingCaption } from '../prose/captions.js';
import { learnerMarks, streamMarks } from '../prose/marks.js';
import { APPENDED_METRICS, columnOf, FIXED_METRICS } from './metric-groups.js';
import { DETECTION_FIGURES } from './metrics.js';

/** The settings whose columns in CSV have fixed positions. Every other setting follows `Notes`. */
const FIXED_SETTINGS = (['labels', 'batchSize', 'partitions', 'delay', 'query', 'seed'] as const).map(settingFor);
const APPENDED_SETTINGS = SETTINGS.filter((setting) => setting.changesFigures && !FIXED_SETTINGS.includes(setting));

function settingCells(settings: NamedSetting[], { protocol }: RunResult): Cell[] {
  return settings.map((setting) => ({ text: String(settingValue(setting, protocol) ?? '') }));
}

const KEY_COLUMNS: Column[] = [
  ...['Stream', 'Learner', 'Options'],
  ...FIXED_SETTINGS.map(({ key, heading }) => (key === 'batchSize' ? 'Batch size' : heading)),
].map((text) => ({ text, key: true }));

/** Marked as settings, since some have the heading of a metric. */
const RECORD_COLUMNS: Column[] = [...APPENDED_SETTINGS.map(({ heading }) => `${heading} (setting)`), 'Fingerprint'].map(
  (text) => ({ text, appended: true }),
);

/** Each run once, with `rows` of figures for it. Each row starts and ends with what the run was. */
function rawRows({ cases }: GridLayout, rows: (run: RunResult) => Cell[][]): Cell[][] {
  const streamOf = new Map(cases.flatMap((where) => runsIn([where]).map((run) => [run, where.stream])));
  return [...streamOf].flatMap(([run, stream]) => {
    const keys = [
      { text: stream, notes: streamMarks(run) },
      { text: columnName(run.learner), notes: [...learnerMarks(run), ...timingCaption([run])] },
      { text: optionsText(changedOptions(run.learner), ' ') },
      ...settingCells(FIXED_SETTINGS, run),
    ];
    const record = [...settingCells(APPENDED_SETTINGS, run), { text: run.stream.fingerprint }];
    return rows(run).map((figures) => [...keys, ...figures, ...record]);
  });
}

export function runsTable(layout: GridLayout): Table {
  const metrics: Metric[] = [...FIXED_METRICS, ...BASELINE_RATES, ...APPENDED_METRICS].filter(
    (metric) => metric !== METRICS.detectionDelay,
  );
  const detection = DETECTION_FIGURES.map((figure) => ({ ...columnOf(figure), appended: true }));
  return {
    name: 'runs',
    title: 'Runs',
    columns: [...KEY_COLUMNS, ...metrics.map((metric) => columnOf(metric)), ...detection, ...RECORD_COLUMNS],
    rows: rawRows(layout, (run) => [
      [...metrics, ...DETECTION_FIGURES].map(({ of, unit }) => figureCell(of(run), unit)),
    ]),
    caption: ['Training and testing times and label counts are means per batch.'],
  };
}

const BATCH_FIGURES: [column: Column, unit: Metric['unit'], of: (batch: BatchRecord) => number | null][] = [
  [{ text: 'Rows' }, 'count', ({ rows }) => rows],
  [{ text: 'Accuracy (%)' }, 'share', ({ accuracy }) => accuracy],
  [{ text: 'True labels', csv: 'Real' }, 'count', ({ labels }) => labels],
  [{ text: 'Pseudo-labels', csv: 'Pseudo' }, 'count', ({ pseudoLabels }) => pseudoLabels],
  [{ text: 'Augmented rows', csv: 'Augmented' }, 'count', ({ augmented }) => augmented],
  [{ text: 'Models' }, 'count', ({ models }) => models],
  [{ text: 'Rules' }, 'count', ({ rules }) => rules],
  [{ text: 'Drift alarms', csv: 'Drifts' }, 'count', ({ events }) => events.drifts ?? null],
  [{ text: 'Training (s)', csv: 'Train (s)' }, 'seconds', ({ timing }) => timing.trainSeconds],
  [{ text: 'Testing (s)', csv: 'Test (s)' }, 'seconds', ({ timing }) => timing.testSeconds],
];

const TIME_COLUMN: Column = { text: 'Time', appended: true };

/** With a column for each measurement that a learner reports of its own. */
export function batchesTable(layout: GridLayout): Table {
  const learnerFigures = [
    ...new Set(layout.runs.flatMap(({ batches }) => batches.flatMap(({ figures = {} }) => Object.keys(figures)))),
  ];
  const learnerFigureCell = ({ figures = {} }: BatchRecord, name: string): Cell =>
    Object.hasOwn(figures, name)
      ? { text: String(Number(figures[name].toPrecision(6))), value: figures[name] }
      : figureCell(null, 'count');
  return {
    name: 'batches',
    title: 'Batches',
    columns: [
      ...KEY_COLUMNS,
      { text: 'Batch', key: true },
      ...BATCH_FIGURES.map(([column]) => column),
      TIME_COLUMN,
      ...learnerFigures.map((name) => ({ text: `${name} (learner)`, appended: true })),
      ...RECORD_COLUMNS,
    ],
    rows: rawRows(layout, (run) =>
      placedBatches(run).map((batch) => [
        { text: String(batch.number) },
        ...BATCH_FIGURES.map(([, unit, of]) => figureCell(of(batch), unit)),
        { text: batch.time ?? '' },
        ...learnerFigures.map((name) => learnerFigureCell(batch, name)),
      ]),
    ),
    caption: [],
  };
}

export function windowsTable(layout: GridLayout): Table {
  const first = layout.runs.find(({ windows }) => windows.length > 0)?.windows[0] ?? {};
  const metrics = [...Object.values<Metric>(METRICS), ...BASELINE_RATES].filter(({ field }) => field && field in first);
  return {
    name: 'windows',
    title: 'Windows',
    columns: [
      ...KEY_COLUMNS,
      { text: 'First row', key: true },
      { text: 'Scored rows' },
      ...metrics.map((metric) => columnOf(metric)),
      TIME_COLUMN,
      ...RECORD_COLUMNS,
    ],
    rows: rawRows(layout, ({ windows }) =>
      windows.map((window) => [
        { text: String(window.start) },
        figureCell(window.rows, 'count'),
        ...metrics.map(({ field = '', unit }) => figureCell(Reflect.get(window, field), unit)),
        { text: window.time ?? '' },
      ]),
    ),
    caption: ['Rows are counted from 0.'],
  };
}
