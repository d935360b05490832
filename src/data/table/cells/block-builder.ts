import { ROLE } from '../../../kernels/reading/scanner.js';
import { type Block, isRounded, type Layout, type Word } from './block.js';
import { CellReader } from './cell-reader.js';
import type { Cell } from './cells.js';
import { ExtrasBuilder } from './extras-builder.js';

/** Bounds the memory that sparse rows take once they are dense. */
const BLOCK_VALUES = 2 ** 21;

/** Makes a block row by row. After a row that throws, it can only be finished. */
export class BlockBuilder {
  rows = 0;
  private readonly reader: CellReader;
  private readonly capacity: number;
  private readonly features: Float32Array;
  private readonly labels: Int32Array;
  private readonly rowLines: Uint32Array;
  private readonly extras: ExtrasBuilder;
  private readonly rounded: number[] = [];
  private readonly words: Word[] = [];
  private readonly indices: Map<Cell, number>[] = [];
  private zeros?: Float32Array;
  /** The columns that a sparse row must set even where it leaves them out. */
  private readonly unshared: number[] = [];

  constructor(
    private readonly layout: Layout,
    mostRows: number,
  ) {
    this.reader = new CellReader(layout);
    this.capacity = Math.min(mostRows, Math.ceil(BLOCK_VALUES / Math.max(1, layout.width)));
    this.features = new Float32Array(this.capacity * layout.width);
    this.labels = new Int32Array(this.capacity).fill(-1);
    this.rowLines = new Uint32Array(this.capacity);
    this.extras = new ExtrasBuilder(layout, this.capacity);
  }

  get full(): boolean {
    return this.rows === this.capacity;
  }

  add(cells: ArrayLike<Cell>, line = this.rows): void {
    for (let column = 0; column < this.layout.roles.length; column++) this.set(column, cells[column]);
    this.rowLines[this.rows++] = line;
  }

  /** A column that is not given is zero, or its first declared value. */
  addSparse(cells: Map<number, Cell>, line = this.rows): void {
    this.zeros ??= this.rowOfZeros();
    this.features.set(this.zeros, this.rows * this.layout.width);
    for (const column of this.unshared) if (!cells.has(column)) this.set(column, this.zeroOf(column));
    for (const [column, cell] of cells) this.set(column, cell);
    this.rowLines[this.rows++] = line;
  }

  finish(): Block {
    const { rows, words, reader, rounded } = this;
    const features = this.features.subarray(0, rows * this.layout.width);
    while (rounded[rounded.length - 2] >= features.length) rounded.length -= 2;
    return {
      features,
      labels: this.labels.subarray(0, rows),
      words,
      rounded: Float64Array.from(rounded),
      rowLines: this.rowLines.subarray(0, rows),
      notices: [...reader.notices],
      ...this.extras.finish(rows),
    };
  }

  private zeroOf(column: number): Cell {
    return this.layout.categories.get(column)?.[0] ?? 0;
  }

  private rowOfZeros(): Float32Array {
    const { roles, offsets, width } = this.layout;
    for (let column = 0; column < roles.length; column++) {
      const isShared = roles[column] !== ROLE.label && roles[column] !== ROLE.text && offsets[column] === 0;
      if (isShared) this.set(column, this.zeroOf(column));
      else this.unshared.push(column);
    }
    return this.features.slice(this.rows * width, (this.rows + 1) * width);
  }

  private set(column: number, cell: Cell): void {
    const { roles, slots, width } = this.layout;
    const role = roles[column];
    if (role === ROLE.number) this.setNumber(this.rows * width + slots[column], cell, column);
    else if (role === ROLE.word) this.features[this.rows * width + slots[column]] = this.indexOf(cell, column);
    else if (role === ROLE.label) this.labels[this.rows] = this.indexOf(cell, column);
    else if (role === ROLE.text) this.extras.set(this.rows, column, cell);
  }

  private setNumber(at: number, cell: Cell, column: number): void {
    const number = this.reader.number(cell, column);
    const offset = this.layout.offsets[column];
    this.features[at] = number - offset;
    if (isRounded(number, offset)) this.rounded.push(at, number);
  }

  private indexOf(cell: Cell, column: number): number {
    this.indices[column] ??= new Map();
    let index = this.indices[column].get(cell);
    if (index === undefined) {
      index = this.words.push(this.reader.word(cell, column)) - 1;
      this.indices[column].set(cell, index);
    }
    return index;
  }
}
