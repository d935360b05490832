import { wasm } from '../generated/scanner.js';
import { Heap } from '../memory/heap.js';

/** What becomes of a column of text. */
export const ROLE = { skip: 0, number: 1, word: 2, label: 3, text: 4 } as const;

/** One entry per column in each array. */
export interface ColumnMap {
  roles: Uint8Array;
  /** Which feature a number or word column becomes. Text columns are numbered among themselves. */
  slots: Uint32Array;
  offsets: Float64Array;
  /** The number of features. */
  width: number;
}

export interface ScanSyntax {
  /** One ASCII character. A space stands for any run of spaces and tabs. */
  delimiter: string;
  decimalMark: string;
  /** Numbers to treat like text. */
  sentinels: number[];
  /** Adds the texts of skipped columns to the words, for a caller with more to check than double quotes. */
  listSkipped?: boolean;
}

/** Numbers of about 2^16 or more, once the offset is subtracted, that float32 may have rounded. */
export type LargeCellVisitor = (cell: number, column: number, numberOrText: number | string) => void;

/** Cells that are not plain numbers hold an index into `words`. All of it is valid only until the next text. */
export interface Scan {
  lines: number;
  /** The whole text, unless it is known to be ASCII. */
  wideText?: Buffer;
  features: Float32Array;
  /** An index into `words` for each row, or -1 without a label column. */
  labels: Int32Array;
  /** Each column's distinct texts as they are written, in order of first appearance. */
  words: { column: number; text: string }[];
  /** Where in `features` a numeric column holds a word. */
  oddCells: Uint32Array;
  /** The line of each row, from 0. */
  rowLines: Uint32Array;
  /** The cells of a text column, as they are written. */
  texts(slot: number): string[];
  visitLargeCells(visit: LargeCellVisitor): void;
}

/** Lines of sparse rows. The hashes and values lie in the scanner's memory, until the next text. */
export interface SparseScan {
  lines: number;
  tokens: { ends: Uint32Array; hashes: Uint32Array; values: Float32Array };
  /** The distinct texts that come before the tag and the features, and an index into them for each row. */
  starts: string[];
  labels: Int32Array;
  rowLines: Uint32Array;
  tags?: string[];
}

interface Kernels {
  setColumns(roles: number, slots: number, offsets: number, runs: number, listSkipped: boolean): void;
  setSyntax(delimiter: number, mark: number, powers: number, sentinels: number, count: number): void;
  setDictionary(buckets: number, words: number, mostWords: number): void;
  joinTexts(spans: number, stride: number, count: number, target: number): number;
  setTokenLists(hashes: number, values: number): void;
  scanSparse(text: number, end: number, hasNamespaces: boolean, records: number): number;
  sparseLinesFound(): number;
  scanRows(
    text: number,
    end: number,
    columns: number,
    width: number,
    features: number,
    labels: number,
    odd: number,
  ): number;
  setLists(rowLines: number, spans: number, textColumns: number, largeCells: number): void;
  largeCellsFound(): number;
  wideBytesFound(): boolean;
  wordsFound(): number;
  oddCellsFound(): number;
  linesFound(): number;
}

const MAX_EXPONENT = 64;
/** How many distinct texts a dictionary takes, at least and at most. A small one is quick to empty and to search. */
const FEW_WORDS = 2 ** 10;
const MANY_WORDS = 2 ** 20;
const WORD_INTEGERS = 6;
const RECORD_INTEGERS = 5;
const LARGE_CELL_BYTES = 24;
const LINE_FEED = 10;
const POWERS = Float64Array.from({ length: 2 * MAX_EXPONENT + 1 }, (_, at) => Number(`1e${at - MAX_EXPONENT}`));

