import type { ProtocolSettings } from './protocol/settings.js';
import type { OptionValues } from './settings/options.js';
import type { StreamRecord } from './stream-record.js';
import type { ErrorRecord } from './support/errors.js';

export const RESULT_FORMAT = 1;

/** Shares are fractions. A figure that is undefined, or was not asked for, is null. */
type Figure = number | null;

export interface RunSummary {
  /** Weighted by rows. */
  accuracy: Figure;
  /** Sample deviation over batches. */
  accuracyStd: Figure;
  balancedAccuracy: Figure;
  macroF1: Figure;
  gMean: Figure;
  kappa: Figure;
  kappaM: Figure;
  kappaT: Figure;
  rocAuc: Figure;
  prAuc: Figure;
  /** On each batch just after learning it, bought rows included. Not prequential. */
  sameChunkAccuracy: Figure;
  /** The same without the bought rows. */
  unqueriedAccuracy: Figure;
  /** On held-out rows: mean and sample deviation over `--folds`. */
  holdoutAccuracy: Figure;
  holdoutAccuracyStd: Figure;
  /** Of predicting the commonest true class of earlier batches. */
  majority: Figure;
  /** Of predicting the previous row's true label. */
  noChange: Figure;
  rowsTested: number;
  /** The first, which only trains, included. */
  batches: number;
  labelsUsed: number;
  /** What the budget allowed for the last `delay` batches. */
  labelsNeverArrived: number;
  pseudoLabels: number;
  pseudoLabelAccuracy: Figure;
  augmented: number;
  /** Mean and sample deviation over batches. */
  models: Figure;
  modelsStd: Figure;
  rules: Figure;
  /** Per class. */
  recall: Figure[];
  support: number[];
  /** Actual class by predicted class. */
  confusion: number[][];
}

/** One batch, or the totals of `batches` neighbours in a run of more than 2,000. */
export interface BatchRecord {
  batches: number;
  rows: number;
  rowsTested: number;
  accuracy: Figure;
  labels: number;
  pseudoLabels: number;
  pseudoLabelAccuracy: Figure;
  augmented: number;
  models: Figure;
  rules: Figure;
  events: Record<string, number>;
  timing: { trainSeconds: number; testSeconds: number };
}

export interface LearnerRecord {
  name: string;
  /** Its column's name in tables, where the user chose one. */
  alias?: string;
  /** Empty outside an ablation. */
  variant: string;
  /** All of them, defaults included. */
  options: OptionValues;
  caveat?: string;
  /** Of a user's script. */
  hash?: string;
}

export interface ProtocolRecord extends ProtocolSettings {
  /** Where the batch size came from a setting. */
  setting: 'large' | 'small' | null;
  /** 0 for none. */
  folds: number;
}

export interface RunTiming {
  /** The protocol from its first batch to its last, without reading the source. */
  seconds: number;
  trainSeconds: number;
  testSeconds: number;
  /** The part of `seconds` during which tasks were running on workers. */
  parallelSeconds: number;
  /** Other runs shared the machine. */
  contended?: boolean;
}

export interface RunResult {
  stream: StreamRecord;
  learner: LearnerRecord;
  protocol: ProtocolRecord;
  summary: RunSummary;
  batches: BatchRecord[];
  timing: RunTiming;
  /** The axes of its grid that this learner does not follow. Tables set it beside the others at every value of them. */
  pinned?: string[];
}

/** A run of a grid that did not end. */
export interface RunFailure {
  /** Its stream, learner and settings in words. */
  run: string;
  error: ErrorRecord;
}

export const CHART_KINDS = ['bars', 'sweep', 'ranks', 'accuracy', 'structure'] as const;

/** How a result is shown unless `report` is told otherwise. It changes no figure. */
export interface View {
  title?: string;
  /** What tables, tests and charts use. Default: accuracy. */
  metric?: string;
  /** The column that the others are tested against. Default: the first. */
  baseline?: string;
  /** The swept setting and the metric of the sweep chart. */
  x?: string;
  y?: string;
  /** Default: all that apply. */
  charts?: (typeof CHART_KINDS)[number][];
}

export interface Environment {
  version: string;
  node: string;
  platform: string;
  cpu: string;
  engine: string;
  workers: number;
}

/** The one document that every table and chart is rendered from. Two equal experiments differ only under keys named `timing` and `environment`. */
export interface Result {
  format: number;
  command: string;
  environment: Environment;
  runs: RunResult[];
  failures?: RunFailure[];
  view?: View;
}

/** A learner's name in tables. */
export function columnName({
  name,
  alias,
  variant,
}: Pick<LearnerRecord, 'name' | 'alias'> & { variant?: string }): string {
  return `${alias ?? name}${variant ? `/${variant}` : ''}`;
}

/** Whether the user means this learner: by its column, its alias, its name or its variant. */
export function answersTo(learner: Parameters<typeof columnName>[0], text: string): boolean {
  const names = [columnName(learner), learner.alias, learner.name, learner.variant];
  return names.some((name) => name && name.toLowerCase() === text.toLowerCase());
}

/** The column that the user means. One of exactly that name comes before any that merely answers to it. */
export function findColumn(learners: Parameters<typeof columnName>[0][], text: string): string | undefined {
  const found = learners.find((one) => columnName(one) === text) ?? learners.find((one) => answersTo(one, text));
  return found && columnName(found);
}
