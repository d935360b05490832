import { whole } from '../../../core/support/wording.js';
import type { Tokens } from '../../../core/tokens.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { type Block, isRounded, type Layout, type PlacedBlock, type Word } from '../../table/cells/block.js';
import { CellReader } from '../../table/cells/cell-reader.js';
import { type Cell, PLAIN_NUMBERS } from '../../table/cells/cells.js';
import { ExtrasBuilder } from '../../table/cells/extras-builder.js';
import { faultAt, RowFault } from '../../table/cells/fault.js';
import { type BlockTaker, type Declaration, type RowSource, SAMPLE_ROWS } from '../../table/columns/row-source.js';
import type { Meter } from '../bytes/bytes.js';
import { inOrder } from '../text/parsing/plain-parser.js';
import { hashOfIndex, SPARSE_CELLS, TokenList } from '../text/sparse/tokens.js';
import { ArrayFile, type StoredColumn } from './file.js';

const DECLARATIONS: Record<StoredColumn['kind'], Declaration> = {
  number: 'numeric',
  time: 'dates',
  text: 'text',
  category: 'nominal',
  index: 'index',
};
const BLOCK_ROWS = 8192;
const BLOCK_CELLS = 2 ** 21;
/** Below this size a number needs no further look. */
const SMALL = 2 ** 15;
/** From 1973 to 5138, a number is taken for milliseconds. */
const isMilliseconds = (time: number): boolean => time >= 1e11 && time < 1e14;

function cellOf({ kind, names }: StoredColumn, value: number): Cell {
  if (kind === 'number') return value;
  if (kind === 'time') return new Date(value).toJSON() ?? Number.NaN;
  return names[value]?.trim() ?? Number.NaN;
}

/** Makes a block of consecutive rows, as `BlockBuilder` would, but of whole columns at a time. */
class ColumnBlock {
  /** The row that is being read, for an error. */
  row = 0;
  private readonly reader: CellReader;
  private readonly extras: ExtrasBuilder;
  private readonly features: Float32Array;
  private readonly labels: Int32Array;
  private readonly words: Word[] = [];
  private readonly rounded: number[] = [];

  constructor(
    private readonly layout: Layout,
    private readonly rows: number,
  ) {
    this.reader = new CellReader(layout);
    this.extras = new ExtrasBuilder(layout, rows);
    this.features = new Float32Array(rows * layout.width);
    this.labels = new Int32Array(rows).fill(-1);
  }

  add(column: number, stored: StoredColumn, values: Float64Array): void {
    const role = this.layout.roles[column];
    if (role === ROLE.number) this.addNumbers(column, stored, values);
    else if (role === ROLE.text) this.addExtras(column, stored, values);
    else this.addWords(column, stored, values);
  }

  finish(): Block {
    const { features, labels, words, rounded, rows } = this;
    const notices = [...this.reader.notices];
    return {
      features,
      labels,
      words,
      rounded: inOrder(rounded),
      rowLines: new Uint32Array(0),
      notices,
      ...this.extras.finish(rows),
    };
  }

  private addNumbers(column: number, stored: StoredColumn, values: Float64Array): void {
    const { features, layout, reader } = this;
    const { width } = layout;
    const offset = layout.offsets[column];
    const small = stored.kind === 'number' && offset === 0 && layout.missing.length === 0 ? SMALL : 0;
    for (let row = 0, at = layout.slots[column]; row < values.length; row++, at += width) {
      features[at] = values[row];
      if (Math.abs(values[row]) < small) continue;
      this.row = row;
      const number = reader.number(cellOf(stored, values[row]), column);
      features[at] = number - offset;
      if (isRounded(number, offset)) this.rounded.push(at, number);
    }
  }

