import { closeSync, fstatSync, openSync, renameSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { predictClasses } from '../../core/metrics/decision.js';
import type { ScoringRules } from '../../core/metrics/metric.js';
import type { SettledBatch } from '../../core/protocol/labels/unsettled.js';
import { UserError } from '../../core/support/errors.js';
import { RowReader, sourceRowFile, type Table } from '../../data/table/table.js';
import { draftOf, writing } from '../../system/files.js';
import { PredictionLines } from './lines.js';
import { RowNames } from './row-names.js';

/** Where a checkpointed run keeps its predictions so far, and how many bytes of them count. */
export interface KeptPredictions {
  path: string;
  bytes?: number;
}

function cutBack(path: string, bytes: number): string {
  if ((statSync(path, { throwIfNoEntry: false })?.size ?? -1) < bytes) {
    throw new UserError(
      `${path}, which held the predictions of the interrupted run, is missing or cut short.`,
      'leave out --resume to start again',
    );
  }
  truncateSync(path, bytes);
  return path;
}

/** Writes `--predictions`: one CSV line per row. The file appears under its name only when it is complete. */
export class PredictionWriter {
  private draft: string;
  private readonly descriptor: number;
  private readonly lines: PredictionLines;
  private readonly names: RowNames;
  private readonly sourceRows?: RowReader<Uint32Array>;

  /** With `kept.bytes`, it continues from there. */
  constructor(
    private readonly path: string,
    table: Table,
    private readonly rules: ScoringRules,
    private readonly kept: KeptPredictions,
  ) {
    this.draft = kept.bytes ? cutBack(kept.path, kept.bytes) : draftOf(path);
    this.descriptor = openSync(this.draft, 'a');
    this.lines = new PredictionLines(
      ['row', 'batch', 'predicted', 'actual', 'revealed'],
      table.schema.classes,
      table.has,
    );
    this.names = new RowNames(table);
    if (!kept.bytes) this.write(this.lines.header);
    if (table.reordered) this.sourceRows = new RowReader(sourceRowFile(table), Uint32Array, 1, table.rows);
  }

  add(settled: SettledBatch): void {
    const { start, scores, labels } = settled;
    const sourceRows = this.sourceRows?.read(start, labels.length);
    const predicted = scores && predictClasses(scores, this.rules, new Int16Array(labels.length));
    const rows = { start, sourceRows, predicted, scores, classes: this.rules.classes, settled };
    this.lines.add(rows, this.names.read(start, labels.length), 0, labels.length, (piece) => this.write(piece));
  }

  /** Writes the lines so far to disk for a later resume, and returns their size in bytes. */
  keep(): number {
    this.moveTo(this.kept.path);
    return fstatSync(this.descriptor).size;
  }

  finish(): void {
    this.moveTo(this.path);
  }

  close(): void {
    closeSync(this.descriptor);
    this.names.close();
    this.sourceRows?.close();
  }

  private moveTo(path: string): void {
    this.write(this.lines.take());
    renameSync(this.draft, path);
    this.draft = path;
  }

  private write(text: string | Uint8Array): void {
    writing(this.path, () => writeFileSync(this.descriptor, text));
  }
}
