import { categoryCounts, type Feature, NO_LABEL, type TokenColumn } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { columnArgument, listed } from '../../wording.js';
import { CategoryRows } from '../category-rows.js';
import type { Layout, PlacedBlock, StoringPlan } from '../cells/block.js';
import type { StrayText } from '../cells/fault.js';
import { amountIn, isSign } from '../cells/units.js';
import type { Classes } from '../classes.js';
import { noFeatures } from '../columns/choose.js';
import { ABSENT, type Columns } from '../columns/columns.js';
import { columnsIn, matchFurther } from '../columns/further.js';
import { leftOutNotices } from '../columns/kinds.js';
import { layoutOf, withRole } from '../columns/layout.js';
import type { BlockTaker, SourceStart } from '../columns/row-source.js';
import { checkColumns } from '../limits.js';
import type { Reading, ReadOptions } from '../reading.js';
import { type Stretch, TableWriter } from '../writer.js';
import { Categories } from './categories.js';
import { LabelTally } from './label-checks.js';
import { LabelLines } from './label-lines.js';
import { Labels } from './labels.js';
import { LateColumns } from './late-columns.js';
import { applyRevision, reviseOffsets } from './revise.js';
import { RisingWatch, risesIn } from './rising.js';
import { RoundedNumbers } from './rounded-numbers.js';
import { TimeColumns } from './time-columns.js';
import { timeNamesOf } from './time-order.js';

const LISTED_FLAGS = 30;

/**
 * Joins blocks, in order, into a temporary table. End with `finish` or `writer.discard`. Columns are numbered as in the
 * first file, and those that later files add follow. Only `layout` and the blocks go by the current file's own numbers.
 */
export class TableBuilder implements BlockTaker {
  layout: Layout;
  readonly notices = new Set<string>();
  readonly writer: TableWriter;
  private readonly labels: Labels;
  private readonly labelLines = new LabelLines();
  private readonly categories: Categories;
  private readonly categoryRows: CategoryRows;
  private readonly rising: RisingWatch;
  private readonly late = new LateColumns();
  private readonly rounded: RoundedNumbers;
  private readonly times?: TimeColumns;
  private readonly valueNotices = new Set<string>();
  private readonly stretches: Stretch[];
  /** Set unless the current file has the table's columns in their order: for each of its columns, the table's. */
  private places?: number[];
  /** The features that the current file lacks. */
  private absentSlots: number[] = [];

  constructor(
    private readonly source: SourceStart,
    readonly columns: Columns,
    private readonly options: ReadOptions,
  ) {
    const { features } = columns;
    const numericSlots = [...features.keys()].filter((slot) => features[slot].feature.kind === 'numeric');
    this.labels = new Labels(source, columns, options);
    this.categories = new Categories(columns);
    this.categoryRows = new CategoryRows(this.categories.counts());
    this.rising = new RisingWatch(options.known ? [] : numericSlots);
    this.late.watch(columns, 0);
    this.stretches = [{ rows: 0, width: features.length }];
    this.layout = this.layoutFor(source, [...source.names.keys()]);
    this.writer = new TableWriter();
    this.rounded = new RoundedNumbers(this.writer);
    const timeNames = timeNamesOf(columns);
    this.times = timeNames && new TimeColumns(this.writer, timeNames, options);
  }

  /** Goes on with a further file, which may have other columns, and may spell its numbers and times differently. */
  continueWith(source: SourceStart): void {
    const { columns } = this;
    const { places, newNames, added } = matchFurther(this.source, columns, source, this.options);
    checkColumns(source.name, columns.names.length + newNames.length);
    columns.names.push(...newNames);
    columns.texts.push(...added.texts);
    columns.merged.push(...added.merged);
    columns.notices.push(...added.notices);
    this.late.watch(added, columns.features.length);
    for (const { column, feature } of added.features) {
      const slot = columns.features.push({ column, feature }) - 1;
      if (feature.kind === 'nominal') this.categories.open(column, slot, feature.categories);
      this.categoryRows.addFeature(this.categories.of(column)?.length ?? 0);
    }
    if (added.features.length > 0) this.stretches.push({ rows: 0, width: columns.features.length });
    this.layout = this.layoutFor(source, places);
    const held = new Set(places);
    const lacking = [columns.target ?? [], [...columns.features, ...columns.texts].map(({ column }) => column)].flat();
    const names = listed(lacking.filter((column) => !held.has(column)).map((column) => columns.names[column]));
    if (names && source.labelColumn === undefined)
      this.notices.add(`Some files lack ${names}, which is missing in their rows.`);
  }

