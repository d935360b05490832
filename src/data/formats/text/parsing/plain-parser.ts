import { isUtf8 } from 'node:buffer';
import { ROLE, type Scan, type Scanner, type ScanSyntax } from '../../../../kernels/reading/scanner.js';
import {
  type Block,
  type Extras,
  isRounded,
  type Layout,
  verbatimColumns,
  type Word,
} from '../../../table/cells/block.js';
import { CellReader } from '../../../table/cells/cell-reader.js';
import type { Cell } from '../../../table/cells/cells.js';
import { ExtrasBuilder } from '../../../table/cells/extras-builder.js';
import { RowFault } from '../../../table/cells/fault.js';
import { HeaderFinder } from '../delimited/other-lines.js';
import { flatCell } from '../json-lines/rows.js';
import type { Syntax } from './syntax.js';

/**
 * A whole number in its one spelling, a code with a leading zero, or a word that is no number and no missing value. Each
 * is its own name, which saves much time where nearly every cell is new.
 */
const PLAIN_ID = /^(?:\d{1,15}|(?!(?:nan?|null|inf|infinity)$)(?=[\w.:@-]*[a-df-z_])\w[\w.:@-]*)$/i;

/** The cell that a general parser would make of this text, or undefined if that depends on the cells beside it. */
function cellOf(text: string, syntax: Syntax): Cell | undefined {
  if (syntax.format === 'json-lines') return flatCell(text);
  if (syntax.format !== 'arff') return text.startsWith('"') ? /^"([^"]+)" *$/.exec(text)?.[1].trim() : text.trim();
  const [, inQuotes, bare] = /^(?:'([^'\\]*)'|([^\s'"{}%]*))\s*$/.exec(text) ?? [];
  return bare === '?' ? Number.NaN : (inQuotes?.trim() ?? bare);
}

/** A row with only missing values may be a line of bare delimiters, which has to be skipped. */
function hasEmptyRow({ features, labels, words, tokens, ids, times }: Block, { roles, slots, width }: Layout): boolean {
  const labelColumn = roles.indexOf(ROLE.label);
  if (labelColumn >= 0 && !words.some(({ column, name }) => column === labelColumn && name === null)) return false;
  const isMissing = (row: number, column: number): boolean => {
    const value = features[row * width + slots[column]];
    if (roles[column] === ROLE.number) return Number.isNaN(value);
    return roles[column] !== ROLE.word || words[value].name === null;
  };
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] >= 0 && words[labels[row]].name !== null) continue;
    if (times || ids?.[row] || (tokens && tokens.ends[row] > (tokens.ends[row - 1] ?? 0))) continue;
    if (roles.every((_, column) => isMissing(row, column))) return true;
  }
  return false;
}

function roundedIn(scan: Scan, { offsets }: Layout, reader: CellReader): Float64Array {
  const pairs: number[] = [];
  scan.visitLargeCells((cell, column, value) => {
    const number = typeof value === 'number' ? value : reader.number(value, column);
    if (isRounded(number, offsets[column])) pairs.push(cell, number);
  });
  return Float64Array.from(pairs);
}

function extrasIn(scan: Scan, syntax: Syntax, layout: Layout): Extras | undefined {
  const rows = scan.labels.length;
  const builder = new ExtrasBuilder(layout, rows);
  for (const column of verbatimColumns(layout)) {
    const texts = scan.texts(layout.slots[column]);
    for (let row = 0; row < rows; row++) {
      const cell = cellOf(texts[row], syntax);
      if (cell === undefined) return undefined;
      builder.set(row, column, cell);
    }
  }
  return builder.finish(rows);
}

function blockOf(scan: Scan, syntax: Syntax, layout: Layout, reader: CellReader): Block | undefined {
  const { features, labels, oddCells, rowLines } = scan;
  const numbers = new Float64Array(scan.words.length);
  const words: Word[] = [];
  const takesIds = syntax.format === 'delimited' && layout.missing.length === 0;
  for (const { column, text } of scan.words) {
    if (takesIds && layout.roles[column] === ROLE.word && PLAIN_ID.test(text)) {
      words.push({ column, name: text });
      continue;
    }
    const cell = cellOf(text, syntax);
    if (cell === undefined) return undefined;
    const role = layout.roles[column];
    if (role === ROLE.number) numbers[words.length] = reader.number(cell, column);
    words.push(role === ROLE.word || role === ROLE.label ? reader.word(cell, column) : { column, name: null });
  }
  let rounded = roundedIn(scan, layout, reader);
  const oddRounded: number[] = [];
  for (const cell of oddCells) {
    const [number, offset] = [numbers[features[cell]], layout.offsets[words[features[cell]].column]];
    features[cell] = number - offset;
    if (isRounded(number, offset)) oddRounded.push(cell, number);
  }
  if (oddRounded.length > 0) rounded = inOrder([...rounded, ...oddRounded]);
  const extras = extrasIn(scan, syntax, layout);
  const block = { features, labels, words, rounded, rowLines, notices: [...reader.notices], ...extras };
  return !extras || hasEmptyRow(block, layout) ? undefined : block;
}

