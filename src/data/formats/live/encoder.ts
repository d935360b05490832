import { NO_LABEL, type Schema } from '../../../core/schema.js';
import { deadlineOf } from '../../../core/settings/stream.js';
import { gatherRows } from '../../../core/support/arrays.js';
import { UserError } from '../../../core/support/errors.js';
import { gatherTokens } from '../../../core/tokens.js';
import type { Block } from '../../table/cells/block.js';
import { isNumeric } from '../../table/cells/cells.js';
import { type Fault, faultText } from '../../table/cells/fault.js';
import type { ReadOptions } from '../../table/reading.js';
import { quoted } from '../../wording.js';
import { labelHasNoColumn } from '../text/label-lines.js';
import type { PlacedLabel } from '../text/parsing/job.js';
import { copyOf, GrowingSchema } from './growing-schema.js';
import type { ParsedLines } from './line-parser.js';
import type { LivePart, LiveReaderState } from './parts.js';
import { type PartTimes, RowTimes } from './row-times.js';

type Rows = Omit<LivePart, 'schema' | 'state' | 'notices'>;

const UNNUMBERED = -2;
/** V8 copies a part of a text up to this length. A longer id of a row that waits would keep its whole piece in memory. */
const SHORT_TEXT = 12;
/** Limits the memory for notices, even if every row causes a new one. */
const MOST_NOTICES = 100;

/** Turns parsed lines into parts: it numbers their categories and classes, reads their times, and drops the bad rows. */
export class Encoder {
  readonly schema: GrowingSchema;
  private readonly times?: RowTimes;
  private readonly shown: Set<string>;
  private notices: string[] = [];
  private rowsWait: boolean;

  constructor(
    private readonly name: string,
    schema: Schema,
    private state: LiveReaderState,
    private readonly options: ReadOptions,
  ) {
    const notice = (text: string): void => this.notice(text);
    const { names, extras } = state.columns;
    this.schema = new GrowingSchema(schema, notice);
    this.shown = new Set(state.notices);
    this.rowsWait = state.rowsWait ?? false;
    if (extras.time === undefined) return;
    const timeNames = { time: names[extras.time], labelTime: names[extras.labelTime ?? -1] };
    this.times = new RowTimes(name, timeNames, notice, state.clock);
  }

  /** Undefined if the lines have changed nothing. */
  encode(parsed: ParsedLines): LivePart | undefined {
    const { block, bad, dialect } = parsed;
    const part = this.partOf(parsed);
    if (bad) this.skip(part, bad.line, bad.fault);
    for (const text of block.notices) this.notice(text);
    const { notices, state } = this;
    const lines = part.labels.length + part.deliveries.length + part.skipped.length;
    if (lines + notices.length === 0 && dialect === state.dialect) return undefined;
    this.notices = [];
    this.state = {
      columns: state.columns,
      dialect,
      rowsWait: this.rowsWait,
      clock: this.times ? { ...this.times.clock.state } : state.clock,
      notices: notices.length > 0 ? [...this.shown] : state.notices,
    };
    return Object.assign(part, { notices, schema: this.schema.current(), state: this.state });
  }

