import { ROLE } from '../../../../kernels/reading/scanner.js';
import type { LabelLine, Layout } from '../../../table/cells/block.js';
import { BlockBuilder } from '../../../table/cells/block-builder.js';
import type { Cell } from '../../../table/cells/cells.js';
import { type Fault, RowFault } from '../../../table/cells/fault.js';
import { arffRow } from '../arff/rows.js';
import { HeaderFinder, isComment } from '../delimited/other-lines.js';
import { badQuotes, fits, isEmpty, ragged, splitRows } from '../delimited/records.js';
import { jsonRowReader } from '../json-lines/rows.js';
import { LabelLineReader } from '../label-lines.js';
import { afterLines, countLines, linesOf, notUtf8, textOf, validLines } from '../lines.js';
import { libsvmRow } from '../sparse/libsvm.js';
import { sparseRow } from '../sparse/rows.js';
import { TokenList } from '../sparse/tokens.js';
import { vowpalRowReader } from '../sparse/vowpal-wabbit.js';
import type { ParsedPiece, PlacedLabel, Surroundings } from './job.js';
import type { DelimitedSyntax, SparseSyntax, Syntax } from './syntax.js';

type Row = Cell[] | Map<number, Cell>;

const COMMENT_NOTICE = 'Lines that start with "# " are read as comments, though some have the fields of a row.';

/** Feeds a builder until it is full, the text ends or a row is bad. */
class GeneralParser {
  lines = 0;
  stop: ParsedPiece['stop'];
  fields: ParsedPiece['fields'];
  readonly labelLines: PlacedLabel[] = [];
  readonly notices = new Set<string>();
  readonly tokens = new TokenList((notice) => this.notices.add(notice));
  private readonly columns: number;
  private readonly labelReader?: LabelLineReader;

  constructor(
    private readonly builder: BlockBuilder,
    private readonly layout: Layout,
    private readonly syntax: Syntax,
    private rowsWait: boolean,
  ) {
    this.columns = layout.roles.length;
    this.labelReader = LabelLineReader.for(layout, syntax);
  }

  parse(text: string, isLast: boolean): void {
    const { syntax } = this;
    if (syntax.format === 'delimited') {
      this.parseDelimited(text, syntax, isLast);
      return;
    }
    if (syntax.format === 'sparse') {
      this.parseSparse(text, syntax);
      return;
    }
    const rowOf = this.lineReader(syntax);
    for (const line of linesOf(text)) {
      if (!this.add(rowOf(line), line)) return;
      this.lines++;
    }
  }

  /** For the formats that have one row on each line. */
  private lineReader(syntax: Exclude<Syntax, DelimitedSyntax | SparseSyntax>): (line: string) => Row {
    if (syntax.format === 'arff') return (line) => arffRow(line, this.columns, syntax.padded);
    if (syntax.format === 'libsvm') return (line) => libsvmRow(line, this.columns, syntax);
    if (syntax.format === 'vowpal-wabbit') return vowpalRowReader(syntax.features);
    return jsonRowReader(syntax.keys, (notice) => this.notices.add(notice));
  }

  private parseSparse(text: string, syntax: SparseSyntax): void {
    for (const line of linesOf(text)) {
      const row = sparseRow(line, syntax, this.tokens);
      if (row && !this.add(row)) return;
      if (row) this.tokens.endRow();
      this.lines++;
    }
  }

  private parseDelimited(text: string, syntax: DelimitedSyntax, isLast: boolean): void {
    const headers = syntax.header && HeaderFinder.of(syntax.header);
    const fields = syntax.fields?.length ?? this.columns;
    splitRows(text, syntax.delimiter, { fields, isLast }, ({ cells, lines, quotes }) => {
      if (quotes === 'misplaced') throw badQuotes(quotes);
      const header = headers?.kindOf(cells);
      if (quotes) this.stop = 'inside quotes';
      else if (header === 'other') this.endWithHeader(cells);
      else if (!header) this.addFields(cells, fields, syntax);
      if (!this.stop || this.stop === 'header') this.lines += lines;
      return !this.stop;
    });
  }

