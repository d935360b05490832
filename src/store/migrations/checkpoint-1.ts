/** Checkpoints of format 1 had batches of equal size, a delay in batches, and no windows. */
import type { Tally } from '../../core/metrics/decision.js';
import { classTotals } from '../../core/metrics/kinds/confusion.js';
import type { MetricSums } from '../../core/metrics/registry.js';
import { newWaitingRows } from '../../core/protocol/labels/waiting-rows.js';
import type { BatchLog } from '../../core/protocol/record/batch-log.js';
import { addAlarm, type Detection, newDetection } from '../../core/protocol/record/detection.js';
import type { Scores } from '../../core/protocol/record/scoreboard.js';
import { windowSizeFor } from '../../core/protocol/record/windows.js';
import type { ProtocolState } from '../../core/protocol/state.js';
import type { Moments } from '../../core/statistics/moments.js';
import { sum } from '../../core/support/arrays.js';
import type { Histogram } from '../../kernels/scoring/index.js';
import type { RunPlan } from '../run-plan.js';
import { COARSE_SHIFT } from './coarse-bins.js';

interface State1 {
  nextBatch: number;
  waiting: { index: number; scores?: Float32Array }[];
  labelledRowsDelivered: number;
  labelsUsed: number;
  queryMemory: ProtocolState['queryMemory'];
  scoreboard: {
    classes: number;
    confusion: Float64Array;
    ranking?: Uint32Array;
    batchAccuracy: Moments;
    classCounts: Float64Array;
    previousLabel: number;
    majorityCorrect: number;
    noChangeCorrect: number;
    sameChunk: Tally;
    unqueried: Tally;
  };
  log: Pick<BatchLog, 'batchesPerEntry' | 'entries' | 'models' | 'rules'>;
}

/** The table has two counts for each coarse bin of the second score minus the first, by true class. */
function histogramOfTable(table: Uint32Array, positive: number): Histogram {
  const cells = positive === 1 ? table : table.toReversed();
  const used = Uint32Array.from(cells.keys()).filter((cell) => cells[cell] > 0);
  return {
    keys: used.map((cell) => ((cell >> 1) << COARSE_SHIFT) | (cell & 1)),
    counts: Float64Array.from(used, (cell) => cells[cell]),
  };
}

/** The windows start where the run resumes. */
function scoresOf({ scoreboard: old }: State1, { table, stream, protocol }: RunPlan): Scores {
  const { confusion, batchAccuracy, sameChunk, unqueried } = old;
  const { support, hits } = classTotals(confusion, old.classes);
  const histogram = histogramOfTable(old.ranking ?? new Uint32Array(0), +(stream.positiveClass !== stream.classes[0]));
  const total: Partial<MetricSums> = {
    confusion,
    baselines: { rows: sum(support), learner: sum(hits), majority: old.majorityCorrect, noChange: old.noChangeCorrect },
    ranking: { ...histogram, exact: false },
  };
  const size = windowSizeFor(protocol.window ?? table.rows, table.labelledRows);
  const windows = { size, total: total as MetricSums, records: [] };
  return { windows, batchAccuracy, sameChunk, unqueried };
}

/** An alarm was raised `delay` batches after the batch that records it. Where records were merged, the last batch stands for all. */
function detectionOf({ log, nextBatch }: State1, { table, stream, protocol }: RunPlan): Detection {
  const detection = newDetection(stream.drifts);
  log.entries.forEach(({ events }, at) => {
    const batches = Math.min(nextBatch, (at + 1) * log.batchesPerEntry + protocol.delay);
    if (events.drifts) addAlarm(detection, Math.min(table.rows, batches * protocol.batchSize) - 1);
  });
  return detection;
}

export function stateOfFormat1(
  old: State1,
  plan: RunPlan,
): Omit<ProtocolState, 'learnerSchema' | 'labelsBeforeScoring'> {
  const { nextBatch, waiting, labelsUsed: used, labelledRowsDelivered: delivered, queryMemory } = old;
  const { classCounts, previousLabel } = old.scoreboard;
  const startOf = (index: number): number => Math.min(plan.table.rows, index * plan.protocol.batchSize);
  const nextIndex = nextBatch - waiting.length;
  return {
    nextBatch,
    nextRow: startOf(nextBatch),
    delivery: { nextIndex, releasedRows: startOf(nextIndex), firstDelayed: 0, waiting: newWaitingRows() },
    unsettled: waiting.map(({ index, scores }) => {
      const rows = startOf(index + 1) - startOf(index);
      return { index, start: startOf(index), scores, revealed: new Uint8Array(rows), openRows: rows };
    }),
    budget: { arrived: sum(classCounts), delivered, used, usedInWarmup: 0 },
    queryMemory,
    history: { classCounts, previousLabel },
    scores: scoresOf(old, plan),
    detection: detectionOf(old, plan),
    log: {
      ...old.log,
      batchesTested: nextBatch - 1,
      warmupBatches: 0,
      rowsBeforeLabels: 0,
      pseudoLabelsLearned: null,
      notices: [],
    },
  };
}
