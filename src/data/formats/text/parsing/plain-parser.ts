import { ROLE, type Scan, type Scanner } from '../../../../kernels/reading/scanner.js';
import type { Block, Layout, Word } from '../../../table/cells/block.js';
import { CellReader } from '../../../table/cells/cell-reader.js';
import { RowFault } from '../../../table/cells/fault.js';
import type { Syntax } from './syntax.js';

/** The cell that a general parser would make of this text, or undefined if that takes a look at its neighbours. */
function cellOf(text: string, syntax: Syntax): string | undefined {
  if (syntax.format === 'arff') return /^(?:'([^'\\]*)'|([^\s'"{}%]*))\s*$/.exec(text)?.slice(1).join('').trim();
  return text.startsWith('"') ? /^"([^"]+)" *$/.exec(text)?.[1].trim() : text.trim();
}

/** Such a row may be a line of bare delimiters, which is no row at all. */
function hasRowOfNothing({ features, labels, words }: Block, { roles, slots, width }: Layout): boolean {
  const isMissing = (row: number, column: number): boolean => {
    const value = features[row * width + slots[column]];
    if (roles[column] === ROLE.number) return Number.isNaN(value);
    return roles[column] !== ROLE.word || words[value].name === null;
  };
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0 && words[labels[row]].name !== null) continue;
    if (roles.every((_, column) => isMissing(row, column))) return true;
  }
  return false;
}

function blockOf(scan: Scan, syntax: Syntax, layout: Layout, reader: CellReader): Block | undefined {
  const { features, labels, oddCells } = scan;
  const numbers = new Float32Array(scan.words.length);
  const words: Word[] = [];
  for (const { column, text } of scan.words) {
    const cell = cellOf(text, syntax);
    if (cell === undefined) return undefined;
    const role = layout.roles[column];
    if (role === ROLE.number) numbers[words.length] = reader.number(cell, column);
    words.push(role === ROLE.word || role === ROLE.label ? reader.word(cell, column) : { column, name: null });
  }
  for (const cell of oddCells) features[cell] = numbers[features[cell]];
  const block = { features, labels, words, notices: [...reader.notices] };
  return hasRowOfNothing(block, layout) ? undefined : block;
}

/** The delimiter, if the scanner can read this syntax at all. */
export function plainDelimiter(syntax: Syntax, { numbers }: Layout): string | undefined {
  if (syntax.format !== 'delimited') return syntax.format === 'arff' ? ',' : undefined;
  return /^[\t ,;:|]$/.test(syntax.delimiter) && syntax.delimiter !== numbers.decimalMark
    ? syntax.delimiter
    : undefined;
}

/** Reads the text in the scanner. Undefined when it takes the general parser, if only to say what is wrong. */
export function parsePlainly(
  scanner: Scanner,
  delimiter: string,
  syntax: Syntax,
  layout: Layout,
): { block: Block; lines: number } | undefined {
  const reader = new CellReader(layout);
  const scan = scanner.scan(layout, {
    delimiter,
    decimalMark: layout.numbers.decimalMark,
    sentinels: reader.missing.numbers,
    listSkipped: syntax.format === 'arff',
  });
  try {
    const block = scan && blockOf(scan, syntax, layout, reader);
    return block && { block, lines: scan.lines };
  } catch (error) {
    if (error instanceof RowFault) return undefined;
    throw error;
  }
}