  private endWithHeader(cells: string[]): void {
    this.stop = 'header';
    this.fields = cells;
  }

  private addFields(cells: string[], count: number, { fields, delimiter }: DelimitedSyntax): void {
    if (isEmpty(cells) || (cells.length === 1 && cells[0] === '```')) return;
    const fitsRow = fits(cells, count);
    const isPair = cells.length === 2 && count > 2 && !/^#+(\s|$)/.test(cells[0]);
    const label = isPair ? this.labelReader?.inPair(cells) : undefined;
    if (!label && isComment(cells, fitsRow, this.layout.roles[fields?.[0] ?? 0] === ROLE.number, delimiter)) {
      if (fitsRow) this.notices.add(COMMENT_NOTICE);
    } else if (this.builder.full) this.stop = 'full';
    else if (label) this.addLabel(label);
    else if (fitsRow) this.add(fields ? inColumns(cells, fields, this.columns) : cells);
    else {
      this.fields = cells;
      throw ragged(cells.length, count);
    }
  }

  /** False if the builder has no room for it. `line` is given where a row may leave out keys. */
  private add(row: Row, line?: string): boolean {
    if (Array.isArray(row) && isEmpty(row)) return true;
    if (this.builder.full) this.stop = 'full';
    else if (Array.isArray(row)) this.addDense(row, line);
    else this.builder.addSparse(row, this.lines);
    return !this.stop;
  }

  private addDense(cells: Cell[], line?: string): void {
    if (!fits(cells, this.columns)) throw ragged(cells.length, this.columns);
    const { labelReader } = this;
    const label = labelReader?.inRow(cells);
    if (label && (this.rowsWait || (line !== undefined && !/null|NaN|""/.test(line)))) this.addLabel(label);
    else this.builder.add(cells, this.lines);
    if (labelReader) this.rowsWait ||= labelReader.lacksLabel(cells);
  }

  private addLabel({ id, name }: Pick<LabelLine, 'id' | 'name'>): void {
    this.labelLines.push({ before: this.builder.rows, line: this.lines, id, name });
  }
}

/** A column that no field belongs to is empty. */
function inColumns(cells: string[], fields: number[], columns: number): string[] {
  const row: string[] = new Array(columns).fill('');
  for (const [field, column] of fields.entries()) if (column >= 0) row[column] = cells[field];
  return row;
}

const COMMENT_SIGNS: Record<string, string | undefined> = { arff: '%', libsvm: '#' };

/** Reads up to `mostRows` rows of any text. A fault is returned, with the rows before it. */
export function parseGenerally(
  bytes: Buffer,
  syntax: Syntax,
  layout: Layout,
  mostRows: number,
  { isLast = false, rowsWait = false }: Surroundings = {},
): ParsedPiece {
  const valid = validLines(bytes, COMMENT_SIGNS[syntax.format === 'sparse' ? syntax.dialect : syntax.format]);
  const text = textOf(valid);
  const builder = new BlockBuilder(layout, Math.min(mostRows, countLines(text)));
  const parser = new GeneralParser(builder, layout, syntax, rowsWait);
  let fault: Fault | undefined;
  try {
    if (text !== '') parser.parse(text, isLast);
    if (parser.stop !== 'full' && parser.stop !== 'header' && valid.length < bytes.length) throw notUtf8();
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    fault = { message: error.message, remedy: error.remedy, column: error.column, strayText: error.strayText };
  }
  const { lines, stop, fields, labelLines } = parser;
  const block = builder.finish();
  if (syntax.format === 'sparse') block.tokens = parser.tokens.finish();
  block.notices.push(...parser.notices);
  if (fault) return { block, labelLines, lines, bytes: afterLines(bytes, lines), fault, fields };
  return { block, labelLines, lines, bytes: stop ? afterLines(bytes, lines) : bytes.length, stop, fields };
}
