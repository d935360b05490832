import { createHash, type Hash } from 'node:crypto';
import { closeSync, existsSync, ftruncateSync, openSync, readSync, renameSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { categoryCounts, NO_LABEL, type Schema } from '../../core/schema.js';
import { sum } from '../../core/support/arrays.js';
import type { Progress } from '../../core/support/feedback.js';
import type { Tokens } from '../../core/tokens.js';
import { finishChecksum } from '../../kernels/reading/checksum.js';
import { remove } from '../../system/leftovers.js';
import { scratchFolder } from '../cache/home.js';
import { CategoryRows } from './category-rows.js';
import {
  extraFiles,
  featureFile,
  idEndFile,
  idFile,
  labelFile,
  labelTimeFile,
  type RowBlock,
  readInto,
  sourceRowFile,
  type Table,
  timeFile,
  tokenEndFile,
} from './table.js';
import { TokenWriter } from './tokens.js';
import { appendTo, claim, emptyTail, type FeatureTail, writeAt } from './write.js';

const LABELS_AT_ONCE = 65_536;

const VALUES_AT_ONCE = 2 ** 18;

/** Each optional part comes with every block of a table, or with none. */
export interface WrittenBlock extends RowBlock {
  sourceRows?: Uint32Array;
  times?: Float64Array;
  labelTimes?: Float64Array;
  ids?: string[];
  /** A block without them has rows without tokens. */
  tokens?: Tokens;
}

/** Consecutive rows that were written with the same number of features. */
export interface Stretch {
  rows: number;
  width: number;
}

/** Writes a temporary table block by block. End with `finish` or `discard`. */
export class TableWriter {
  readonly folder = scratchFolder();
  rows = 0;
  private features = openSync(featureFile(this), 'w+');
  private readonly labels = openSync(labelFile(this), 'w+');
  private reordered = false;
  private tokens?: TokenWriter;
  /** Other threads may add features here. Their labels still come through `append`, without features. */
  tail = emptyTail(featureFile(this));

  append({ features, labels, sourceRows, times, labelTimes, ids, tokens }: WrittenBlock): void {
    if (features.length > 0) this.appendFeatures(features);
    this.writeLabels(labels, this.rows);
    this.reordered = sourceRows !== undefined;
    if (sourceRows) appendTo(sourceRowFile(this), sourceRows);
    if (times) appendTo(timeFile(this), times);
    if (labelTimes) appendTo(labelTimeFile(this), labelTimes);
    if (ids) appendIds(this, ids);
    if (tokens) {
      this.tokens ??= new TokenWriter(this);
      this.tokens.append(tokens, this.rows);
    }
    this.rows += labels.length;
  }

  /** Other threads may add hashes and values here. The ends of their rows still come through `append`. */
  tokenTails(): FeatureTail[] {
    this.tokens ??= new TokenWriter(this);
    return this.tokens.tails;
  }

  /** Up to `rows` of the labels written so far. */
  readLabels(start: number, rows = LABELS_AT_ONCE): Int16Array {
    const labels = new Int16Array(Math.min(rows, this.rows - start));
    readInto(this.labels, labels, start * labels.BYTES_PER_ELEMENT);
    return labels;
  }

  writeLabels(labels: Int16Array, start: number): void {
    writeAt(this.labels, labelFile(this), labels, start * labels.BYTES_PER_ELEMENT);
  }

  /** Fills `target` with the features written so far, from the value at `index` on. */
  readFeatures(target: Float32Array, index: number): void {
    readInto(this.features, target, index * target.BYTES_PER_ELEMENT);
  }

  /** Replaces the features, block by block, with what `change` makes of them. That may have fewer columns. */
  async rewriteFeatures(width: number, change: (features: Float32Array, start: number) => Float32Array): Promise<void> {
    const step = Math.ceil(VALUES_AT_ONCE / width);
    const window = new Float32Array(step * width);
    this.tail = emptyTail(this.tail.path);
    for (let start = 0; start < this.rows; start += step) {
      const features = window.subarray(0, (this.rows - start) * width);
      this.readFeatures(features, start * width);
      this.appendFeatures(change(features, start));
      await setImmediate();
    }
    ftruncateSync(this.features, this.tail.values[0] * window.BYTES_PER_ELEMENT);
  }

  /** Stores the features again with all rows as wide as `absent`, which holds the value of each feature that they lack. */
  async widen(stretches: readonly Stretch[], absent: Float32Array): Promise<void> {
    const [narrow, width] = [this.features, absent.length];
    const step = Math.ceil(VALUES_AT_ONCE / width);
    renameSync(featureFile(this), `${featureFile(this)}.narrow`);
    this.features = openSync(featureFile(this), 'w+');
    this.tail = emptyTail(this.tail.path);
    try {
      let position = 0;
      for (const stretch of stretches) {
        for (let left = stretch.rows; left > 0; left -= step) {
          const rows = Math.min(step, left);
          const [old, wide] = [new Float32Array(rows * stretch.width), new Float32Array(rows * width)];
          readInto(narrow, old, position);
          position += old.byteLength;
          for (let row = 0; row < rows; row++) {
            wide.set(absent, row * width);
            wide.set(old.subarray(row * stretch.width, (row + 1) * stretch.width), row * width);
          }
          this.appendFeatures(wide);
          await setImmediate();
        }
      }
    } finally {
      closeSync(narrow);
      remove(`${featureFile(this)}.narrow`);
    }
  }

  /** `classOf` gives the class of each label that was appended, where the two differ. */
  finish(schema: Schema, classOf?: readonly number[]): Table {
    const hash = createHash('sha256').update(finishChecksum(this.tail.checksum));
    const changes = classOf?.some((label, at) => label !== at) ? Int16Array.from(classOf) : undefined;
    const counts = new Float64Array(schema.classes.length);
    for (let start = 0; start < this.rows; start += LABELS_AT_ONCE) {
      const labels = this.readLabels(start);
      relabel(labels, counts, changes);
      if (changes) this.writeLabels(labels, start);
      hash.update(labels);
    }
    hash.update(JSON.stringify(schema.features.map((feature) => (feature.kind === 'numeric' ? feature.offset : null))));
    this.close();
    const { folder, rows } = this;
    if (schema.tokenColumns) this.tokens ??= new TokenWriter(this);
    for (const checksum of this.tokens?.finish(rows) ?? []) hash.update(checksum);
    const has = extrasIn(this);
    for (const file of extraFiles({ folder, has })) hashFile(hash, file);
    const fingerprint = hash.digest('hex').slice(0, 16);
    return {
      folder,
      rows,
      labelledRows: sum(counts),
      schema,
      classRows: [...counts],
      fingerprint,
      reordered: this.reordered,
      ...(has && { has }),
    };
  }

  discard(): void {
    this.close();
    remove(this.folder);
  }

  private appendFeatures(features: Float32Array): void {
    writeAt(this.features, this.tail.path, features, claim(this.tail, features));
  }

  private close(): void {
    closeSync(this.features);
    closeSync(this.labels);
  }
}

/** Adds ids to the files in a table's folder. */
function appendIds(table: Pick<Table, 'folder'>, ids: readonly string[]): void {
  let end = statSync(idFile(table), { throwIfNoEntry: false })?.size ?? 0;
  const ends = new Float64Array(ids.length);
  for (let row = 0; row < ids.length; row++) {
    end += Buffer.byteLength(ids[row]);
    ends[row] = end;
  }
  appendTo(idFile(table), ids.join(''));
  appendTo(idEndFile(table), ends);
}

/** Which of the time, id and token files a table's folder holds. Undefined when it has none. */
function extrasIn(table: Pick<Table, 'folder'>): Table['has'] {
  const files = Object.entries({ time: timeFile, labelTime: labelTimeFile, id: idFile, tokens: tokenEndFile });
  const present = files.filter(([, file]) => existsSync(file(table)));
  return present.length > 0 ? Object.fromEntries(present.map(([key]) => [key, true])) : undefined;
}

function hashFile(hash: Hash, path: string): void {
  const [file, window] = [openSync(path, 'r'), Buffer.allocUnsafe(2 ** 20)];
  hash.update(basename(path));
  for (let count = readSync(file, window); count > 0; count = readSync(file, window)) {
    hash.update(window.subarray(0, count));
  }
  closeSync(file);
}

/** Also adds each label to the count of its class. */
function relabel(labels: Int16Array, counts: Float64Array, classOf?: Int16Array): void {
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] === NO_LABEL) continue;
    if (classOf) labels[row] = classOf[labels[row]];
    counts[labels[row]]++;
  }
}

/**
 * A temporary table of the blocks' rows, which come from a generator or from the table `origin`. It lets the event loop
 * turn after each block, without which Ctrl-C would wait for the end.
 */
export async function writeTable(
  origin: Pick<Table, 'schema' | 'knownCategories'>,
  blocks: Iterable<WrittenBlock>,
  progress?: Progress,
): Promise<Table> {
  const writer = new TableWriter();
  const counts = categoryCounts(origin.schema);
  const { knownCategories } = origin;
  const categoryRows = knownCategories && new CategoryRows(knownCategories);
  try {
    for (const block of blocks) {
      categoryRows?.add(block.features, writer.rows, counts);
      writer.append(block);
      progress?.update(writer.rows);
      await setImmediate();
    }
    return {
      ...writer.finish(origin.schema),
      knownCategories,
      categoryRows: categoryRows?.finish(writer.rows, counts),
    };
  } catch (error) {
    writer.discard();
    throw error;
  } finally {
    progress?.finish();
  }
}

/** Removes a temporary table. One that is left goes when the process ends. */
export function removeTable(table: Table): void {
  remove(table.folder);
}
