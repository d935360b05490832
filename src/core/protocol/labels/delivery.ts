/** Delayed labels (verification latency): turns the batches that arrive into the batches whose labels are due. */
import type { ProtocolSettings } from '../../settings/protocol.js';
import { MemoryBatch, type PartitionedBatch } from '../../task.js';
import { type BatchSpan, batchAt, firstRowNot } from '../batches.js';
import type { LabelledSource } from '../source.js';
import { addWaitingRow, newWaitingRows, takeDueRows, type WaitingRows } from './waiting-rows.js';

/** Rows with their features and their true labels, which only the protocol sees. */
export interface OpenRows {
  batch: PartitionedBatch;
  labels: Int16Array;
}

/** Rows whose labels can now be bought. */
export interface DueRows extends OpenRows {
  /** The first row's place in the stream if the rows are consecutive, and else the place of each. */
  places: number | number[];
  /** The batch whose record gets what the learner buys and reports. */
  recordIndex: number;
}

/** Plain data. */
export interface DeliveryState {
  /** The `index` of the next batch of due rows. */
  nextIndex: number;
  /** `--delay` has let all rows before this one through. */
  releasedRows: number;
  /** The first batch that a delay in batches held back. */
  firstDelayed?: number;
  /** Rows that were let through and wait for their label time. */
  waiting: WaitingRows;
}

export function newDeliveryState(): DeliveryState {
  return { nextIndex: 0, releasedRows: 0, waiting: newWaitingRows() };
}

/** Whether every batch's labels are due as soon as it has been scored. */
export function isImmediate({ delay, delayRows, delaySeconds }: ProtocolSettings, source: LabelledSource): boolean {
  return delay === 0 && (delayRows ?? 0) <= 1 && !delaySeconds && !source.labelTimes;
}

/** A row must first pass `--delay`, which the warm-up skips, and then reach its label time if the stream has those. */
export class LabelDelivery {
  private readonly immediate: boolean;

  /** `onNever` is told each row whose label will never come. */
  constructor(
    private readonly source: LabelledSource,
    private readonly settings: ProtocolSettings,
    private readonly state: DeliveryState,
    private readonly onNever: (row: number) => void,
  ) {
    this.immediate = isImmediate(settings, source);
  }

  /** The rows that fall due between this batch and the next. */
  after(span: BatchSpan, arrived: OpenRows): DueRows | undefined {
    const { state, settings, source } = this;
    const start = state.releasedRows;
    const end = this.immediate || span.isWarmup ? span.start + span.rows : this.releasedBy(span);
    state.releasedRows = end;
    if (source.labelTimes) {
      if (end > start) this.hold(start, this.open(start, end, span, arrived));
      return this.dueByTime(span);
    }
    if (end === start) return undefined;
    const { batch, labels } = this.open(start, end, span, arrived);
    const index = state.nextIndex++;
    return { batch, labels, places: start, recordIndex: settings.delay > 0 ? index : span.index };
  }

  /** The row before which `--delay` has let all through, once this batch has been scored. */
  private releasedBy(span: BatchSpan): number {
    const { source, settings } = this;
    const { releasedRows } = this.state;
    const { delay, delayRows, delaySeconds } = settings;
    const end = span.start + span.rows;
    if (delayRows) return Math.max(releasedRows, end - delayRows + 1);
    if (delaySeconds) {
      return firstRowNot(source, releasedRows, end, (time) => time + 1000 * delaySeconds <= (span.nextTime as number));
    }
    if (delay === 0) return end;
    this.state.firstDelayed ??= span.index;
    if (span.index - this.state.firstDelayed < delay) return releasedRows;
    return releasedRows + batchAt(source, settings, span.index - delay, releasedRows).rows;
  }

  /** The batch that has just arrived is handed on as the same object, so that a learner can reuse its work on it. */
  private open(start: number, end: number, span: BatchSpan, arrived: OpenRows): OpenRows {
    const { source, state } = this;
    if (start === span.start && end - start === span.rows && state.nextIndex === span.index) return arrived;
    return {
      batch: source.batch(state.nextIndex, start, end - start, this.settings.partitions),
      labels: source.labelsOnOffer?.(start, end - start) ?? source.labels(start, end - start),
    };
  }

  private hold(start: number, { batch, labels }: OpenRows): void {
    const { source, settings } = this;
    const width = source.schema.features.length;
    const features = batch.features();
    const tokens = batch.tokens?.();
    const labelTimes = source.labelTimes?.(start, batch.rows) as Float64Array;
    const times = source.times?.(start, batch.rows);
    const delay = start < settings.warmup ? 0 : 1000 * (settings.delaySeconds ?? 0);
    for (let at = 0; at < batch.rows; at++) {
      const dueTime = times ? Math.max(labelTimes[at], times[at] + delay) : labelTimes[at];
      if (dueTime === Number.POSITIVE_INFINITY) this.onNever(start + at);
      else
        addWaitingRow(
          this.state.waiting,
          { row: start + at, label: labels[at], dueTime },
          { features, tokens, at, width },
        );
    }
  }

  private dueByTime(span: BatchSpan): DueRows | undefined {
    const { state, source } = this;
    const due = takeDueRows(state.waiting, span.nextTime ?? span.start + span.rows, source.schema.features.length);
    if (!due) return undefined;
    const batch = new MemoryBatch(
      state.nextIndex++,
      due.rows.length,
      due.features,
      this.settings.partitions,
      due.tokens,
    );
    return { batch, labels: due.labels, places: due.rows, recordIndex: span.index };
  }
}
