/** `--labels-from`: labels in a file of their own, matched to the rows by id, by row number, or one for each row. */
import { NO_LABEL } from '../../core/schema.js';
import { indices } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { openSources } from '../formats/read-files.js';
import { LabelTally } from '../table/building/label-checks.js';
import { Labels } from '../table/building/labels.js';
import { mixedDates, orderFault, unclearDate } from '../table/building/time-order.js';
import { DATE_ORDERS, type DateOrder, type PlacedBlock } from '../table/cells/block.js';
import { nameIn, PLAIN_NUMBERS } from '../table/cells/cells.js';
import { faultAt } from '../table/cells/fault.js';
import { layoutOf } from '../table/columns/layout.js';
import type { RowSource } from '../table/columns/row-source.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import { blocksInOrder, rowsPerBlock } from '../table/select.js';
import { readAll, readIds, readTimes, type Table } from '../table/table.js';
import { writeTable } from '../table/writer.js';
import { quoted } from '../wording.js';
import { openFile } from './file-source.js';
import { type LabelColumns, labelColumnsOf, namesLabelColumns } from './label-columns.js';
import type { ReadContext } from './source.js';

const NO_ENTRY = -1;

/** A spreadsheet may have saved the id 17 as 17.0, and `select` writes '-a for -a, so that none takes it for a formula. */
const keyOf = (id: string): string => nameIn(id.replace(/^'(?=[-+=@])/, ''), PLAIN_NUMBERS);

/** Each row of the file is an entry. */
export class LabelFile {
  private readonly labels: Labels;
  private readonly numbers: number[] = [];
  private readonly keys: string[] = [];
  private readonly times: Record<DateOrder, number[]> = { dayFirst: [], monthFirst: [] };
  private readonly places: { start: number; placeOf: PlacedBlock['placeOf'] }[] = [];

  private constructor(
    private readonly source: RowSource,
    private readonly columns: LabelColumns,
    private readonly options: ReadOptions,
  ) {
    this.labels = new Labels(source, columns, options);
  }

  /** Few rows of few words show too little to tell a header by, so only a name that is looked for makes one. */
  static async read(path: string, options: ReadOptions, { engine }: ReadContext): Promise<LabelFile> {
    const { encoding, missing, unlabelled, keep } = options;
    const open = (header?: boolean): AsyncGenerator<RowSource> =>
      openSources(openFile(path), { encoding, missing, unlabelled, keep, header }, engine);
    let header: boolean | undefined;
    for await (const { header: found, names, sample } of open()) {
      if (found !== null) header = namesLabelColumns(found ? names : (sample[0] ?? []).map(String), options);
      break;
    }
    let file: LabelFile | undefined;
    for await (const source of open(header)) {
      if (file) throw new UserError(`${source.name} holds more than one table of labels.`, 'one file with one header');
      file = new LabelFile(source, labelColumnsOf(source, options), options);
      await file.readEntries();
    }
    if (file) return file;
    throw new UserError(`${path} has no labels.`, 'a file with a label in each row');
  }

  /** How the stream is to be read: without the columns that this file supplies. */
  get streamOptions(): ReadOptions {
    const { title, extras } = this.columns;
    const nominal = this.options.nominal?.filter((text) => text !== title);
    return { labelFileColumn: title, nominal, ...(extras.labelTime !== undefined && { labelTime: undefined }) };
  }

  /** The stream's rows with these labels, in a temporary table. */
  async join(stream: string, reading: Reading): Promise<Reading> {
    const { table, limited } = reading;
    const { entries, notices } = this.columns.key ? this.byKey(stream, reading) : this.byPlace(stream, reading);
    const numbers = Int16Array.from(entries, (entry) => this.numbers[entry] ?? NO_LABEL);
    const tally = new LabelTally();
    tally.add(numbers);
    const found = this.labels.finish(tally, { limited, comeLater: this.columns.key !== undefined });
    const labels = numbers.map((number) => found.classOf[number] ?? NO_LABEL);
    const labelTimes = this.columns.extras.labelTime === undefined ? undefined : this.labelTimes(table, entries);
    const schema = { ...table.schema, classes: found.classes };
    return {
      ...reading,
      table: await writeTable({ ...table, schema }, blocksInOrder(table, indices(table.rows), { labels, labelTimes })),
      order: tally.order(),
      notices: [...reading.notices, ...notices, ...found.notices],
    };
  }

  private async readEntries(): Promise<void> {
    const { source, columns, options } = this;
    const layout = layoutOf(
      { ...columns, features: [], texts: [], undecided: [], merged: [], notices: [] },
      source,
      options,
    );
    for await (const block of source.blocks({ layout: { ...layout, width: 1 } }, Number.POSITIVE_INFINITY)) {
      this.places.push({ start: this.numbers.length, placeOf: block.placeOf });
      for (const number of this.labels.number(block.labels, block.words)) this.numbers.push(number);
      for (const id of block.ids ?? []) this.keys.push(keyOf(id));
      for (const order of DATE_ORDERS) for (const time of block.labelTimes?.[order] ?? []) this.times[order].push(time);
    }
  }

  private placeOf(entry: number): string {
    const { start, placeOf } = this.places.findLast((place) => place.start <= entry) ?? this.places[0];
    return placeOf(entry - start);
  }

  /** A first label that never recurs may be the name of the column. */
  private mayHaveHeader(): boolean {
    return this.source.header === false && this.numbers.lastIndexOf(this.numbers[0]) === 0;
  }

  private byPlace(stream: string, { table: { rows }, limited }: Reading): { entries: Int32Array; notices: string[] } {
    const count = this.numbers.length;
    const first = Number(this.mayHaveHeader() && count > rows);
    if (count - first === rows || (limited && count > rows)) {
      return { entries: new Int32Array(rows).map((_, row) => first + row), notices: [] };
    }
    throw new UserError(
      `${this.source.name} has ${whole(count - first)} labels, but ${stream} has ${whole(rows)} rows.`,
      'one line for each row, with ? where it has no label; or lines of id,label with --id',
    );
  }

  /** The entry of each key that has a label. */
  private entriesByKey(): Map<string, number> {
    const { keys, numbers } = this;
    const entries = new Map<string, number>();
    keys.forEach((key, entry) => {
      if (numbers[entry] === NO_LABEL) return;
      const earlier = entries.get(key) ?? entry;
      if (key === '') throw new UserError(`${this.placeOf(entry)}: the label has no ${this.columns.key}.`, 'add it');
      if (numbers[earlier] !== numbers[entry]) {
        const message = `${quoted(key)} has another label than in ${this.placeOf(earlier)}.`;
        throw faultAt(this.placeOf(entry), { message, remedy: 'remove one of the two lines' });
      }
      entries.set(key, earlier);
    });
    return entries;
  }

  private byKey(stream: string, { table, limited }: Reading): { entries: Int32Array; notices: string[] } {
    const { key } = this.columns;
    const byKey = this.entriesByKey();
    const entries = new Int32Array(table.rows);
    const isUsed = new Uint8Array(this.numbers.length);
    let row = 0;
    for (const name of key === 'id' ? idsOf(table) : rowNumbers(table)) {
      entries[row] = byKey.get(name) ?? NO_ENTRY;
      isUsed[entries[row++]] = 1;
    }
    const strays = [...byKey.values()].filter((entry) => !isUsed[entry] && !(entry === 0 && this.mayHaveHeader()));
    const fitsNone = !isUsed.includes(1);
    if (strays.length === 0 || (limited && !fitsNone)) return { entries, notices: [] };
    const example = `${this.placeOf(strays[0])}: ${stream} has no ${key} ${quoted(this.keys[strays[0]])}`;
    if (fitsNone || key === 'row') throw new UserError(`${example}.`, 'the stream that these labels were made for');
    return { entries, notices: [`${example}. Left out: ${whole(strays.length)} of ${whole(byKey.size)} labels.`] };
  }

  private labelTimes(table: Table, entries: Int32Array): Float64Array {
    const { dayFirst, monthFirst } = this.times;
    const names = { time: '', labelTime: this.columns.names[this.columns.extras.labelTime as number] };
    const orders = DATE_ORDERS.filter((order) => !this.times[order].some(Number.isNaN));
    const unclear = dayFirst.findIndex((time, entry) => time !== monthFirst[entry]);
    if (orders.length === 0) throw faultAt(this.placeOf(dayFirst.findIndex(Number.isNaN)), mixedDates(names.labelTime));
    if (orders.length > 1 && unclear >= 0) {
      throw faultAt(this.placeOf(unclear), unclearDate(dayFirst[unclear], monthFirst[unclear], names.labelTime));
    }
    return readAll(readTimes(table), table).map((time, row) => {
      const labelTime = this.times[orders[0]][entries[row]] ?? Number.POSITIVE_INFINITY;
      const fault = orderFault(time, time, labelTime, names);
      if (fault) throw faultAt(this.placeOf(entries[row]), fault);
      return labelTime;
    });
  }
}

function* rowNumbers({ rows }: Table): Generator<string> {
  for (let row = 1; row <= rows; row++) yield String(row);
}

function* idsOf(table: Table): Generator<string> {
  const [reader, step] = [readIds(table), rowsPerBlock(table)];
  try {
    for (let start = 0; start < table.rows; start += step) {
      yield* reader.read(start, Math.min(step, table.rows - start)).map(keyOf);
    }
  } finally {
    reader.close();
  }
}
