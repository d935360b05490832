/** A refit keeps this many rows. */
const FITTED_ROWS = 256;
/** The metric is learned again when the rows have grown by this fraction. */
const GROWTH = 0.12;
/** The most rows that are ever held. */
export const MOST_RECENT_LABELS = Math.ceil(FITTED_ROWS * (1 + GROWTH));

/** The latest labelled rows, oldest first. Plain data, from which the distance members are computed. */
export interface RecentLabels {
  rows: Float32Array[];
  labels: number[];
  /** The metric comes from this many of the first rows. Later ones were appended under that metric. */
  fitted: number;
  /** Features that this metric takes as continuous, whatever their values in those rows. */
  continuous?: number[];
}

export const NO_RECENT_LABELS: RecentLabels = { rows: [], labels: [], fitted: 0 };

/** A copy with more labels. `rowAt` gives the features of the row with `labels[at]`, in an array of their own. */
export function withLabels(
  recent: RecentLabels,
  labels: Uint16Array,
  rowAt: (at: number) => Float32Array,
): RecentLabels {
  const all = { rows: [...recent.rows], labels: [...recent.labels] };
  for (let at = Math.max(0, labels.length - FITTED_ROWS); at < labels.length; at++) {
    all.rows.push(rowAt(at));
    all.labels.push(labels[at]);
  }
  if (all.rows.length - recent.fitted < GROWTH * recent.fitted) return { ...recent, ...all };
  const rows = all.rows.slice(-FITTED_ROWS);
  return { rows, labels: all.labels.slice(-FITTED_ROWS), fitted: rows.length };
}
