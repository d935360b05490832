import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { isScratch } from '../cache/home.js';
import { releaseTable } from '../cache/readings.js';
import { datasetSource } from '../datasets/dataset-source.js';
import { findDataset } from '../datasets/definitions.js';
import { findGenerator } from '../generators/index.js';
import { defaultPositiveClass } from '../table/classes.js';
import { EXTRA_FLAGS, EXTRAS } from '../table/columns/extras.js';
import type { Reading } from '../table/reading.js';
import { selectRows } from '../table/select.js';
import { shuffledBlocks } from '../table/shuffle.js';
import type { Table } from '../table/table.js';
import { removeTable, writeTable } from '../table/writer.js';
import { fileSource } from './file-source.js';
import { generatorSource } from './generator-source.js';
import type { ReadContext, Source, Stream, StreamTable } from './source.js';

function findSource({ source, shuffle: _, positive: __, ...options }: StreamRequest, context: ReadContext): Source {
  const dataset = findDataset(source);
  if (dataset) return datasetSource(dataset, options, context);
  const generator = findGenerator(source);
  return generator ? generatorSource(generator, options, context) : fileSource(source, options, context);
}

/** Times and ids belong to the rows of a file in their own order. */
function checkExtras(request: StreamRequest, { name, kind }: Source, shuffled: boolean): void {
  const flag = EXTRAS.flatMap((key) => (request[key] === undefined ? [] : EXTRA_FLAGS[key])).at(0);
  if (flag === undefined) return;
  if (kind === 'generator') {
    throw new UserError(`${flag} names a column of a file, but ${name} is a generator.`, `leave ${flag} out`);
  }
  if (!shuffled) return;
  const remedy = request.shuffle ? `leave out --shuffle or ${flag}` : `add --no-shuffle, or leave ${flag} out`;
  throw new UserError(`${flag} needs the rows in their own order, but ${name} would be shuffled.`, remedy);
}

function missingRows({ wholeRows }: Source, { table: { rows }, limited }: Reading): string | null {
  const share = `${whole(rows)}${wholeRows === undefined ? '' : ` of ${whole(wholeRows)}`} rows`;
  if (limited) return `--limit: first ${share}`;
  if (wholeRows === undefined || rows === wholeRows) return null;
  return rows < wholeRows ? `partial copy: ${share}` : `altered copy: ${whole(rows)} rows, not ${whole(wholeRows)}`;
}

function partialReason(source: Source, reading: Reading): string | null {
  const rows = missingRows(source, reading);
  if (source.lacks === undefined) return rows;
  return rows === null ? `partial copy: ${source.lacks}` : `${rows}, ${source.lacks}`;
}

export const usualPositiveClass = defaultPositiveClass;

function once<T>(made: Map<number, T>, key: number, make: () => T): T {
  if (!made.has(key)) made.set(key, make());
  return made.get(key) as T;
}

/** The steps from a source to the rows of a run: read up to `--limit`, shuffle, and keep as many as a dataset uses. */
export class SourceStream implements Stream {
  private readonly source: Source;
  private readonly shuffled: boolean;
  private readonly readings = new Map<number, Promise<Reading>>();
  private readonly tables = new Map<number, Promise<StreamTable>>();
  private readonly made: Table[] = [];
  private readonly shownNotices = new Set<string>();

  constructor(
    private readonly request: StreamRequest,
    private readonly context: ReadContext,
  ) {
    this.source = findSource(request, context);
    this.shuffled = request.shuffle ?? this.source.shuffled ?? false;
    checkExtras(request, this.source, this.shuffled);
  }

  table(seed: number): Promise<StreamTable> {
    const isSeeded = this.source.kind === 'generator';
    return once(this.tables, isSeeded || this.shuffled ? seed : 0, async () => {
      const reading = await once(this.readings, isSeeded ? seed : 0, () => this.source.read(seed));
      this.made.push(reading.table);
      const notices = this.noticesOf(reading);
      this.show(notices);
      const table = await this.arrange(reading.table, seed);
      this.made.push(table);
      return { table, record: this.recordOf(table, reading), batchSizes: this.source.batchSizes, notices };
    });
  }

  async close(): Promise<void> {
    for (const table of new Set(this.made)) (isScratch(table.folder) ? removeTable : releaseTable)(table);
  }

  private noticesOf(reading: Reading): string[] {
    const { name, wholeRows } = this.source;
    const notices = [...reading.notices];
    if (reading.sorted && !this.shuffled) {
      notices.push(
        `${name} looks sorted by class, or comes in long runs of one. If its order means nothing, add --shuffle.`,
      );
    }
    const partial = wholeRows === undefined ? null : partialReason(this.source, reading);
    if (partial) notices.push(`This is not the whole of ${name} (${partial}).`);
    return notices;
  }

  private show(notices: string[]): void {
    for (const notice of notices.filter((text) => !this.shownNotices.has(text))) {
      this.shownNotices.add(notice);
      this.context.feedback.notice(notice);
    }
  }

  private async arrange(table: Table, seed: number): Promise<Table> {
    const rows = Math.min(table.rows, this.source.usedRows ?? table.rows);
    if (!this.shuffled) return rows < table.rows ? selectRows(table, (row) => row < rows) : table;
    const progress = this.context.feedback.progress('Shuffling', rows, 'rows');
    return writeTable(table, shuffledBlocks(table, seed, rows), progress);
  }

  private recordOf({ rows, labelledRows, schema, fingerprint }: Table, reading: Reading): StreamRecord {
    const { name, kind, address } = this.source;
    const drifts = this.shuffled ? undefined : this.source.drifts?.filter((row) => row < rows);
    return {
      name,
      kind,
      rows,
      labelledRows,
      features: schema.features.length,
      classes: schema.classes,
      fingerprint,
      target: reading.target,
      header: reading.header,
      shuffled: this.shuffled,
      partial: partialReason(this.source, reading),
      positiveClass: this.context.known?.positiveClass ?? defaultPositiveClass(schema.classes),
      ...(drifts && { drifts }),
      request: { ...this.request, source: address },
    };
  }
}
