import { closeSync, fstatSync, openSync, renameSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import type { SettledBatch } from '../core/protocol/evaluate.js';
import { NO_LABEL } from '../core/schema.js';
import { argmax } from '../core/support/arrays.js';
import { UserError } from '../core/support/errors.js';
import { draftOf } from '../data/files.js';
import { RowReader, sourceRowFile, type Table } from '../data/table/table.js';
import { PredictionLines } from './prediction-lines.js';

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

/** Writes `--predictions`: one CSV line per row. The file appears under its name only when it is whole. */
export class PredictionWriter {
  private draft: string;
  private readonly descriptor: number;
  private readonly classes: number;
  private readonly lines: PredictionLines;
  private readonly sourceRows?: RowReader<Uint32Array>;

  /** With `kept.bytes`, it goes on from there. */
  constructor(
    private readonly path: string,
    table: Table,
    private readonly kept: KeptPredictions,
  ) {
    const { classes } = table.schema;
    this.draft = kept.bytes ? cutBack(kept.path, kept.bytes) : draftOf(path);
    this.descriptor = openSync(this.draft, 'a');
    this.classes = classes.length;
    this.lines = new PredictionLines(['row', 'batch', 'predicted', 'actual', 'revealed'], classes);
    if (!kept.bytes) writeFileSync(this.descriptor, this.lines.header);
    if (table.reordered) this.sourceRows = new RowReader(sourceRowFile(table), Uint32Array, 1, table.rows);
  }

  add({ index, start, scores, labels, revealed }: SettledBatch): void {
    const { lines, classes } = this;
    const sourceRows = this.sourceRows?.read(start, labels.length);
    for (let row = 0; row < labels.length; row++) {
      lines.addCount((sourceRows?.[row] ?? start + row) + 1);
      lines.addCount(index + 1);
      lines.addClass(scores ? argmax(scores, row * classes, classes) : NO_LABEL);
      lines.addClass(labels[row]);
      lines.addCount(revealed?.[row] ?? 0);
      lines.endLine(scores, row);
      if (lines.isFull) this.flush();
    }
  }

  /** Makes the lines so far outlive this process, and returns their size in bytes. */
  keep(): number {
    this.flush();
    this.moveTo(this.kept.path);
    return fstatSync(this.descriptor).size;
  }

  finish(): void {
    this.flush();
    this.moveTo(this.path);
  }

  close(): void {
    closeSync(this.descriptor);
    this.sourceRows?.close();
  }

  private moveTo(path: string): void {
    renameSync(this.draft, path);
    this.draft = path;
  }

  private flush(): void {
    writeFileSync(this.descriptor, this.lines.take());
  }
}
