import { NO_LABEL } from '../../../core/schema.js';
import { gatherRows } from '../../../core/support/arrays.js';
import { Categories } from '../../table/building/categories.js';
import { Vocabulary } from '../../table/building/vocabulary.js';
import { type Fault, faultText } from '../../table/cells/fault.js';
import { mergedName, negativeAmong } from '../../table/classes.js';
import type { Columns } from '../../table/columns/columns.js';
import { listed, quoted } from '../../wording.js';
import type { ParsedLines } from './line-parser.js';
import type { Delivery, LivePart, SkippedLine } from './parts.js';
import type { TimeWatch } from './time-watch.js';

const UNSEEN = -2;
/** Limits the memory for notices, even if every row causes a new one. */
const MOST_NOTICES = 100;

/** Gives parsed lines the fixed categories and classes of a stream, and drops the rows that cannot be used. */
export class Encoder {
  private readonly categories: Categories;
  private readonly classes: Vocabulary;
  private readonly negative: string | undefined;

  /** `shown` holds the notices that have been given. */
  constructor(
    private readonly name: string,
    private readonly columns: Columns,
    classes: string[],
    private readonly times: TimeWatch | undefined,
    private readonly shown: Set<string>,
  ) {
    this.categories = new Categories(name, columns, true);
    this.classes = new Vocabulary(classes);
    this.negative = negativeAmong(classes);
  }

  encode(parsed: ParsedLines): LivePart {
    const { block, line, bad } = parsed;
    const skipped: SkippedLine[] = [];
    const classOf = block.words.map(({ column, name }) =>
      column === this.columns.target ? this.classOf(name) : NO_LABEL,
    );
    const all = block.labels.length;
    const [kept, labels, lines] = [new Uint32Array(all), new Int16Array(all), new Float64Array(all)];
    let rows = 0;
    for (let row = 0; row < all; row++) {
      const word = block.labels[row];
      labels[rows] = word < 0 ? NO_LABEL : classOf[word];
      lines[rows] = line + block.rowLines[row];
      const fault =
        labels[rows] === UNSEEN ? this.unseen(block.words[word].name) : this.times?.check(block, row, lines[rows]);
      if (fault) skipped.push(this.skip(lines[rows], fault));
      else kept[rows++] = row;
    }
    this.categories.encode(block);
    const keptRows = kept.subarray(0, rows);
    const keptOf = (values?: Float64Array): Float64Array | undefined =>
      values && (rows === all ? values : Float64Array.from(keptRows, (row) => values[row]));
    const [{ ids }, order] = [block, this.times?.order ?? 'dayFirst'];
    const deliveries = this.deliveries(parsed, lines.subarray(0, rows), skipped);
    if (bad) skipped.push(this.skip(bad.line, bad.fault));
    return {
      features: rows === all ? block.features : gatherRows(block.features, this.columns.features.length, keptRows),
      labels: labels.subarray(0, rows),
      lines: lines.subarray(0, rows),
      ids: ids && (rows === all ? ids : Array.from(keptRows, (row) => ids[row])),
      times: keptOf(block.times?.[order]),
      labelTimes: keptOf(block.labelTimes?.[order]),
      deliveries,
      skipped: skipped.sort((a, b) => a.line - b.line),
      notices: this.newNotices([...block.notices, ...this.categories.unseenNotices()]),
    };
  }

  private deliveries({ labelLines }: ParsedLines, lines: Float64Array, skipped: SkippedLine[]): Delivery[] {
    const deliveries: Delivery[] = [];
    let before = 0;
    for (const { line, id, name } of labelLines) {
      while (lines[before] < line) before++;
      const label = this.classOf(name);
      if (label === UNSEEN) skipped.push(this.skip(line, this.unseen(name)));
      else deliveries.push({ before, id, label, line });
    }
    return deliveries;
  }

  private classOf(name: string | null): number {
    return name === null ? NO_LABEL : (this.classes.find(mergedName(name, this.negative)) ?? UNSEEN);
  }

  private unseen(name: string | null): Fault {
    return {
      message: `the label ${quoted(name ?? '')} is not among the classes ${listed(this.classes.names)}.`,
      remedy: 'start with a warm-up or a model that has every class',
    };
  }

  private skip(line: number, fault: Fault): SkippedLine {
    return { line, message: faultText(`${this.name}, line ${line}`, fault), remedy: fault.remedy };
  }

  private newNotices(notices: string[]): string[] {
    return notices.filter((text) => this.shown.size < MOST_NOTICES && !this.shown.has(text) && this.shown.add(text));
  }
}