/** Sorts pairs of a cell and a number by the cell. */
export function inOrder(pairs: number[]): Float64Array {
  const starts = Array.from({ length: pairs.length / 2 }, (_, at) => 2 * at).sort((a, b) => pairs[a] - pairs[b]);
  return Float64Array.from(starts.flatMap((at) => [pairs[at], pairs[at + 1]]));
}

/** Scans rows whose fields are not the columns, as if they were. A column that no field belongs to is empty. */
function scanFields(scanner: Scanner, fields: number[], layout: Layout, syntax: ScanSyntax): Scan | undefined {
  const { roles, slots, offsets, width } = layout;
  const filled = new Set(fields);
  const empty = [...roles.keys()].filter((column) => !filled.has(column) && roles[column] !== ROLE.skip);
  if (empty.some((column) => roles[column] === ROLE.text)) return undefined;
  const byField = {
    roles: Uint8Array.from(fields, (column) => roles[column] ?? ROLE.skip),
    slots: Uint32Array.from(fields, (column) => slots[column] ?? 0),
    offsets: Float64Array.from(fields, (column) => offsets[column] ?? 0),
    width,
  };
  const scan = scanner.scan(byField, syntax);
  if (!scan) return undefined;
  const { features, labels } = scan;
  const words = scan.words.map(({ column, text }) => ({ column: fields[column], text }));
  for (const column of empty) {
    const value = roles[column] === ROLE.number ? Number.NaN : words.push({ column, text: '' }) - 1;
    if (roles[column] === ROLE.label) labels.fill(value);
    else for (let at = slots[column]; at < features.length; at += width) features[at] = value;
  }
  return {
    ...scan,
    words,
    visitLargeCells: (visit) => scan.visitLargeCells((cell, field, value) => visit(cell, fields[field], value)),
  };
}

/** The scanner refuses a header only because it has text where rows have numbers. That may not be so. */
function mayHaveHeader({ words }: Block, syntax: Syntax, { roles }: Layout): boolean {
  if (syntax.format !== 'delimited' || !syntax.header) return false;
  const finder = HeaderFinder.of(syntax.header);
  const roleOf = (field: number): number => roles[syntax.fields?.[field] ?? field];
  if (syntax.header.some((name, field) => roleOf(field) === ROLE.number && finder.hasWord(name))) return false;
  const found = new Set(words.filter(({ name }) => finder.hasWord(name)).map(({ column }) => column));
  return 2 * found.size > new Set(words.map(({ column }) => column)).size;
}

/** The delimiter, if the scanner can read this syntax at all. */
export function plainDelimiter(syntax: Syntax, { numbers }: Layout): string | undefined {
  if (syntax.format === 'json-lines') return ',';
  if (syntax.format !== 'delimited') return syntax.format === 'arff' && !syntax.padded ? ',' : undefined;
  return /^[\t ,;:|]$/.test(syntax.delimiter) && syntax.delimiter !== numbers.decimalMark
    ? syntax.delimiter
    : undefined;
}

/**
 * Reads the text in the scanner. Undefined if the general parser is needed, to read it or to report an error.
 * The block's features, labels and lines lie in the scanner's memory: see `detached`.
 */
export function parsePlainly(
  scanner: Scanner,
  delimiter: string,
  syntax: Syntax,
  layout: Layout,
): { block: Block; lines: number } | undefined {
  const reader = new CellReader(layout);
  const scanSyntax = {
    delimiter,
    decimalMark: layout.numbers.decimalMark,
    sentinels: reader.missing.numbers,
    listSkipped: syntax.format !== 'delimited',
  };
  const fields = syntax.format === 'delimited' ? syntax.fields : undefined;
  const scan = fields ? scanFields(scanner, fields, layout, scanSyntax) : scanner.scan(layout, scanSyntax);
  if (scan?.wideText && !isUtf8(scan.wideText)) return undefined;
  try {
    const block = scan && blockOf(scan, syntax, layout, reader);
    return block && !mayHaveHeader(block, syntax, layout) ? { block, lines: scan.lines } : undefined;
  } catch (error) {
    if (error instanceof RowFault) return undefined;
    throw error;
  }
}

/** A copy of a block from `parsePlainly` that outlasts the scanner's next text. */
export function detached(block: Block): Block {
  const { features, labels, rowLines, tokens } = block;
  const copy = { ...block, features: features.slice(), labels: labels.slice(), rowLines: rowLines.slice() };
  if (tokens) copy.tokens = { ends: tokens.ends, hashes: tokens.hashes.slice(), values: tokens.values.slice() };
  return copy;
}