/** For each column, the length of the run of numeric columns that starts there and needs no offset. */
function runLengths({ roles, slots, offsets }: ColumnMap): Uint32Array {
  const runs = new Uint32Array(roles.length);
  for (let column = roles.length - 1; column >= 0; column--) {
    if (roles[column] !== ROLE.number || offsets[column] !== 0) continue;
    runs[column] = 1 + (slots[column + 1] === slots[column] + 1 ? runs[column + 1] : 0);
  }
  return runs;
}

/** Reads plain rows of delimited text: one per line, none short or long, with no delimiter inside quotes. */
export class Scanner {
  private readonly heap = new Heap<Kernels>(wasm);
  private text = 0;
  private bytes = 0;
  /** Where texts are joined to be decoded at once. */
  private joined = 0;
  private mostWords = FEW_WORDS;

  /** Where to put the next text, which saves a copy. `scan` detaches it. */
  reserve(bytes: number): Buffer {
    this.heap.reset();
    this.text = this.heap.allocate(bytes + 2);
    this.joined = this.heap.allocate(bytes + 64);
    this.bytes = bytes;
    return this.view(this.text, this.text + bytes);
  }

  /** Undefined when the text has a row that is not plain. */
  scan(columns: ColumnMap, syntax: ScanSyntax): Scan | undefined {
    const { heap } = this;
    const { roles, width } = columns;
    const end = this.endLastLine();
    this.describe(columns, syntax);
    const mostRows = Math.floor((end - this.text) / roles.length) + 1;
    const [features, odd] = [heap.allocate(mostRows * width * 4), heap.allocate(mostRows * width * 4)];
    const [labels, rowLines] = [heap.allocate(mostRows * 4), heap.allocate(mostRows * 4)];
    const textColumns = roles.filter((role) => role === ROLE.text).length;
    const spansAt = heap.allocate(mostRows * textColumns * 8);
    const largeCells = heap.allocate(Math.ceil((end - this.text) / 2) * LARGE_CELL_BYTES);
    heap.kernels.setLists(rowLines, spansAt, textColumns, largeCells);
    const { rows, words } = this.withDictionary(() =>
      heap.kernels.scanRows(this.text, end, roles.length, width, features, labels, odd),
    );
    if (rows < 0) return undefined;
    const memory = this.view(0, end);
    return {
      lines: heap.kernels.linesFound(),
      wideText: heap.kernels.wideBytesFound() ? memory.subarray(this.text) : undefined,
      features: heap.f32(features, rows * width),
      labels: heap.i32(labels, rows),
      words: this.wordsAt(words),
      oddCells: heap.u32(odd, heap.kernels.oddCellsFound()),
      rowLines: heap.u32(rowLines, rows),
      texts: (slot) => this.textsAt(spansAt + 8 * slot, 8 * textColumns, rows),
      visitLargeCells: (visit) => this.visitLargeCells(largeCells, memory, visit),
    };
  }

  /** Undefined when the text has a line that is not plain. With `hasNamespaces` it is Vowpal Wabbit's, and else LIBSVM. */
  scanSparse(hasNamespaces: boolean, wantsTags: boolean, isUtf8: (text: Buffer) => boolean): SparseScan | undefined {
    const { heap } = this;
    const end = this.endLastLine();
    const most = Math.ceil((end - this.text) / 2) + 1;
    this.setSyntax({ delimiter: ' ', decimalMark: '.', sentinels: [] });
    const [hashes, values] = [heap.allocate(4 * most), heap.allocate(4 * most)];
    const recordsAt = heap.allocate(4 * RECORD_INTEGERS * most);
    heap.kernels.setTokenLists(hashes, values);
    const { rows, words } = this.withDictionary(() =>
      heap.kernels.scanSparse(this.text, end, hasNamespaces, recordsAt),
    );
    if (rows < 0 || (hasNamespaces && !isUtf8(this.view(this.text, end)))) return undefined;
    const records = heap.u32(recordsAt, RECORD_INTEGERS * rows);
    const [labels, rowLines, ends] = [new Int32Array(rows), new Uint32Array(rows), new Uint32Array(rows)];
    for (let row = 0, at = 0; row < rows; row++, at += RECORD_INTEGERS) {
      labels[row] = records[at + 2];
      rowLines[row] = records[at + 3];
      ends[row] = records[at + 4];
    }
    const count = ends[rows - 1] ?? 0;
    return {
      lines: heap.kernels.sparseLinesFound(),
      tokens: { ends, hashes: heap.u32(hashes, count), values: heap.f32(values, count) },
      starts: this.wordsAt(words).map(({ text }) => text),
      labels,
      rowLines,
      tags: wantsTags ? this.textsAt(recordsAt, 4 * RECORD_INTEGERS, rows) : undefined,
    };
  }

