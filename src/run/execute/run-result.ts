/** Turns what the protocol measured into a run's result. */
import type { Learner } from '../../core/learner.js';
import type { Measurements } from '../../core/protocol/record/summary.js';
import { MOST_RECORDS } from '../../core/result/constants.js';
import type { RunResult } from '../../core/result.js';
import { settingFor, settingValue } from '../../core/settings/protocol.js';
import { sum } from '../../core/support/arrays.js';
import { snapshotBytes } from '../../core/support/snapshot.js';
import { whole } from '../../core/support/wording.js';

type Described = Pick<RunResult, 'stream' | 'learner' | 'protocol'>;

/** A user's snapshot may fail, and that must not cost the run its result. */
export async function modelBytesOf(learner: Pick<Learner, 'snapshot'>): Promise<number | null> {
  try {
    return learner.snapshot ? snapshotBytes(await learner.snapshot()) : null;
  } catch {
    return null;
  }
}

function delayNotices({ stream, protocol }: Described, { summary }: Measurements): string[] {
  const delay = settingValue(settingFor('delay'), protocol);
  const causes = [...(delay ? [`--delay ${delay}`] : []), ...(stream.request.labelTime ? ['--label-time'] : [])];
  const noneInTime = summary.labelsUsed === 0 || summary.rowsBeforeLabels === summary.rowsTested;
  if (causes.length === 0 || !noneInTime || summary.labelsNeverArrived === 0) return [];
  const which = protocol.warmup > 0 ? 'after the warm-up ' : '';
  return [`With ${causes.join(' and ')}, no label ${which}arrived before the last prediction on ${stream.name}.`];
}

function windowNotices({ protocol: { window } }: Described, { windows }: Measurements): string[] {
  const size = windows[0]?.rows ?? 0;
  if (window === undefined || size <= window) return [];
  return [
    `A run keeps at most ${whole(MOST_RECORDS)} windows, so each has ${whole(size)} rows and not ${whole(window)}.`,
  ];
}

export function runResult(
  described: Described,
  measured: Measurements,
  clock: Pick<RunResult['timing'], 'seconds' | 'parallelSeconds'>,
): RunResult {
  const { stream, learner, protocol } = described;
  const { summary, batches, windows } = measured;
  const notices = [
    ...(measured.notices ?? []),
    ...delayNotices(described, measured),
    ...windowNotices(described, measured),
  ];
  const timing = {
    ...clock,
    trainSeconds: sum(batches.map((batch) => batch.timing.trainSeconds)),
    testSeconds: sum(batches.map((batch) => batch.timing.testSeconds)),
    peakBytes: 1024 * process.resourceUsage().maxRSS,
  };
  return { stream, learner, protocol, summary, batches, windows, timing, ...(notices.length > 0 && { notices }) };
}
