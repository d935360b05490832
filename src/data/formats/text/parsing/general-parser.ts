import { isUtf8 } from 'node:buffer';
import { ROLE } from '../../../../kernels/reading/scanner.js';
import type { Layout } from '../../../table/cells/block.js';
import { BlockBuilder } from '../../../table/cells/block-builder.js';
import { isBlank, isNumeric } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { arffRow } from '../arff/rows.js';
import { badQuotes, fits, isEmpty, ragged, splitRows } from '../delimited/records.js';
import { libsvmRow } from '../libsvm/rows.js';
import { afterLine, afterLines, linesOf, textOf } from '../lines.js';
import type { ParsedPiece } from './job.js';
import type { Syntax } from './syntax.js';

export function notUtf8(): RowFault {
  return new RowFault(
    'the text is not UTF-8.',
    'name its encoding, as in --encoding windows-1252 or --encoding utf-16',
  );
}

/** The lines before the first that is not UTF-8. */
export function validLines(bytes: Buffer): Buffer {
  if (isUtf8(bytes)) return bytes;
  let start = 0;
  while (isUtf8(bytes.subarray(start, afterLine(bytes, start)))) start = afterLine(bytes, start);
  return bytes.subarray(0, start);
}

/** Feeds a builder until it is full, the text ends or a row is at fault. */
class GeneralParser {
  lines = 0;
  stop: ParsedPiece['stop'];
  private readonly columns: number;

  constructor(
    private readonly builder: BlockBuilder,
    private readonly layout: Layout,
  ) {
    this.columns = layout.roles.length;
  }

  parse(text: string, syntax: Syntax): void {
    if (syntax.format === 'delimited') {
      splitRows(text, syntax.delimiter, ({ cells, lines, quotes }) => {
        if (quotes === 'misplaced') throw badQuotes(quotes);
        this.stop = quotes && 'inside quotes';
        return !quotes && this.add(this.isAside(cells, syntax.header) ? [] : cells, lines);
      });
      return;
    }
    for (const line of linesOf(text)) {
      const row =
        syntax.format === 'arff' ? arffRow(line, this.columns) : libsvmRow(line, this.columns, syntax.firstIndex);
      if (!this.add(row, 1)) return;
    }
  }

  /** A comment that cannot be a row, the end of a Markdown block, or the header again where files were joined. */
  private isAside(cells: string[], header?: string[]): boolean {
    const { roles } = this.layout;
    if (header && cells[0] === header[0] && header.every((name, column) => cells[column] === name)) {
      return header.some((name, column) => roles[column] === ROLE.number && !isNumeric(name) && !isBlank(name));
    }
    if (cells.length === 1 && cells[0] === '```') return true;
    if (!cells[0]?.startsWith('#')) return false;
    return !fits(cells, this.columns) || (roles[0] === ROLE.number && !/^#\S*[!?A]$/.test(cells[0]));
  }

  private add(row: string[] | Map<number, string>, lines: number): boolean {
    if (!Array.isArray(row) || !isEmpty(row)) {
      if (this.builder.full) this.stop = 'full';
      else if (!Array.isArray(row)) this.builder.addSparse(row);
      else if (fits(row, this.columns)) this.builder.add(row);
      else throw ragged(row.length, this.columns);
    }
    if (!this.stop) this.lines += lines;
    return !this.stop;
  }
}

function countLines(text: string): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

/** Reads up to `mostRows` rows of any text. A fault is returned, with the rows before it. */
export function parseGenerally(bytes: Buffer, syntax: Syntax, layout: Layout, mostRows: number): ParsedPiece {
  const valid = validLines(bytes);
  const text = textOf(valid);
  const builder = new BlockBuilder(layout, Math.min(mostRows, countLines(text)));
  const parser = new GeneralParser(builder, layout);
  try {
    if (text !== '') parser.parse(text, syntax);
    if (parser.stop !== 'full' && valid.length < bytes.length) throw notUtf8();
  } catch (error) {
    if (!(error instanceof RowFault)) throw error;
    const { message, remedy, column } = error;
    return { block: builder.finish(), lines: parser.lines, bytes: 0, fault: { message, remedy, column } };
  }
  const { lines, stop } = parser;
  return { block: builder.finish(), lines, bytes: stop ? afterLines(bytes, lines) : bytes.length, stop };
}
