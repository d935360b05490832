import type { Feature } from '../../../core/schema.js';
import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import { columnArgument, listed } from '../../wording.js';
import { CategoryRows } from '../category-rows.js';
import type { Layout, PlacedBlock, StoringPlan } from '../cells/block.js';
import type { StrayText } from '../cells/fault.js';
import { amountIn, isSign } from '../cells/units.js';
import { noFeatures } from '../columns/choose.js';
import type { Columns } from '../columns/columns.js';
import { leftOutNotices } from '../columns/kinds.js';
import { layoutOf, withRole } from '../columns/layout.js';
import type { BlockTaker, SourceStart } from '../columns/row-source.js';
import type { Reading, ReadOptions } from '../reading.js';
import { TableWriter } from '../writer.js';
import { Categories } from './categories.js';
import { Labels } from './labels.js';
import { LateColumns } from './late-columns.js';
import { applyRevision, reviseOffsets } from './revise.js';
import { RisingWatch, risesIn } from './rising.js';
import { RoundedNumbers } from './rounded-numbers.js';
import { TimeColumns } from './time-columns.js';
import { timeNamesOf } from './time-order.js';

const LISTED_FLAGS = 30;

/** Joins blocks, in order, into a temporary table. End with `finish` or `writer.discard`. */
export class TableBuilder implements BlockTaker {
  layout: Layout;
  readonly notices = new Set<string>();
  readonly writer: TableWriter;
  private readonly labels: Labels;
  private readonly categories: Categories;
  private readonly categoryRows: CategoryRows;
  private readonly rising: RisingWatch;
  private readonly late: LateColumns;
  private readonly rounded: RoundedNumbers;
  private readonly times?: TimeColumns;
  private readonly valueNotices = new Set<string>();

  constructor(
    private readonly source: SourceStart,
    readonly columns: Columns,
    private readonly options: ReadOptions,
  ) {
    const { features } = columns;
    const numericSlots = [...features.keys()].filter((slot) => features[slot].feature.kind === 'numeric');
    const declared = source.declarations?.[columns.target ?? -1];
    this.layout = layoutOf(columns, source, options);
    this.labels = new Labels(source, columns, options, Array.isArray(declared) ? declared : []);
    this.categories = new Categories(source.name, columns, options.known !== undefined);
    this.categoryRows = new CategoryRows(this.categories.counts());
    this.rising = new RisingWatch(options.known ? [] : numericSlots);
    this.late = new LateColumns(columns);
    this.writer = new TableWriter();
    this.rounded = new RoundedNumbers(this.writer, features.length);
    const timeNames = timeNamesOf(columns);
    this.times = timeNames && new TimeColumns(this.writer, timeNames);
  }

  /** Goes on with a further file, which may spell its numbers and times differently. */
  continueWith(source: SourceStart): void {
    this.layout = { ...layoutOf(this.columns, source, this.options), roles: this.layout.roles };
  }

  acceptText({ column, text }: StrayText, error: UserError): boolean {
    const unit = amountIn(text)?.unit;
    if (unit !== undefined && isSign(unit) && this.late.acceptNumbers(column)) {
      this.layout = { ...this.layout, units: new Map(this.layout.units).set(column, unit) };
      return true;
    }
    if (!this.late.acceptText(column, error)) return false;
    this.layout = withRole(this.layout, column, ROLE.word);
    this.categories.open(column, this.layout.slots[column]);
    this.rising.drop(this.layout.slots[column]);
    return true;
  }

  storingPlan(): StoringPlan | undefined {
    const categories = this.late.allDecided ? this.categories.shared() : undefined;
    const rowLimit = this.options.limit ?? Number.POSITIVE_INFINITY;
    return categories && { tail: this.writer.tail, categories, watched: this.rising.watched(), rowLimit };
  }

  add(block: PlacedBlock): void {
    const { features, labels, words, ids, stored } = block;
    this.late.add(block);
    for (const column of this.late.leftOut.keys()) {
      if (this.categories.close(column)) this.layout = withRole(this.layout, column, ROLE.skip);
    }
    if (!stored) {
      this.categories.encode(block);
      this.categoryRows.add(features, this.writer.rows, this.categories.counts());
    }
    this.rising.add(stored?.rises ?? risesIn(features, this.layout.width, this.rising.watched()));
    this.times?.add(block);
    this.rounded.add(block.rounded, this.writer.rows);
    this.labels.addLater(block.laterLabels ?? []);
    for (const notice of block.notices) this.valueNotices.add(notice);
    this.writer.append({ features, labels: this.labels.number(labels, words), ids });
  }

  async finish(limited: boolean): Promise<Reading> {
    const { columns, source, options } = this;
    if (this.writer.rows === 0) throw noRows(source.name);
    const timeNotices = this.times?.finish() ?? [];
    const { classes, classOf, sorted, notices: labelNotices } = this.labels.finish(limited);
    const { features, notices: featureNotices } = await this.finishFeatures();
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
    const target = options.known?.target ?? columns.names[columns.target ?? -1];
    const categoryRows = this.categoryRows
      .finish(this.writer.rows, this.categories.counts())
      .filter((_, slot) => !this.late.leftOut.has(columns.features[slot].column));
    const table = { ...this.writer.finish({ features, classes }, classOf), categoryRows };
    return { table, target, header: source.header, limited, notices, sorted };
  }

  /** Makes the choices that need the whole column: its offset, and its kind if it began empty. */
  private async finishFeatures(): Promise<{ features: Feature[]; notices: string[] }> {
    const { columns, late, rounded } = this;
    late.finish();
    for (const column of late.leftOut.keys()) this.categories.close(column);
    const notices = leftOutNotices(columns.names, late.leftOut);
    const kept = [...columns.features.keys()].filter((slot) => !late.leftOut.has(columns.features[slot].column));
    if (kept.length === 0) throw noFeatures(this.source, notices);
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
    return { features, notices: [...notices, ...this.mergedNotice(merged)] };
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
    if (this.rising.slots().length === 0) return [];
    const [names, flag] = this.named(this.rising.slots());
    return [
      `${names} only ever rises, like a row number or a time. If it is not a feature, add --ignore ${flag}, or name it with --time or --id.`,
    ];
  }
}

export function noRows(source: string): UserError {
  return new UserError(`${source} has no rows of data.`, 'a file with a row for each example');
}