  /** Goes line by line, so that a code depends neither on how the lines were cut nor on rows that are dropped. */
  private partOf({ block, labelLines, line }: ParsedLines): Rows {
    const { features, words, ids, tokens } = block;
    const all = block.labels.length;
    const part = this.emptyPart(block);
    const { labels, lines } = part;
    const { nominal } = this.schema;
    const width = this.state.columns.features.length;
    const codes = new Float32Array(words.length).fill(UNNUMBERED);
    const kept = new Uint32Array(all);
    let rows = 0;
    let next = 0;
    for (let row = 0; row < all; row++) {
      for (; next < labelLines.length && labelLines[next].before <= row; next++)
        this.deliver(part, labelLines[next], line, rows);
      lines[rows] = line + block.rowLines[row];
      const fault = this.times?.take(block, row, lines[rows], part as PartTimes, rows);
      if (fault) {
        this.skip(part, lines[rows], fault);
        continue;
      }
      const word = block.labels[row];
      if (word >= 0 && codes[word] === UNNUMBERED) codes[word] = this.schema.label(words[word].name);
      labels[rows] = word < 0 ? NO_LABEL : codes[word];
      if (labels[rows] === NO_LABEL) this.rowsWait = true;
      if (labels[rows] === NO_LABEL && ids && ids[row].length > SHORT_TEXT) ids[row] = copyOf(ids[row]);
      for (let at = 0; at < nominal.length; at++) {
        const cell = row * width + nominal[at];
        const index = features[cell];
        if (codes[index] === UNNUMBERED) codes[index] = this.schema.category(nominal[at], words[index].name);
        features[cell] = codes[index];
      }
      kept[rows++] = row;
    }
    for (const labelLine of labelLines.slice(next)) this.deliver(part, labelLine, line, rows);
    if (rows < all) {
      const keptRows = kept.subarray(0, rows);
      part.features = gatherRows(features, width, keptRows);
      part.ids = ids && Array.from(keptRows, (row) => ids[row]);
      part.tokens = tokens && gatherTokens(tokens, keptRows);
      part.labels = labels.subarray(0, rows);
      for (const key of ['lines', 'times', 'ownTimes', 'labelTimes'] as const) {
        const values = part[key];
        if (values) part[key] = values.subarray(0, rows);
      }
    }
    this.applyDeadline(part);
    return part;
  }

  private emptyPart({ features, labels: { length }, ids, tokens, labelTimes }: Block): Rows {
    return {
      features,
      labels: new Int16Array(length),
      lines: new Float64Array(length),
      ids,
      tokens,
      times: this.times && new Float64Array(length),
      ownTimes: this.times && new Float64Array(length),
      labelTimes: labelTimes && new Float64Array(length),
      deliveries: [],
      skipped: [],
    };
  }

  private deliver(part: Rows, { id, name, line: offset }: PlacedLabel, start: number, before: number): void {
    const line = start + offset;
    const isNew = !this.schema.hasClass(name);
    if (isNew && !this.rowsWait && this.options.target === undefined) throw labelHasNoColumn(this.name);
    if (isNew && this.looksLikeMeasurement(name)) {
      const message = `${quoted(name)} is unlike the classes, so the line is taken for a row that is cut off.`;
      this.skip(part, line, { message, remedy: 'if it is a class, name it with --classes' });
      return;
    }
    const label = this.schema.label(name);
    if (label !== NO_LABEL) part.deliveries.push({ before, id, label, line });
    else this.skip(part, line, { message: `${quoted(name)} is one class too many.` });
  }

  /** A row that has lost all but two fields looks like a label line. Its number must not become a class. */
  private looksLikeMeasurement(name: string): boolean {
    if (this.state.dialect.syntax.format !== 'delimited' || !isNumeric(name)) return false;
    const numbers = this.schema.current().classes.filter(isNumeric).map(Number);
    return numbers.length === 0 || (!Number.isInteger(Number(name)) && numbers.every(Number.isInteger));
  }

  /** Every label is due by the deadline. One that is missing or has come too late is the silent class, as in `run`. */
  private applyDeadline({ labels, times, labelTimes }: Rows): void {
    const wait = deadlineOf(this.options);
    if (wait === undefined || !times || !labelTimes) return;
    const { silentClass } = this.state.columns;
    for (let row = 0; row < labels.length; row++) {
      const deadline = times[row] + wait;
      if (labels[row] !== NO_LABEL && labelTimes[row] <= deadline) continue;
      if (labels[row] === NO_LABEL || Number.isFinite(labelTimes[row])) labels[row] = silentClass ?? labels[row];
      labelTimes[row] = deadline;
      if (labels[row] !== NO_LABEL) continue;
      throw new UserError(
        `--label-deadline needs the class of the rows of ${this.name} that have no label.`,
        'add --negative with a name for that class, such as --negative none',
      );
    }
  }

  private skip({ skipped }: Rows, line: number, fault: Fault): void {
    skipped.push({ line, message: faultText(`${this.name}, line ${line}`, fault), remedy: fault.remedy });
  }

  private notice(text: string): void {
    if (this.shown.size >= MOST_NOTICES || this.shown.has(text)) return;
    this.shown.add(text);
    this.notices.push(text);
  }
}