  /** Scans again with a larger dictionary if it fills up. The next text starts with room for twice the words of this one. */
  private withDictionary(scan: () => number): { rows: number; words: number } {
    const { heap } = this;
    for (let most = this.mostWords; ; most = Math.min(MANY_WORDS, 8 * most)) {
      const words = heap.allocate(4 * WORD_INTEGERS * most);
      heap.kernels.setDictionary(heap.allocateZeros(2 * most * 4), words, most);
      const rows = scan();
      const found = heap.kernels.wordsFound();
      if (rows < 0 && found === most && most < MANY_WORDS) continue;
      this.mostWords = Math.min(MANY_WORDS, Math.max(FEW_WORDS, 2 ** Math.ceil(Math.log2(2 * found))));
      return { rows, words };
    }
  }

  private textsAt(spans: number, stride: number, count: number): string[] {
    const end = this.heap.kernels.joinTexts(spans, stride, count, this.joined);
    return this.view(this.joined, end).toString().split('\n', count);
  }

  private visitLargeCells(address: number, memory: Buffer, visit: LargeCellVisitor): void {
    const count = this.heap.kernels.largeCellsFound();
    const [places, numbers] = [this.heap.u32(address, 6 * count), this.heap.f64(address, 3 * count)];
    for (let entry = 0, at = 0; entry < count; entry++, at += 6) {
      const number = numbers[3 * entry + 2];
      const value = Number.isNaN(number) ? memory.toString('latin1', places[at + 2], places[at + 3]).trim() : number;
      visit(places[at], places[at + 1], value);
    }
  }

  private view(start: number, end: number): Buffer {
    return Buffer.from(this.heap.u8(0, 0).buffer, start, end - start);
  }

  private endLastLine(): number {
    const text = this.heap.u8(this.text, this.bytes + 1);
    text[this.bytes] = LINE_FEED;
    return this.text + this.bytes + (text[this.bytes - 1] === LINE_FEED ? 0 : 1);
  }

  private describe(columns: ColumnMap, syntax: ScanSyntax): void {
    const { sentinels, listSkipped = false } = syntax;
    const { heap } = this;
    const { roles, slots, offsets } = columns;
    const runs = sentinels.length > 0 ? new Uint32Array(roles.length) : runLengths(columns);
    heap.kernels.setColumns(heap.put(roles), heap.put(slots), heap.put(offsets), heap.put(runs), listSkipped);
    this.setSyntax(syntax);
  }

  private setSyntax({ delimiter, decimalMark, sentinels }: ScanSyntax): void {
    const { heap } = this;
    const numbers = [heap.put(POWERS), heap.put(Float64Array.from(sentinels)), sentinels.length] as const;
    heap.kernels.setSyntax(delimiter.charCodeAt(0), decimalMark.charCodeAt(0), ...numbers);
  }

  private wordsAt(address: number): Scan['words'] {
    const count = this.heap.kernels.wordsFound();
    const entries = this.heap.u32(address, WORD_INTEGERS * count);
    return this.textsAt(address, 4 * WORD_INTEGERS, count).map((text, word) => ({
      column: entries[WORD_INTEGERS * word + 2],
      text,
    }));
  }
}
