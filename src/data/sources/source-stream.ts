import { NO_LABEL } from '../../core/schema.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import { indices } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { isScratch } from '../cache/home.js';
import { releaseTable } from '../cache/readings.js';
import { datasetSource } from '../datasets/dataset-source.js';
import { findDataset } from '../datasets/definitions.js';
import { findGenerator } from '../generators/index.js';
import { classesOf, defaultPositiveClass } from '../table/classes.js';
import { checkTimeFlags } from '../table/columns/extras.js';
import { withDeadline } from '../table/deadline.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import { blocksInOrder, selectRows, sortByTime } from '../table/select.js';
import { shuffledBlocks } from '../table/shuffle.js';
import { readAll, readLabels, type Table } from '../table/table.js';
import { removeTable, writeTable } from '../table/writer.js';
import { listed, quoted } from '../wording.js';
import { addressOf, fileSource } from './file-source.js';
import { generatorSource } from './generator-source.js';
import type { ReadContext, Source, Stream, StreamTable } from './source.js';

/** `--positive` seldom changes a table, so that one in the cache serves for any. */
function findSource({ source, shuffle: _, ...given }: StreamRequest & ReadOptions, context: ReadContext): Source {
  const options = given.negative === undefined ? { ...given, positive: undefined } : given;
  const dataset = findDataset(source);
  if (dataset) return datasetSource(dataset, options, context);
  const generator = findGenerator(source);
  return generator ? generatorSource(generator, options, context) : fileSource(source, options, context);
}

/** Times and ids are columns of a file, and times belong to its rows in their own order. */
function checkExtras(request: StreamRequest, { name, kind }: Source, shuffled: boolean): void {
  checkTimeFlags(request);
  if (kind === 'generator' && (request.time ?? request.id) !== undefined) {
    const flag = request.time === undefined ? '--id' : '--time';
    throw new UserError(`${flag} names a column of a file, but ${name} is a generator.`, `leave ${flag} out`);
  }
  if (!shuffled || request.time === undefined) return;
  const remedy = request.shuffle ? 'leave out --shuffle or --time' : 'add --no-shuffle, or leave --time out';
  throw new UserError(`--time needs the rows in their own order, but ${name} would be shuffled.`, remedy);
}

/** Adds the class of `--positive`, if it has not appeared. */
async function withPositive(
  source: string,
  reading: Reading,
  { known, positive, limit }: ReadOptions,
): Promise<Reading> {
  const { table } = reading;
  const { classes, classOf } = classesOf(source, table.schema.classes, { known, positive, limit });
  if (classes.length === table.schema.classes.length) return reading;
  const labels = readAll(readLabels(table), table).map((label) => classOf[label] ?? NO_LABEL);
  const blocks = blocksInOrder(table, indices(table.rows), { labels });
  return { ...reading, table: await writeTable({ ...table, schema: { ...table.schema, classes } }, blocks) };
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

function once<T>(made: Map<number, T>, key: number, make: () => T): T {
  if (!made.has(key)) made.set(key, make());
  return made.get(key) as T;
}

/**
 * The steps from a source to the rows of a run: read up to `--limit`, settle the labels, sort or shuffle, and keep as many
 * rows as a dataset uses. Only the first step is cached, so a changed file of labels needs no new reading.
 */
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
      const reading = await once(this.readings, isSeeded ? seed : 0, () => this.read(seed));
      const notices = this.noticesOf(reading);
      this.show(notices);
      this.checkOrder(reading);
      const table = await this.arrange(reading.table, seed);
      this.made.push(table);
      return { table, record: this.recordOf(table, reading), batchSizes: this.source.batchSizes, notices };
    });
  }

  async close(): Promise<void> {
    for (const table of new Set(this.made)) (isScratch(table.folder) ? removeTable : releaseTable)(table);
  }

  private async read(seed: number): Promise<Reading> {
    const { request, context } = this;
    const { name } = this.source;
    const options = { ...request, known: context.known };
    const kept = (reading: Reading): Reading => {
      this.made.push(reading.table);
      return reading;
    };
    let reading: Reading;
    if (request.labelsFrom === undefined) reading = kept(await this.source.read(seed));
    else {
      const file = await (await import('./label-file.js')).LabelFile.read(request.labelsFrom, options, context);
      const rows = kept(await findSource({ ...request, ...file.streamOptions }, context).read(seed));
      reading = kept(await file.join(name, rows));
    }
    reading = kept(await withPositive(name, reading, options));
    return request.labelDeadline === undefined ? reading : kept(await withDeadline(name, reading, options));
  }

  /** Whether the user, the times or a dataset's definition say that the rows' order is meant. */
  private isOrderMeant({ table }: Reading): boolean {
    const { kind } = this.source;
    const isTimed = table.has?.time || table.has?.labelTime;
    const isPredicted = this.context.known?.labelsOptional;
    return Boolean(
      this.request.shuffle !== undefined || kind === 'dataset' || kind === 'generator' || isTimed || isPredicted,
    );
  }

  private checkOrder(reading: Reading): void {
    const { name, kind } = this.source;
    if (this.shuffled && reading.table.has?.labelTime) {
      throw new UserError(
        `The labels of ${name} come on later lines, so its rows cannot be shuffled.`,
        'add --no-shuffle',
      );
    }
    if (reading.order !== 'sorted' || kind === 'stdin' || this.isOrderMeant(reading)) return;
    throw new UserError(
      `${name} is sorted by class. In that order, repeating the last label scores almost 100%.`,
      'add --shuffle, or --no-shuffle if this is the order in which the rows came',
    );
  }

  private noticesOf(reading: Reading): string[] {
    const { name, kind, wholeRows } = this.source;
    const { schema, classRows } = reading.table;
    const notices = [...reading.notices];
    const present = schema.classes.filter((_, label) => classRows[label] > 0);
    if (present.length === 1 && !this.context.known?.labelsOptional) {
      notices.push(
        `Every label in ${quoted(reading.target)} is ${listed(present)}. With one class, the scores mean nothing.`,
      );
    }
    if ((reading.order === 'long runs' || (reading.order && kind === 'stdin')) && !this.isOrderMeant(reading)) {
      notices.push(`The classes of ${name} come in long runs. If its order means nothing, add --shuffle.`);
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
    if (!this.shuffled) {
      const used = rows < table.rows ? await selectRows(table, (row) => row < rows) : table;
      this.made.push(used);
      return this.request.sort ? sortByTime(used) : used;
    }
    const progress = this.context.feedback.progress('Shuffling', rows, 'rows');
    return writeTable(table, shuffledBlocks(table, seed, rows), progress);
  }

  private recordOf({ rows, labelledRows, schema, classRows, fingerprint }: Table, reading: Reading): StreamRecord {
    const { name, kind, address } = this.source;
    const { labelsFrom } = this.request;
    const drifts = this.shuffled ? undefined : this.source.drifts?.filter((row) => row < rows);
    return {
      name,
      kind,
      rows,
      labelledRows,
      features: schema.features.length + (schema.tokenColumns?.length ?? 0),
      classes: schema.classes,
      fingerprint,
      target: reading.target,
      header: reading.header,
      shuffled: this.shuffled,
      partial: partialReason(this.source, reading),
      positiveClass: defaultPositiveClass(schema.classes, classRows),
      ...(drifts && { drifts }),
      request: {
        ...this.request,
        source: address,
        ...(labelsFrom !== undefined && { labelsFrom: addressOf(labelsFrom) }),
      },
    };
  }
}
