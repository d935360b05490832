/** With --id, a line that has only an id and a label gives the label of an earlier row. */
import { isUtf8 } from 'node:buffer';
import { UserError } from '../../../core/support/errors.js';
import { ROLE } from '../../../kernels/reading/scanner.js';
import type { Block, LabelLine, Layout } from '../../table/cells/block.js';
import { CellReader } from '../../table/cells/cell-reader.js';
import { type Cell, isBlank } from '../../table/cells/cells.js';
import { nameFinder } from '../../table/columns/names.js';
import type { ReadOptions } from '../../table/reading.js';
import type { Syntax, TextStart } from './parsing/syntax.js';

type Label = Pick<LabelLine, 'id' | 'name'>;

const isFeature = (role: number): boolean => role === ROLE.number || role === ROLE.word;
const isUnset = (cell: Cell): boolean => cell === '' || Number.isNaN(cell);

export function labelHasNoColumn(name: string): UserError {
  return new UserError(
    `${name} has lines with an id and a label, but no column that is empty until its label comes.`,
    '--target with a name for the label that no column has, such as --target label',
  );
}

export function hasUnlabelled({ labels, words, ids }: Block): boolean {
  return ids !== undefined && labels.some((word) => word < 0 || words[word].name === null);
}

/** Reads the label lines of one piece of text. */
export class LabelLineReader {
  private readonly reader: CellReader;
  private readonly labelColumn: number;
  private readonly names = new Map<Cell, string | null>();

  /** Undefined where there can be none. */
  static for(layout: Layout, { format }: Syntax): LabelLineReader | undefined {
    if (format !== 'delimited' && format !== 'json-lines') return undefined;
    return layout.extras.id !== undefined && (layout.texts.size > 0 || layout.roles.some(isFeature))
      ? new LabelLineReader(layout)
      : undefined;
  }

  private constructor(private readonly layout: Layout) {
    this.reader = new CellReader({
      ...layout,
      roles: Uint8Array.of(ROLE.label),
      categories: new Map(),
      verbatim: new Set(),
    });
    this.labelColumn = layout.roles.indexOf(ROLE.label);
  }

  /** Two fields. */
  inPair([id, label]: Cell[]): Label | undefined {
    const name = this.nameOf(label);
    return name === null || isBlank(id) ? undefined : { id: String(id), name };
  }

  lacksLabel(cells: Cell[]): boolean {
    return this.labelColumn < 0 || this.nameOf(cells[this.labelColumn]) === null;
  }

  private nameOf(label: Cell): string | null {
    if (!this.names.has(label)) this.names.set(label, this.reader.word(label, 0).name);
    return this.names.get(label) ?? null;
  }

  /** A whole row in which no feature has a value. */
  inRow(cells: Cell[]): Label | undefined {
    const { roles, extras, texts } = this.layout;
    if (
      this.labelColumn < 0 ||
      roles.some((role, column) => (isFeature(role) || texts.has(column)) && !isUnset(cells[column]))
    )
      return undefined;
    return this.inPair([cells[extras.id as number], cells[this.labelColumn]]);
  }

  /** Whether a block has a row without features, which may be a label line. */
  mayBeIn({ features, labels, words, tokens }: Block): boolean {
    const { roles, slots, width } = this.layout;
    const columns = [...roles.keys()].filter((column) => isFeature(roles[column]));
    for (let row = 0, start = 0; row < labels.length; row++, start += width) {
      if (tokens && tokens.ends[row] > (tokens.ends[row - 1] ?? 0)) continue;
      let at = 0;
      for (; at < columns.length; at++) {
        const value = features[start + slots[columns[at]]];
        if (roles[columns[at]] === ROLE.word ? words[value].name !== null : !Number.isNaN(value)) break;
      }
      if (at === columns.length) return true;
    }
    return false;
  }
}

/** The column whose values stand alone, and mostly on lines with the id of an earlier line. */
function shownLabelColumn(sample: Cell[][], id: number, valuesOf: (cells: Cell[]) => number[]): number | undefined {
  const ids = new Set<Cell>();
  const votes = new Map<number, number>();
  for (const cells of sample) {
    const columns = valuesOf(cells);
    const vote = columns.length > 1 ? Number.NEGATIVE_INFINITY : ids.has(cells[id]) ? 1 : -1;
    for (const column of columns) votes.set(column, (votes.get(column) ?? 0) + vote);
    ids.add(cells[id]);
  }
  const shown = [...votes.keys()].filter((column) => (votes.get(column) ?? 0) > 0);
  return shown.length === 1 && votes.size > 1 ? shown[0] : undefined;
}

/** Takes the label lines that are as wide as rows out of the sample. Without --target, they show which column is the label. */
export function withoutLabelLines(text: TextStart, options: ReadOptions): TextStart {
  const { source } = text;
  const byName = nameFinder(source.names);
  const find = (name?: string): number | undefined =>
    name === undefined ? undefined : /^\d+$/.test(name) ? Number(name) - 1 : byName(name);
  const id = find(options.id);
  if (id === undefined || options.labelsFrom !== undefined) return text;
  const extras = [id, find(options.time), find(options.labelTime)];
  const valuesOf = (cells: Cell[]): number[] =>
    [...cells.keys()].filter((column) => !isUnset(cells[column]) && !extras.includes(column));
  const target = options.target ?? options.known?.target;
  const shown = target === undefined ? shownLabelColumn(source.sample, id, valuesOf) : undefined;
  const label = String(shown ?? find(target));
  const sample = source.sample.filter((cells) => valuesOf(cells).join() !== label);
  const otherLines = (text.otherLines ?? 0) + source.sample.length - sample.length;
  return { ...text, source: { ...source, sample, labelColumn: shown }, otherLines };
}

interface Pair {
  /** From 0. */
  line: number;
  cells: string[];
}

/**
 * Takes the lines of two fields out of delimited text, and leaves blanks in their place so that no line moves.
 * Undefined if the text needs the general parser, because of quotes, blanks as delimiters or invalid UTF-8.
 */
export function splitPairs(bytes: Buffer, delimiter: string): { rest: Buffer; pairs: Pair[] } | undefined {
  if (!/^[\t,;|]$/.test(delimiter) || bytes.includes('"') || !isUtf8(bytes)) return undefined;
  const text = bytes.toString('latin1');
  if (/\r(?!\n)/.test(text)) return undefined;
  let rest = bytes;
  const pairs: Pair[] = [];
  for (let start = 0, line = 0, mark = -1; start < text.length; line++) {
    const end = (text.indexOf('\n', start) + 1 || text.length + 1) - 1;
    if (mark < start) mark = (text.indexOf(delimiter, start) + 1 || text.length + 1) - 1;
    if (mark < end && !text.slice(mark + 1, end).includes(delimiter)) {
      const cells = [bytes.toString('utf8', start, mark).trim(), bytes.toString('utf8', mark + 1, end).trim()];
      if (cells[0].startsWith('#')) return undefined;
      if (rest === bytes) rest = Buffer.from(bytes);
      pairs.push({ line, cells });
      for (let at = start; at < end; at++) rest[at] = 32;
    }
    start = end + 1;
  }
  return { rest, pairs };
}
