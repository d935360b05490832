import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { whole } from '../../../core/support/wording.js';
import { columnArgument, listed, quoted } from '../../wording.js';
import type { Block, Word } from '../cells/block.js';
import type { Columns } from '../columns/choose.js';
import type { RowSource } from '../columns/row-source.js';
import { MAX_CATEGORIES } from '../limits.js';
import type { Reading, ReadOptions } from '../reading.js';
import { TableWriter } from '../writer.js';
import { Labels } from './labels.js';
import { RisingWatch } from './rising.js';
import { lookalikeNotice, Vocabulary } from './vocabulary.js';

/** Joins blocks, in order, into a temporary table. End with `finish` or `writer.discard`. */
export class TableBuilder {
  readonly notices = new Set<string>();
  readonly writer: TableWriter;
  private readonly labels: Labels;
  private readonly rising: RisingWatch;
  /** By column. */
  private readonly vocabularies = new Map<number, Vocabulary>();
  private readonly nominalSlots: number[] = [];
  private readonly valueNotices = new Set<string>();

  constructor(
    private readonly source: RowSource,
    readonly columns: Columns,
    private readonly options: ReadOptions,
  ) {
    const numericSlots: number[] = [];
    columns.features.forEach(({ column, feature }, slot) => {
      if (feature.kind === 'nominal') this.vocabularies.set(column, new Vocabulary(feature.categories));
      (feature.kind === 'nominal' ? this.nominalSlots : numericSlots).push(slot);
    });
    const declared = source.declarations?.[columns.target ?? -1];
    this.labels = new Labels(source.name, columns, options, Array.isArray(declared) ? declared : []);
    this.rising = new RisingWatch(options.known ? [] : numericSlots, columns.features.length);
    this.writer = new TableWriter();
  }

  add({ features, labels, words, notices }: Block): void {
    const numbers = Float32Array.from(words, (word) => this.numberOf(word));
    const width = this.columns.features.length;
    for (const slot of this.nominalSlots) {
      for (let at = slot; at < features.length; at += width) features[at] = numbers[features[at]];
    }
    this.rising.add(features);
    for (const notice of notices) this.valueNotices.add(notice);
    this.writer.append({ features, labels: this.labels.number(labels, numbers) });
  }

  finish(limited: boolean): Reading {
    const { columns, source, options } = this;
    if (this.writer.rows === 0) throw noRows(source.name);
    const { classes, classOf, sorted, notices: labelNotices } = this.labels.finish();
    const features = columns.features.map(({ column, feature }): Feature => {
      const categories = this.vocabularies.get(column)?.names;
      return categories ? { name: feature.name, kind: 'nominal', categories } : feature;
    });
    const notices = [
      ...this.notices,
      ...columns.notices,
      ...[...this.valueNotices].sort(),
      ...this.risingNotice(),
      ...features.flatMap((feature) =>
        feature.kind === 'nominal' ? lookalikeNotice(feature.name, feature.categories) : [],
      ),
      ...labelNotices,
      ...(limited ? [] : this.labels.lastRowNotice()),
    ];
    const target = options.known?.target ?? columns.names[columns.target ?? -1];
    const table = this.writer.finish({ features, classes }, classOf);
    return { table, target, header: source.header, limited, notices, sorted };
  }

  private numberOf({ column, name }: Word): number {
    if (name === null) return Number.NaN;
    const vocabulary = this.vocabularies.get(column);
    if (!vocabulary) return this.labels.add(name);
    const columnName = this.columns.names[column];
    const number = this.options.known ? vocabulary.find(name) : vocabulary.add(name);
    if (number === undefined) {
      this.valueNotices.add(`Values in ${quoted(columnName)} that the model has not seen are read as missing.`);
    }
    if (vocabulary.names.length <= MAX_CATEGORIES) return number ?? Number.NaN;
    throw new UserError(
      `${this.source.name}: ${quoted(columnName)} has over ${whole(MAX_CATEGORIES)} categories, which is the limit.`,
      `--ignore ${columnArgument(columnName, column)}`,
    );
  }

  private risingNotice(): string[] {
    const rising = this.rising.slots().map((slot) => this.columns.features[slot]);
    if (rising.length === 0) return [];
    const flags = rising.slice(0, 30).map(({ column, feature }) => columnArgument(feature.name, column));
    return [
      `${listed(rising.map(({ feature }) => feature.name))} only ever rises, like a row number or a time. ` +
        `If it is no feature, add --ignore ${flags.join(',')}.`,
    ];
  }
}

export function noRows(source: string): UserError {
  return new UserError(`${source} has no rows of data.`, 'a file with a row for each example');
}
