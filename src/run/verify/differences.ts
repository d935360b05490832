import { BASELINE_RATES, isScore, METRICS, type Metric } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';

/** A figure that differs between the stored run and the new one. Null stands for one that is undefined or absent. */
export interface Difference {
  /** Its path in the run, such as `summary.accuracy` or `batches[3].labels`. */
  figure: string;
  recorded: unknown;
  found: unknown;
}

const SHARES = [
  ...[...(Object.values(METRICS) as Metric[]), ...BASELINE_RATES].flatMap(
    (metric) => (isScore(metric) && metric.field) || [],
  ),
  ...(['accuracyStd', 'holdoutAccuracyStd', 'recall'] as const),
];

/** A model's size changes with the layout of its snapshot, which a later release may improve. */
const UNCOMPARED = ['timing', 'modelBytes'];

/** It compares only the stored fields, so a field that a later release adds does not count as a difference. */
function compare(figure: string, recorded: unknown, found: unknown, tolerance: number): Difference[] {
  if (recorded === undefined) return [];
  if (Array.isArray(recorded) && Array.isArray(found)) {
    if (recorded.length !== found.length) return compare(`${figure}.length`, recorded.length, found.length, 0);
    return recorded.flatMap((item, at) => compare(`${figure}[${at}]`, item, found[at], tolerance));
  }
  if (recorded instanceof Object && found instanceof Object) {
    return Object.entries(recorded).flatMap(([key, item]) =>
      UNCOMPARED.includes(key) ? [] : compare(`${figure}.${key}`, item, Reflect.get(found, key) ?? null, tolerance),
    );
  }
  const isClose = typeof recorded === 'number' && typeof found === 'number' && Math.abs(recorded - found) <= tolerance;
  return isClose || recorded === found ? [] : [{ figure, recorded, found }];
}

/**
 * Without a tolerance every figure but time must be equal. With one, the summary's shares may move by that much, and
 * what a learner decides beyond them (counts, the confusion matrix, single batches) is not compared.
 */
export function differencesOf(recorded: RunResult, found: RunResult, tolerance: number): Difference[] {
  const part = <K extends 'stream' | 'protocol' | 'summary'>(
    name: K,
    fields: (keyof RunResult[K])[],
    slack = 0,
  ): Difference[] =>
    fields.flatMap((field) => compare(`${name}.${String(field)}`, recorded[name][field], found[name][field], slack));
  const terms = [
    ...part('stream', ['fingerprint', 'rows', 'labelledRows', 'features', 'classes']),
    ...part('protocol', ['readsHiddenLabels', 'query', 'partitions']),
  ];
  if (tolerance > 0)
    return [...terms, ...part('summary', ['rowsTested', 'batches', 'support']), ...part('summary', SHARES, tolerance)];
  return [
    ...terms,
    ...compare('summary', recorded.summary, found.summary, 0),
    ...compare('batches', recorded.batches, found.batches, 0),
    ...compare('windows', recorded.windows, found.windows, 0),
  ];
}
