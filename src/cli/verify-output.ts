import { oneLine } from '../report/model.js';
import { counted } from '../report/numbers.js';
import type { Difference } from '../run/verify/differences.js';
import type { Verdict } from '../run/verify/verify.js';

/** One changed prediction can change thousands of per-batch figures, so only some are printed. Summary figures all are. */
const MOST_DETAILS = 10;

function differenceLines(differences: Difference[]): string[] {
  const details = differences.filter(({ figure }) => /^(batches|summary\.confusion)\[/.test(figure));
  const hidden = new Set(details.slice(MOST_DETAILS));
  const otherData = differences.some(({ figure }) => figure === 'stream.fingerprint');
  return [
    ...(otherData ? ['The data is not the same as when the result was made.'] : []),
    ...differences
      .filter((difference) => !hidden.has(difference))
      .map(
        ({ figure, recorded, found }) =>
          `${figure}: recorded ${JSON.stringify(recorded)}, now ${JSON.stringify(found)}`,
      ),
    ...(hidden.size > 0
      ? [`and ${counted(hidden.size, 'more figure')} of batches and the confusion matrix (--json lists all)`]
      : []),
  ];
}

function verdictLines({ path, notes, runs, recordedFailures }: Verdict, tolerance: number): string[] {
  const failed = runs.filter(({ error }) => error);
  const differing = runs.filter(({ differences }) => differences.length > 0);
  const outcomes = [
    ...(differing.length > 0 ? [`${differing.length} DIFFERENT`] : []),
    ...(failed.length > 0 ? [`${failed.length} FAILED to run`] : []),
    ...(recordedFailures.length > 0 ? [`${recordedFailures.length} more recorded as FAILED`] : []),
  ];
  const agreement = tolerance > 0 ? `verified within ${tolerance}` : 'verified';
  return [
    `${path}: ${counted(runs.length, 'run')}, ${outcomes.join(', ') || agreement}`,
    ...notes.map((note) => `  ${note}`),
    ...differing.flatMap(({ run, differences }) => [
      `  ${run}`,
      ...differenceLines(differences).map((line) => `    ${line}`),
    ]),
    ...failed.map(({ run, error }) => `  ${run}: ${error?.message}`),
  ];
}

export function verdictText(verdicts: Verdict[], tolerance: number): string {
  return verdicts
    .flatMap((verdict) => verdictLines(verdict, tolerance))
    .map(oneLine)
    .join('\n');
}

/** 3 says that every run ended and some figure differs. A result that holds failed runs never passes. */
export function exitCodeOf(verdicts: Verdict[]): number {
  const runs = verdicts.flatMap((verdict) => verdict.runs);
  if (runs.some(({ error }) => error)) return 1;
  if (runs.some(({ differences }) => differences.length > 0)) return 3;
  return verdicts.some(({ recordedFailures }) => recordedFailures.length > 0) ? 1 : 0;
}
