import { ROLE } from '../../../../kernels/reading/scanner.js';
import type { Layout } from '../../../table/cells/block.js';
import { BlockBuilder } from '../../../table/cells/block-builder.js';
import { type Cell, isBlank, isNumeric } from '../../../table/cells/cells.js';
import { type Fault, RowFault } from '../../../table/cells/fault.js';
import { arffRow } from '../arff/rows.js';
import { badQuotes, fits, isEmpty, ragged, splitRows } from '../delimited/records.js';
import { jsonRowReader } from '../json-lines/rows.js';
import { libsvmRow } from '../libsvm/rows.js';
import { afterLines, countLines, linesOf, notUtf8, textOf, validLines } from '../lines.js';
import type { ParsedPiece } from './routine.js';
import type { Syntax } from './syntax.js';

/** Sees a line's cells before they become a row, and returns true to keep them out of the block. */
export type Divert = (cells: Cell[], line: number) => boolean;

/** Feeds a builder until it is full, the text ends or a row is bad. */
class GeneralParser {
  lines = 0;
  stop: ParsedPiece['stop'];
  readonly notices = new Set<string>();
  private readonly columns: number;

  constructor(
    private readonly builder: BlockBuilder,
    private readonly layout: Layout,
    private readonly divert?: Divert,
  ) {
    this.columns = layout.roles.length;
  }

  parse(text: string, syntax: Syntax): void {
    if (syntax.format === 'delimited') {
      splitRows(text, syntax.delimiter, ({ cells, lines, quotes }) => {
        if (quotes === 'misplaced') throw badQuotes(quotes);
        this.stop = quotes && 'inside quotes';
        return !quotes && this.add(this.isNotData(cells, syntax.header) ? [] : cells, lines);
      });
      return;
    }
    const rowOf = this.lineReader(syntax);
    for (const line of linesOf(text)) if (!this.add(rowOf(line), 1)) return;
  }

  /** For the formats that have one row on each line. */
  private lineReader(syntax: Exclude<Syntax, { format: 'delimited' }>): (line: string) => Cell[] | Map<number, Cell> {
    if (syntax.format === 'arff') return (line) => arffRow(line, this.columns, syntax.padded);
    if (syntax.format === 'libsvm') return (line) => libsvmRow(line, this.columns, syntax);
    return jsonRowReader(syntax.keys, (notice) => this.notices.add(notice));
  }

  /** A comment that cannot be a row, the end of a Markdown block, or the header again where files were joined. */
  private isNotData(cells: string[], header?: string[]): boolean {
    const { roles } = this.layout;
    if (header && cells[0] === header[0] && header.every((name, column) => cells[column] === name)) {
      return header.some((name, column) => roles[column] === ROLE.number && !isNumeric(name) && !isBlank(name));
    }
    if (cells.length === 1 && cells[0] === '```') return true;
    if (!cells[0]?.startsWith('#')) return false;
    return !fits(cells, this.columns) || (roles[0] === ROLE.number && !/^#\S*[!?A]$/.test(cells[0]));
  }

  private add(row: Cell[] | Map<number, Cell>, lines: number): boolean {
    if (!Array.isArray(row) || !isEmpty(row)) {
      if (this.builder.full) this.stop = 'full';
      else if (!Array.isArray(row)) this.builder.addSparse(row, this.lines);
      else if (!this.divert?.(row, this.lines)) this.addDense(row);
    }
    if (!this.stop) this.lines += lines;
    return !this.stop;
  }

  private addDense(cells: Cell[]): void {
    if (!fits(cells, this.columns)) throw ragged(cells.length, this.columns);
    this.builder.add(cells, this.lines);
  }
}

const COMMENT_SIGNS: Partial<Record<Syntax['format'], string>> = { arff: '%', libsvm: '#' };

/** Reads up to `mostRows` rows of any text. A fault is returned, with the rows before it. */
export function parseGenerally(
  bytes: Buffer,
  syntax: Syntax,
  layout: Layout,
  mostRows: number,
  divert?: Divert,
): ParsedPiece {
  const valid = validLines(bytes, COMMENT_SIGNS[syntax.format]);
  const text = textOf(valid);
  const builder = new BlockBuilder(layout, Math.min(mostRows, countLines(text)));
  const parser = new GeneralParser(builder, layout, divert);
  let fault: Fault | undefined;
  try {
    if (text !== '') parser.parse(text, syntax);
    if (parser.stop !== 'full' && valid.length < bytes.length) throw notUtf8();
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    fault = { message: error.message, remedy: error.remedy, column: error.column, strayText: error.strayText };
  }
  const [{ lines, stop }, block] = [parser, builder.finish()];
  block.notices.push(...parser.notices);
  if (fault) return { block, lines, bytes: afterLines(bytes, lines), fault };
  return { block, lines, bytes: stop ? afterLines(bytes, lines) : bytes.length, stop };
}
