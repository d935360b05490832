/** The rows of a text whose cells become tokens: line by line, and by the scanner kernel. Both make the same block. */
import { isUtf8 } from 'node:buffer';
import { ROLE, type Scanner } from '../../../../kernels/reading/scanner.js';
import type { Block, Layout } from '../../../table/cells/block.js';
import { CellReader } from '../../../table/cells/cell-reader.js';
import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { arffRow } from '../arff/rows.js';
import { ragged } from '../delimited/records.js';
import type { SparseSyntax } from '../parsing/syntax.js';
import { libsvmCells } from './libsvm.js';
import type { TokenList } from './tokens.js';
import { startOf, vowpalCells } from './vowpal-wabbit.js';

/** Adds a line's tokens to the list, and returns its other cells by column. Undefined for a line that is no row. */
export function sparseRow(line: string, syntax: SparseSyntax, tokens: TokenList): Map<number, Cell> | undefined {
  if (syntax.dialect !== 'arff') {
    const cells = syntax.dialect === 'libsvm' ? libsvmCells(line, syntax.weighted, tokens) : vowpalCells(line, tokens);
    return cells && new Map(cells.entries());
  }
  const { columns, hashes } = syntax;
  const row = arffRow(line, columns.length, syntax.padded);
  if (Array.isArray(row) && row.length === 0) return undefined;
  if (Array.isArray(row) && row.length !== columns.length) throw ragged(row.length, columns.length);
  const cells = new Map<number, Cell>();
  for (const [attribute, cell] of row.entries()) {
    if (columns[attribute] < 0) tokens.add(hashes[attribute], cell);
    else cells.set(columns[attribute], cell);
  }
  return cells;
}

/** Reads the text in the scanner. Undefined if the general parser is needed, to read it or to report an error. */
export function scanSparse(
  scanner: Scanner,
  syntax: SparseSyntax,
  layout: Layout,
): { block: Block; lines: number } | undefined {
  const { roles, extras } = layout;
  const hasNamespaces = syntax.dialect === 'vowpal-wabbit';
  const wantsTags = roles[1] === ROLE.text;
  if (
    syntax.dialect === 'arff' ||
    roles[0] !== ROLE.label ||
    layout.width + layout.texts.size > 0 ||
    extras.time !== undefined
  ) {
    return undefined;
  }
  const scan = scanner.scanSparse(hasNamespaces, wantsTags, isUtf8);
  if (!scan) return undefined;
  const { lines, starts, tags, ...rows } = scan;
  const reader = new CellReader(layout);
  const plainLabel = syntax.dialect === 'libsvm' && syntax.weighted ? /^[\w.+-]+(:[\d.]+)?$/ : /^[\w.+-]+$/;
  if (!starts.every((start) => (hasNamespaces ? !start.includes("'") : plainLabel.test(start)))) return undefined;
  try {
    const labels = starts.map((start) => (hasNamespaces ? startOf(`${start} `).label : start.split(':')[0]));
    const words = labels.map((label) => reader.word(label, 0));
    const empty = { features: new Float32Array(0), rounded: new Float64Array(0), notices: [] };
    return { lines, block: { ...empty, ...rows, words, ...(tags && { ids: tags }) } };
  } catch (error) {
    if (error instanceof RowFault) return undefined;
    throw error;
  }
}
