/** Makes a stored result of any release into today's. */
import { z } from 'zod';
import { LEARNERS } from '../../core/learners/registry.js';
import { FIGURES } from '../../core/metrics/registry.js';
import { MOST_RECORDS, RESULT_FORMAT } from '../../core/result/constants.js';
import type { Result, RunResult, RunSummary } from '../../core/result.js';
import { whole } from '../../core/support/wording.js';
import { withImpliedOptions, withImpliedSettings } from './options.js';

/** What the migration reads. The result's own schema checks the rest afterwards. */
export const storedOutline = z.object({
  format: z.int().min(1),
  environment: z.object({}),
  runs: z.array(
    z.object({
      stream: z.object({ rows: z.number() }),
      learner: z.object({ options: z.object({}) }),
      protocol: z.object({ batchSize: z.number() }),
      summary: z.object({
        accuracy: z.number().nullable(),
        batches: z.number(),
        rowsTested: z.number(),
      }),
      batches: z.array(z.object({ rows: z.number(), events: z.object({}) })),
      windows: z.array(z.object({})).optional(),
      timing: z.object({}),
      notices: z.array(z.string()).optional(),
    }),
  ),
});

const UNMEASURED = Object.fromEntries(Object.keys(FIGURES).map((field) => [field, null]));

/** A release may add a setting, an option or a metric without a new format. */
function withAdditions(run: RunResult): RunResult {
  const { detection } = run.summary;
  return {
    ...run,
    learner: { ...run.learner, options: withImpliedOptions(run.learner) },
    protocol: withImpliedSettings(run.protocol),
    summary: {
      ...UNMEASURED,
      ...run.summary,
      ...(detection && { detection: { ...detection, f1: detection.f1 ?? null } }),
    },
    windows: run.windows?.map((window) => ({ ...UNMEASURED, ...window })),
  };
}

/** 0.1.0 recorded only the batch whose training raised an alarm. That training came `delay` batches after its end. */
function alarmsOf({ batches, protocol, stream }: RunResult): number[] {
  let arrived = protocol.delay * protocol.batchSize;
  const alarms = batches.flatMap(({ rows, events }) => {
    arrived += rows;
    return events.drifts > 0 ? Math.min(stream.rows, arrived) - 1 : [];
  });
  return alarms.slice(0, MOST_RECORDS);
}

/** 0.1.0 had no warm-up, and delayed labels by whole batches. */
function impliedFigures(run: RunResult): Partial<RunSummary> {
  const { summary, protocol } = run;
  return {
    rowsBeforeLabels: Math.min(summary.rowsTested, protocol.fromModel ? 0 : protocol.delay * protocol.batchSize),
    batchesTested: Math.max(0, summary.batches - 1),
    batchesLearned: Math.max(0, summary.batches - protocol.delay),
    warmupBatches: 0,
    warmupLabels: 0,
    pseudoLabelsLearned: null,
    modelBytes: null,
    detection: { alarms: alarmsOf(run), f1: null, delay: null, missed: null, falseAlarms: null },
  };
}

function untrainedNotices({ rowsBeforeLabels, rowsTested }: RunSummary): string[] {
  if (!rowsBeforeLabels) return [];
  return [
    `${whole(rowsBeforeLabels)} of the ${whole(rowsTested)} scored rows were predicted before any label had arrived, ` +
      'so an untrained model lowers the score. A new run leaves such rows unscored.',
  ];
}

/**
 * Format 1 scored the rows before the first labels, and `rowsBeforeLabels` counted those. A notice now does. It judged
 * tuning on all labels.
 */
function fromFormat1(run: RunResult): RunResult {
  const recorded = Object.entries(run.summary).filter(([, value]) => value !== null);
  const summary: RunSummary = { ...run.summary, ...impliedFigures(run), ...Object.fromEntries(recorded) };
  const notices = [...(run.notices ?? []), ...untrainedNotices(summary)];
  const caveat = run.learner.caveat ?? LEARNERS.find(({ name }) => name === run.learner.name)?.caveat;
  return {
    ...run,
    learner: { ...run.learner, ...(caveat && { caveat }) },
    protocol: {
      ...run.protocol,
      ...(run.protocol.tune !== undefined && { tuneLabels: 'all', readsHiddenLabels: true }),
    },
    summary: { ...summary, rowsBeforeLabels: 0 },
    windows: run.windows ?? [],
    timing: { ...run.timing, peakBytes: run.timing.peakBytes ?? null },
    ...(notices.length > 0 && { notices }),
  };
}

/** `stored` must fit `storedOutline`. Format 1 has no date, so the time at which its file was `written` stands in. */
export function migratedResult(stored: Result, written: Date): Result {
  const runs = stored.runs.map(withAdditions);
  if (stored.format === RESULT_FORMAT) return { ...stored, runs };
  const environment = { ...stored.environment, date: written.toISOString() };
  return { ...stored, format: RESULT_FORMAT, environment, runs: runs.map(fromFormat1) };
}