  private layoutFor(source: SourceStart, places: number[]): Layout {
    const local = columnsIn(this.columns, places);
    const layout = layoutOf(local, source, this.options);
    places.forEach((place, column) => {
      if (this.late.leftOut.has(place)) layout.roles[column] = ROLE.skip;
      else if (this.categories.of(place)) layout.roles[column] = ROLE.word;
    });
    this.absentSlots = [...local.features.keys()].filter((slot) => local.features[slot].column === ABSENT);
    const isSame = this.absentSlots.length === 0 && places.every((place, column) => place === column);
    this.places = isSame ? undefined : places;
    return layout;
  }

  acceptText({ column, text }: StrayText, error: UserError): boolean {
    const place = this.places?.[column] ?? column;
    const unit = amountIn(text)?.unit;
    if (unit !== undefined && isSign(unit) && this.late.acceptNumbers(place)) {
      this.layout = { ...this.layout, units: new Map(this.layout.units).set(column, unit) };
      return true;
    }
    if (!this.late.acceptText(place, error)) return false;
    this.layout = withRole(this.layout, column, ROLE.word);
    this.categories.open(place, this.layout.slots[column]);
    this.rising.drop(this.layout.slots[column]);
    return true;
  }

  storingPlan(): StoringPlan | undefined {
    const isPlain = this.late.allDecided && !this.places && this.stretches.length === 1;
    const categories = isPlain ? this.categories.shared() : undefined;
    const rowLimit = this.options.limit ?? Number.POSITIVE_INFINITY;
    const tokenTails = this.tokenColumns().length > 0 ? this.writer.tokenTails() : undefined;
    return categories && { tail: this.writer.tail, tokenTails, categories, watched: this.rising.watched(), rowLimit };
  }

  add(block: PlacedBlock): void {
    const { features, words, ids, tokens, stored } = block;
    const { rows: start } = this.writer;
    const { width } = this.layout;
    if (this.places) this.translate(block, this.places);
    this.late.add(block, width);
    for (const place of this.late.leftOut.keys()) {
      const column = this.places?.indexOf(place) ?? place;
      if (this.categories.close(place) && column !== ABSENT) this.layout = withRole(this.layout, column, ROLE.skip);
    }
    if (!stored) {
      this.categories.encode(block);
      this.categoryRows.add(features, start, this.categories.counts());
    }
    this.rising.add(stored?.rises ?? risesIn(features, width, this.rising.watched()));
    this.times?.add(block);
    this.rounded.add(block.rounded, start, width);
    for (const notice of block.notices) this.valueNotices.add(notice);
    const labels = this.labels.number(block.labels, words);
    this.addLabelLines(block, labels);
    this.writer.append({ features, labels, ids, tokens });
    this.stretches[this.stretches.length - 1].rows += labels.length;
  }

  /** In a warm-up, a label line names a class even if its row came before the stream was joined. */
  private addLabelLines(block: PlacedBlock, labels: Int16Array): void {
    const { isWarmup, labelsFrom } = this.options;
    if (isWarmup) for (const { name } of block.labelLines ?? []) this.labels.declare(name);
    if (this.columns.extras.id === undefined || labelsFrom !== undefined) return;
    this.labelLines.add(block, labels, this.writer.rows, (name) => this.labels.add(name));
  }

  /** Gives a block's words the table's columns, and fills in the features that its file lacks. */
  private translate({ words, features }: PlacedBlock, places: number[]): void {
    for (const word of words) word.column = places[word.column];
    const missingWord = words.push({ column: ABSENT, name: null }) - 1;
    for (const slot of this.absentSlots) {
      const value = this.categories.of(this.columns.features[slot].column) ? missingWord : this.absentValue(slot);
      for (let at = slot; at < features.length; at += this.layout.width) features[at] = value;
    }
  }

  /** In a format such as LIBSVM, what is not written is zero. */
  private absentValue(slot: number): number {
    const { feature } = this.columns.features[slot];
    return this.source.labelColumn !== undefined && feature.kind === 'numeric' ? 0 - feature.offset : Number.NaN;
  }

  async finish(limited: boolean): Promise<Reading> {
    const { columns, source, options, writer } = this;
    if (writer.rows === 0) throw noRows(source.name);
    const timeNotices = this.times?.finish() ?? [];
    const { classes, classOf, order, notices: labelNotices } = this.finishLabels(limited);
    const { features, kept, notices: featureNotices } = await this.finishFeatures();
    const notices = [
      ...this.notices,
      ...columns.notices,
      ...timeNotices,
      ...featureNotices,
      ...[...this.valueNotices].sort(),
      ...this.risingNotice(),
      ...this.categories.notices(),
      ...labelNotices,
    ];
    const categoryRows = this.categoryRows.finish(writer.rows, this.categories.counts());
    const knownCategories = categoryCounts({ features: columns.features.map(({ feature }) => feature), classes });
    const tokenColumns = this.tokenColumns();
    const table = {
      ...writer.finish({ features, classes, ...(tokenColumns.length > 0 && { tokenColumns }) }, classOf),
      categoryRows: kept.map((slot) => categoryRows[slot]),
      knownCategories: kept.map((slot) => knownCategories[slot]),
    };
    const target = options.known?.target ?? options.labelFileColumn ?? columns.names[columns.target ?? -1];
    return { table, target, header: source.header, limited, notices, order };
  }

