import { createHash } from 'node:crypto';
import { closeSync, openSync, writeFileSync, writeSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import { NO_LABEL, type Schema } from '../../core/schema.js';
import type { Progress } from '../../core/support/feedback.js';
import { Checksum } from '../../kernels/reading/checksum.js';
import { remove, scratchFolder } from '../cache/home.js';
import { featureFile, labelFile, type RowBlock, readInto, sourceRowFile, type Table } from './table.js';

const LABELS_AT_ONCE = 65_536;

type WrittenBlock = RowBlock & { sourceRows?: Uint32Array };

/** Writes all of `values` at byte `position` of an open file. */
export function writeAt(descriptor: number, values: NodeJS.ArrayBufferView, position: number): void {
  for (let done = 0; done < values.byteLength; ) {
    done += writeSync(descriptor, values, done, values.byteLength - done, position + done);
  }
}

/** Writes a temporary table block by block. End with `finish` or `discard`. */
export class TableWriter {
  readonly folder = scratchFolder();
  rows = 0;
  private readonly features = openSync(featureFile(this), 'w');
  private readonly labels = openSync(labelFile(this), 'w+');
  private sourceRows?: number;
  private readonly checksum = new Checksum();

  /** Give `sourceRows` with every block or with none. */
  append({ features, labels }: RowBlock, sourceRows?: Uint32Array): void {
    this.checksum.add(features);
    writeFileSync(this.features, features);
    writeFileSync(this.labels, labels);
    if (sourceRows) {
      this.sourceRows ??= openSync(sourceRowFile(this), 'w');
      writeFileSync(this.sourceRows, sourceRows);
    }
    this.rows += labels.length;
  }

  /** `classOf` gives the class of each label that was appended, where the two differ. */
  finish(schema: Schema, classOf?: readonly number[]): Table {
    const hash = createHash('sha256').update(this.checksum.finish());
    const window = new Int16Array(LABELS_AT_ONCE);
    let labelledRows = 0;
    for (let start = 0; start < this.rows; start += LABELS_AT_ONCE) {
      const labels = window.subarray(0, this.rows - start);
      readInto(this.labels, labels, start * labels.BYTES_PER_ELEMENT);
      labelledRows += relabel(labels, classOf);
      if (classOf) writeAt(this.labels, labels, start * labels.BYTES_PER_ELEMENT);
      hash.update(labels);
    }
    hash.update(JSON.stringify(schema.features.map((feature) => (feature.kind === 'numeric' ? feature.offset : null))));
    this.close();
    const { folder, rows } = this;
    const fingerprint = hash.digest('hex').slice(0, 16);
    return { folder, rows, labelledRows, schema, fingerprint, reordered: this.sourceRows !== undefined };
  }

  discard(): void {
    this.close();
    remove(this.folder);
  }

  private close(): void {
    for (const file of [this.features, this.labels, this.sourceRows]) if (file !== undefined) closeSync(file);
  }
}

/** Returns how many rows have a label afterwards. */
function relabel(labels: Int16Array, classOf?: readonly number[]): number {
  let labelled = 0;
  for (let row = 0; row < labels.length; row++) {
    if (classOf && labels[row] !== NO_LABEL) labels[row] = classOf[labels[row]];
    if (labels[row] !== NO_LABEL) labelled++;
  }
  return labelled;
}

/** A temporary table of the blocks' rows. */
export function writeTable(schema: Schema, blocks: Iterable<WrittenBlock>): Table {
  const writer = new TableWriter();
  try {
    for (const block of blocks) writer.append(block, block.sourceRows);
    return writer.finish(schema);
  } catch (error) {
    writer.discard();
    throw error;
  }
}

/** As `writeTable`, but lets the event loop turn after each block, without which Ctrl-C would wait for the end. */
export async function writeLongTable(
  schema: Schema,
  blocks: Iterable<WrittenBlock>,
  progress: Progress,
): Promise<Table> {
  const writer = new TableWriter();
  try {
    for (const block of blocks) {
      writer.append(block, block.sourceRows);
      progress.update(writer.rows);
      await setImmediate();
    }
    return writer.finish(schema);
  } catch (error) {
    writer.discard();
    throw error;
  } finally {
    progress.finish();
  }
}

/** Removes a temporary table. One that is left goes when the process ends. */
export function removeTable(table: Table): void {
  remove(table.folder);
}
