import { ROLE } from '../../../kernels/reading/scanner.js';
import type { Block, Layout, Word } from './block.js';
import { CellReader } from './cell-reader.js';
import type { Cell } from './cells.js';

/** Bounds the memory that sparse rows take once they are dense. */
const BLOCK_VALUES = 2 ** 21;

/** Makes a block row by row. A row that throws is not added. */
export class BlockBuilder {
  rows = 0;
  private readonly reader: CellReader;
  private readonly capacity: number;
  private readonly features: Float32Array;
  private readonly labels: Int32Array;
  private readonly words: Word[] = [];
  private readonly indices: Map<Cell, number>[] = [];
  private readonly labelColumn: number;
  private zeros?: Float32Array;

  constructor(
    private readonly layout: Layout,
    mostRows: number,
  ) {
    this.reader = new CellReader(layout);
    this.capacity = Math.min(mostRows, Math.ceil(BLOCK_VALUES / layout.width));
    this.features = new Float32Array(this.capacity * layout.width);
    this.labels = new Int32Array(this.capacity).fill(-1);
    this.labelColumn = layout.roles.indexOf(ROLE.label);
  }

  get full(): boolean {
    return this.rows === this.capacity;
  }

  add(cells: ArrayLike<Cell>): void {
    for (let column = 0; column < this.layout.roles.length; column++) this.set(column, cells[column]);
    this.rows++;
  }

  /** A column that is not given is zero, or its first declared value. */
  addSparse(cells: Map<number, Cell>): void {
    const { labelColumn, layout } = this;
    this.zeros ??= this.rowOfZeros();
    this.features.set(this.zeros, this.rows * layout.width);
    if (labelColumn >= 0 && !cells.has(labelColumn)) this.set(labelColumn, this.zeroOf(labelColumn));
    for (const [column, cell] of cells) this.set(column, cell);
    this.rows++;
  }

  finish(): Block {
    const { rows, words, reader } = this;
    const features = this.features.subarray(0, rows * this.layout.width);
    return { features, labels: this.labels.subarray(0, rows), words, notices: [...reader.notices] };
  }

  private zeroOf(column: number): Cell {
    return this.layout.categories.get(column)?.[0] ?? 0;
  }

  private rowOfZeros(): Float32Array {
    const { roles, width } = this.layout;
    for (let column = 0; column < roles.length; column++) {
      if (column !== this.labelColumn) this.set(column, this.zeroOf(column));
    }
    return this.features.slice(this.rows * width, (this.rows + 1) * width);
  }

  private set(column: number, cell: Cell): void {
    const { roles, slots, width } = this.layout;
    const role = roles[column];
    if (role === ROLE.number) this.features[this.rows * width + slots[column]] = this.reader.number(cell, column);
    else if (role === ROLE.word) this.features[this.rows * width + slots[column]] = this.indexOf(cell, column);
    else if (role === ROLE.label) this.labels[this.rows] = this.indexOf(cell, column);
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
