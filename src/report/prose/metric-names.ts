/** The names of metrics in headings and sentences. CSV keeps each metric's short heading. */
import type { Metric } from '../../core/metrics/catalogue.js';
import type { Column } from '../model.js';
import { unitSign } from '../numbers.js';

const PER_BATCH = 'per batch';

/** For the metrics whose short heading would need a caption. */
const FULL_NAMES: Record<string, [name: string, detail?: string]> = {
  'same-chunk-accuracy': ['Same-chunk accuracy'],
  'unqueried-accuracy': ['Unqueried accuracy'],
  'holdout-accuracy': ['Holdout accuracy'],
  majority: ['Majority', 'rate'],
  'no-change': ['No change', 'rate'],
  'detection-delay': ['Detection delay', 'in rows'],
  'train-time': ['Training', PER_BATCH],
  'test-time': ['Testing', PER_BATCH],
  'real-labels': ['True labels', PER_BATCH],
  'pseudo-labels': ['Pseudo-labels', PER_BATCH],
  'pseudo-labels-learned': ['Pseudo-labels', 'trained/batch'],
  'augmented-labels': ['Augmented', 'rows/batch'],
};

function unitOf({ unit }: Metric): string {
  return unitSign(unit) && ` (${unitSign(unit).trim()})`;
}

/** `spread` says what the ± in its cells is. */
export function metricColumn(metric: Metric, spread?: string): Column {
  const [name, detail] = FULL_NAMES[metric.name] ?? [metric.heading];
  const csv = `${metric.heading}${unitOf(metric)}`;
  if (detail === 'rate') return { text: name, detail: `rate${unitOf(metric)}`, csv };
  return { text: `${name}${unitOf(metric)}`, detail: [detail, spread].filter(Boolean).join(' '), csv };
}

/** Such as "Training (s) per batch", for a title or an axis. */
export function metricHeading(metric: Metric): string {
  const { text, detail } = metricColumn(metric);
  return detail ? `${text} ${detail}` : text;
}

/** Such as "balanced accuracy" or "ROC-AUC", for the middle of a sentence. */
export function metricWords({ name, heading, unit }: Metric): string {
  if (unit === 'seconds' || name === 'detection-delay') return name.replace('-', ' ');
  if (name === 'brier') return heading;
  const words = (FULL_NAMES[name] ?? [heading]).join(' ');
  return words.replace(/^[A-Z](?=[a-z])/, (letter) => letter.toLowerCase());
}
