import type { Run } from './measure.js';

export type { Run };

export function printSpeed(what: string, rows: number, seconds: number, more = ''): void {
  console.log(
    `${what.padEnd(34)}${seconds.toFixed(2).padStart(7)} s${(rows / seconds / 1e6).toFixed(3).padStart(8)}M rows/s${more}`,
  );
}

/** With the figures that show how much work the learner did. */
export function printRun(what: string, { seconds, peakMegabytes, result }: Run): void {
  const { stream, summary } = result.runs[0];
  const percent = (share: number | null): string => `${(100 * Number(share)).toFixed(1)}%`;
  const rules = summary.rules == null ? '' : `${summary.rules.toFixed(1)} rules, `;
  const work = `${rules}${percent(summary.pseudoLabels / stream.rows)} pseudo-labelled`;
  printSpeed(
    what,
    stream.rows,
    seconds,
    `  ${peakMegabytes.toFixed(0)} MB, accuracy ${percent(summary.accuracy)}, ${work}`,
  );
}
