import { closeSync, openSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../core/support/random.js';
import { remove } from '../../system/leftovers.js';
import { scratchFolder } from '../cache/home.js';
import { rowsPerBlock, UnevenParts } from './select.js';
import { type RowBlock, readFeatures, readInto, readLabels, type Table } from './table.js';
import { writeAt } from './write.js';
import type { WrittenBlock } from './writer.js';

/** The mean size of a pile. It does not depend on the width, so neither does the order. */
const PILE_ROWS = 32_768;
/** All that is held in memory at once. */
const BUFFER_VALUES = 2 ** 21;
const VALUE_BYTES = 4;

interface StoredBlock extends RowBlock {
  sourceRows: Uint32Array;
}

/** A table's rows in order, with the place of the first. Each block overwrites the one before. */
function* storedBlocks(table: Table): Generator<RowBlock & { start: number }> {
  const width = table.schema.features.length;
  const step = rowsPerBlock(table);
  const [featureReader, labelReader] = [readFeatures(table), readLabels(table)];
  const [allFeatures, allLabels] = [new Float32Array(step * width), new Int16Array(step)];
  try {
    for (let start = 0; start < table.rows; start += step) {
      const labels = allLabels.subarray(0, table.rows - start);
      const features = allFeatures.subarray(0, labels.length * width);
      featureReader.fill(features, start);
      labelReader.fill(labels, start);
      yield { start, features, labels };
    }
  } finally {
    featureReader.close();
    labelReader.close();
  }
}

/** Piles of rows, one after another in a file. A record is a row's features, its label and its source row. */
class Piles {
  private readonly width: number;
  private readonly stride: number;
  private readonly sizes: Uint32Array;
  private readonly starts: number[] = [0];
  private readonly words: Int32Array;

  constructor(
    private readonly table: Table,
    private readonly seed: number,
    private readonly file: number,
    private readonly path: string,
  ) {
    this.width = table.schema.features.length;
    this.stride = this.width + 2;
    this.sizes = new Uint32Array(Math.ceil(table.rows / PILE_ROWS));
    const random = new Random(seed, 'deal');
    for (let row = 0; row < table.rows; row++) this.sizes[random.below(this.sizes.length)]++;
    for (const size of this.sizes) this.starts.push(this.starts[this.starts.length - 1] + size);
    this.words = new Int32Array(Math.max(BUFFER_VALUES, this.sizes.length * this.stride));
  }

  /** Sends every row to a random pile, through an equal part of the buffer for each. */
  deal(): void {
    const { width, stride, words } = this;
    const count = this.sizes.length;
    const room = Math.floor(words.length / stride / count);
    const [held, next] = [new Uint32Array(count), [...this.starts]];
    const flush = (pile: number): void => {
      const records = words.subarray(pile * room * stride, (pile * room + held[pile]) * stride);
      writeAt(this.file, this.path, records, next[pile] * stride * VALUE_BYTES);
      next[pile] += held[pile];
      held[pile] = 0;
    };
    const random = new Random(this.seed, 'deal');
    for (const { start, features, labels } of storedBlocks(this.table)) {
      const bits = new Int32Array(features.buffer);
      for (let row = 0; row < labels.length; row++) {
        const pile = random.below(count);
        const at = (pile * room + held[pile]) * stride;
        for (let column = 0; column < width; column++) words[at + column] = bits[row * width + column];
        words[at + width] = labels[row];
        words[at + width + 1] = start + row;
        if (++held[pile] === room) flush(pile);
      }
    }
    for (let pile = 0; pile < count; pile++) flush(pile);
  }

  /** Each pile in a random order, up to `rows` rows in all. Each block overwrites the one before. */
  *collect(rows: number): Generator<StoredBlock> {
    const { width, words } = this;
    const step = rowsPerBlock(this.table);
    const [bits, labels, sourceRows] = [new Int32Array(step * width), new Int16Array(step), new Uint32Array(step)];
    const places = new Uint32Array(this.sizes.reduce((most, size) => Math.max(most, size)));
    for (let pile = 0; this.starts[pile] < rows; pile++) {
      const order = places.subarray(0, this.sizes[pile]);
      for (let at = 0; at < order.length; at++) order[at] = at;
      new Random(this.seed, 'shuffle', pile).shuffle(order);
      const locate = this.open(pile);
      const wanted = Math.min(order.length, rows - this.starts[pile]);
      for (let start = 0; start < wanted; start += step) {
        const count = Math.min(step, wanted - start);
        for (let row = 0; row < count; row++) {
          const at = locate(order[start + row]);
          for (let column = 0; column < width; column++) bits[row * width + column] = words[at + column];
          labels[row] = words[at + width];
          sourceRows[row] = words[at + width + 1];
        }
        const features = new Float32Array(bits.buffer, 0, count * width);
        yield { features, labels: labels.subarray(0, count), sourceRows: sourceRows.subarray(0, count) };
      }
    }
  }

  /** Gives where in the buffer a record of the pile is. A pile too wide for the buffer is read record by record. */
  private open(pile: number): (record: number) => number {
    const { stride, words } = this;
    const load = (first: number, count: number): number => {
      readInto(this.file, words.subarray(0, count * stride), (this.starts[pile] + first) * stride * VALUE_BYTES);
      return 0;
    };
    if (this.sizes[pile] * stride > words.length) return (record) => load(record, 1);
    load(0, this.sizes[pile]);
    return (record) => record * stride;
  }
}

/**
 * The first `rows` rows of a uniformly random order, by Rao and Sandelius's method: deal the rows into random piles,
 * then shuffle each pile. Time is linear and memory is constant. The table must be in its source's order, without times.
 */
export function* shuffledBlocks(table: Table, seed: number, rows: number): Generator<WrittenBlock> {
  const uneven = new UnevenParts(table);
  const folder = scratchFolder();
  const path = join(folder, 'piles');
  const file = openSync(path, 'w+');
  try {
    const piles = new Piles(table, seed, file, path);
    piles.deal();
    for (const block of piles.collect(rows)) yield { ...block, ...uneven.at(block.sourceRows) };
  } finally {
    uneven.close();
    closeSync(file);
    remove(folder);
  }
}