  private tokenColumns(): TokenColumn[] {
    const texts = this.columns.texts.map(({ name }): TokenColumn => ({ name, kind: 'text' }));
    return this.options.known?.schema.tokenColumns ?? [...texts, ...(this.source.sparse ? [this.source.sparse] : [])];
  }

  private finishLabels(limited: boolean): Classes & Pick<Reading, 'order' | 'notices'> {
    const { writer, options, labelLines } = this;
    if (options.labelsFrom !== undefined)
      return { classes: options.known?.schema.classes ?? [], classOf: [], notices: [] };
    const lineNotices = labelLines.finish(writer, this.source.name);
    const tally = this.tally();
    const comeLater = labelLines.any || (options.isWarmup === true && options.id !== undefined);
    const { notices, classes, classOf } = this.labels.finish(tally, { limited, comeLater });
    const order = (classes.length < classOf.length ? this.tally(classOf) : tally).order();
    return { classes, classOf, order, notices: [...(options.isWarmup ? [] : lineNotices), ...notices] };
  }

  private tally(classOf?: number[]): LabelTally {
    const tally = new LabelTally();
    while (tally.rows < this.writer.rows) {
      const labels = this.writer.readLabels(tally.rows);
      tally.add(classOf ? labels.map((label) => classOf[label] ?? NO_LABEL) : labels);
    }
    return tally;
  }

  /** Makes the choices that need the whole column: its offset, and its kind if it began empty. */
  private async finishFeatures(): Promise<{ features: Feature[]; kept: number[]; notices: string[] }> {
    const { columns, late, rounded, stretches } = this;
    if (stretches.length > 1) {
      await this.writer.widen(
        stretches,
        Float32Array.from(columns.features, (_, slot) => this.absentValue(slot)),
      );
    }
    late.finish(this.options.isWarmup ?? false);
    for (const column of late.leftOut.keys()) this.categories.close(column);
    const notices = leftOutNotices(columns.names, late.leftOut);
    const kept = [...columns.features.keys()].filter((slot) => !late.leftOut.has(columns.features[slot].column));
    if (kept.length + this.tokenColumns().length === 0) throw noFeatures(this.source, notices);
    const first = columns.features.map(({ feature }) => feature);
    const revision = reviseOffsets(first, rounded, this.options.known !== undefined);
    await applyRevision(this.writer, rounded, revision, kept);
    rounded.remove();
    const features = kept.map((slot): Feature => {
      const [{ name }, categories] = [first[slot], this.categories.of(columns.features[slot].column)];
      return categories
        ? { name, kind: 'nominal', categories }
        : { name, kind: 'numeric', offset: revision.offsets[slot] };
    });
    const merged = kept.filter(
      (slot) => revision.merges.get(slot) ?? columns.merged.includes(columns.features[slot].column),
    );
    return { features, kept, notices: [...notices, ...this.mergedNotice(merged)] };
  }

  /** The names of some features for a message, and the same as the value of a flag. */
  private named(slots: number[]): [names: string, flag: string] {
    const features = slots.map((slot) => this.columns.features[slot]);
    const flags = features.slice(0, LISTED_FLAGS).map(({ column, feature }) => columnArgument(feature.name, column));
    return [listed(features.map(({ feature }) => feature.name)), flags.join(',')];
  }

  private mergedNotice(slots: number[]): string[] {
    if (slots.length === 0) return [];
    const [names, flag] = this.named(slots);
    return [
      `Different values of ${names} are stored as one, since float32 keeps about 7 digits. ` +
        `If they are codes, add --nominal ${flag}; otherwise rescale or split the column.`,
    ];
  }

  private risingNotice(): string[] {
    const isMeant = (slot: number): boolean =>
      this.options.numeric?.includes(this.columns.features[slot].feature.name) ?? false;
    const slots = this.rising.slots().filter((slot) => !isMeant(slot));
    if (slots.length === 0) return [];
    const [names, flag] = this.named(slots);
    return [
      `${names} only ever rises, like a row number or a time. If it is not a feature, add --ignore ${flag}, or name it with --time or --id.`,
    ];
  }
}

export function noRows(source: string): UserError {
  return new UserError(`${source} has no rows of data.`, 'a file with a row for each example');
}
