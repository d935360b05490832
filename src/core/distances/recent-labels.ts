/** A refit keeps this many rows. */
export const FITTED_ROWS = 256;
/** The metric is learned again when the rows have grown by this fraction. */
const GROWTH = 0.12;
/**
 * Solving the ridge system again for every few labels would take most of a run's time. Once so many are known, a batch
 * with fewer than `FEW_LABELS` is stored unsolved, and refits wait for up to `SLOWEST_GROWTH`.
 */
const PLENTY_OF_LABELS = 512;
const FEW_LABELS = 8;
const SLOWEST_GROWTH = 1;
/** The most rows that are ever held. */
export const MOST_RECENT_LABELS = Math.ceil(FITTED_ROWS * (1 + SLOWEST_GROWTH));

/** The latest labelled rows, oldest first. Plain data, from which the distance members are computed. */
export interface RecentLabels {
  rows: Float32Array[];
  labels: number[];
  /** The metric comes from this many of the first rows. Later ones were appended under that metric. */
  fitted: number;
  /** For each of the last rows that the ridge system leaves out, the ridge member's probabilities before its label came. */
  unsolved?: Float32Array[];
  /** Features that this metric takes as continuous, whatever their values in those rows. */
  continuous?: number[];
}

export const NO_RECENT_LABELS: RecentLabels = { rows: [], labels: [], fitted: 0 };

/** What lets new labels be stored unsolved: the number of earlier ones, and the ridge member's rows x classes for these. */
export interface Tested {
  known: number;
  ridge: Float32Array;
}

/** A copy with more labels. `rowAt` gives the features of the row with `newLabels[at]`, in an array of their own. */
export function withLabels(
  recent: RecentLabels,
  newLabels: Uint16Array,
  rowAt: (at: number) => Float32Array,
  tested?: Tested,
): RecentLabels {
  const { fitted, continuous } = recent;
  const isTrickle = tested && tested.known >= PLENTY_OF_LABELS && newLabels.length < FEW_LABELS;
  const classes = isTrickle ? tested.ridge.length / newLabels.length : 0;
  const added = { rows: [] as Float32Array[], labels: [] as number[], unsolved: [] as Float32Array[] };
  for (let at = Math.max(0, newLabels.length - FITTED_ROWS); at < newLabels.length; at++) {
    added.rows.push(rowAt(at));
    added.labels.push(newLabels[at]);
    if (isTrickle) added.unsolved.push(tested.ridge.slice(at * classes, (at + 1) * classes));
  }
  const rows = recent.rows.concat(added.rows);
  const labels = recent.labels.concat(added.labels);
  const growth = isTrickle ? Math.min(SLOWEST_GROWTH, (GROWTH * tested.known) / PLENTY_OF_LABELS) : GROWTH;
  if (rows.length - fitted >= growth * fitted) {
    return {
      rows: rows.slice(-FITTED_ROWS),
      labels: labels.slice(-FITTED_ROWS),
      fitted: Math.min(rows.length, FITTED_ROWS),
    };
  }
  const unsolved = isTrickle ? (recent.unsolved ?? []).concat(added.unsolved) : undefined;
  return { rows, labels, fitted, continuous, unsolved };
}
