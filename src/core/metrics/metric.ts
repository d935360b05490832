/** What the metrics need to know about a run. Plain data. */
export interface ScoringRules {
  classes: number;
  /** The class that two-class metrics are about, or -1 if there is none. */
  positive: number;
  /** The positive class is predicted when its score is at least this. */
  threshold?: number;
  /** False for a learner whose scores are no probabilities. Otherwise they count as such if each row's sum to 1. */
  givesProbabilities?: boolean;
}

/** Consecutive rows with their true and predicted classes. A row whose label is -1 does not count. */
export interface ScoredRows {
  /** Rows x classes. */
  scores: Float32Array;
  labels: Int16Array;
  predicted: Int16Array;
  /** What the majority baseline predicts for each row. */
  majority: Int16Array;
  /** The last true label before these rows, or -1. */
  previousLabel: number;
}

/** How a figure is named and shown. */
export interface FigureName {
  /** As typed after `--metric`. */
  name: string;
  heading: string;
  /** A share is a fraction in a result and a percentage in a table, and more is better. Of the others, less is better. */
  unit: 'share' | 'loss' | 'seconds' | 'count' | 'bytes';
}

/**
 * A metric takes predictions, merges with another of its kind, and gives figures. The same form serves a partition, a
 * window and the whole run. Its sums are plain data, so they can cross threads and stand in a checkpoint. They must not
 * depend on how the rows were cut, and their size must not grow with the rows.
 */
export interface MetricKind<Sums, Field extends string> {
  /** Its figures, under their names in a result's `summary` and `windows`. */
  figures: Record<Field, FigureName>;
  /** `mostRows` bounds the rows that the sums will cover. */
  empty(rules: ScoringRules, mostRows: number): Sums;
  add(sums: Sums, rows: ScoredRows, rules: ScoringRules): void;
  /** Adds `other`, which covers no more rows than `sums` may, and leaves it as it is. */
  merge(sums: Sums, other: Sums): void;
  /** For sums that depend on the number of classes: the same sums with room for more. */
  widen?(sums: Sums, classes: number, wanted: number): Sums;
  /** For sums that depend on which of two classes is positive: new sums for the other. */
  mirror?(sums: Sums): Sums;
  /** NaN stands for a figure that is undefined. */
  values(sums: Sums, rules: ScoringRules): Record<Field, number>;
}

/** Infers a metric's types from its definition. */
export function defineMetric<Sums, Field extends string>(metric: MetricKind<Sums, Field>): MetricKind<Sums, Field> {
  return metric;
}
