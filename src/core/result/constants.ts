export const RESULT_FORMAT = 2;

/** A run's record holds at most this many batches, windows and alarms. Beyond that, neighbouring batches and windows merge. */
export const MOST_RECORDS = 2000;

export const CHART_KINDS = [
  'bars',
  'sweep',
  'ranks',
  'windows',
  'confusion',
  'reliability',
  'accuracy',
  'structure',
] as const;