  private addWords(column: number, stored: StoredColumn, values: Float64Array): void {
    const { roles, slots, width } = this.layout;
    const indices = new Map<number, number>();
    for (let row = 0; row < values.length; row++) {
      let index = indices.get(values[row]);
      if (index === undefined) {
        index = this.words.push(this.reader.word(cellOf(stored, values[row]), column)) - 1;
        indices.set(values[row], index);
      }
      if (roles[column] === ROLE.label) this.labels[row] = index;
      else this.features[row * width + slots[column]] = index;
    }
  }

  private addExtras(column: number, stored: StoredColumn, values: Float64Array): void {
    const isTime = stored.kind === 'time' && column !== this.layout.extras.id && !this.layout.timePatterns.has(column);
    for (this.row = 0; this.row < values.length; this.row++) {
      const value = values[this.row];
      this.extras.set(this.row, column, isTime && isMilliseconds(value) ? value : cellOf(stored, value));
    }
  }
}

function tokensIn(file: ArrayFile, start: number, rows: number, notices: string[]): Tokens | undefined {
  const { sparse } = file.footer;
  if (!sparse) return undefined;
  const ends = file.read(sparse.ends, start, rows);
  const first = start === 0 ? 0 : file.read(sparse.ends, start - 1, 1)[0];
  const [indices, values] = [sparse.indices, sparse.values].map((array) =>
    file.read(array, first, ends[rows - 1] - first),
  );
  const list = new TokenList((notice) => notices.includes(notice) || notices.push(notice));
  for (let row = 0, at = 0; row < rows; row++) {
    if (!(ends[row] - first <= indices.length)) throw file.damaged();
    // LIBSVM counts from 1.
    for (; at < ends[row] - first; at++) list.add(hashOfIndex(indices[at] + 1), values[at]);
    list.endRow();
  }
  return list.finish();
}

function sourceOf(name: string, file: ArrayFile, meter: Meter): RowSource {
  const { rows, columns, sparse } = file.footer;
  const step = Math.min(BLOCK_ROWS, Math.ceil(BLOCK_CELLS / columns.length));
  const firstValues = columns.map(({ values }) => file.read(values, 0, Math.min(rows, SAMPLE_ROWS, step)));

  function blockAt(start: number, count: number, layout: Layout): PlacedBlock {
    const placeOf = (row: number): string => `${name}, row ${whole(start + row + 1)}`;
    const builder = new ColumnBlock(layout, count);
    try {
      for (const [column, stored] of columns.entries()) {
        if (layout.roles[column] !== ROLE.skip) builder.add(column, stored, file.read(stored.values, start, count));
      }
      const block = builder.finish();
      return { ...block, tokens: tokensIn(file, start, count, block.notices) ?? block.tokens, placeOf };
    } catch (error) {
      throw error instanceof RowFault ? faultAt(placeOf(builder.row), error) : error;
    }
  }

  async function* blocks(taker: BlockTaker, limit: number): AsyncGenerator<PlacedBlock, boolean> {
    const end = Math.min(rows, limit);
    for (let start = 0; start < end; start += step) {
      meter.done = (start / rows) * (meter.total ?? 0);
      yield blockAt(start, Math.min(step, end - start), taker.layout);
    }
    return rows > limit;
  }

  return {
    name,
    names: columns.map((column) => column.name),
    header: null,
    // Beside sparse cells, the rows have no words.
    declarations: columns.map(({ kind }) => (sparse && kind === 'text' ? 'nominal' : DECLARATIONS[kind])),
    sample: Array.from(firstValues[0] ?? [], (_, row) =>
      columns.map((column, at) => cellOf(column, firstValues[at][row])),
    ),
    numbers: PLAIN_NUMBERS,
    notices: [],
    sparse: sparse && SPARSE_CELLS,
    blocks,
  };
}

export function* openArrays(name: string, path: string, meter: Meter): Generator<RowSource> {
  const file = new ArrayFile(name, path);
  try {
    yield sourceOf(name, file, meter);
  } finally {
    file.close();
  }
}
