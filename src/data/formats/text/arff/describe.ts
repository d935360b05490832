import { sum } from '../../../../core/support/arrays.js';
import { UserError } from '../../../../core/support/errors.js';
import { type Cell, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import { hashText } from '../../../table/cells/words.js';
import { columnFinder } from '../../../table/columns/names.js';
import { type Declaration, SAMPLE_ROWS, type SourceStart } from '../../../table/columns/row-source.js';
import { quoted, weightsNotice } from '../../../wording.js';
import type { Bytes } from '../../bytes/bytes.js';
import { fits } from '../delimited/records.js';
import { Head } from '../head.js';
import type { TextOptions, TextStart } from '../parsing/syntax.js';
import { isWide, mustBeSparse, SPARSE_CELLS } from '../sparse/tokens.js';
import { arffGroups, arffRow, arffTokens, isMark, wordOf } from './rows.js';

const DATA_LINE = /^[ \t]*@data\b/im;
const WEIGHT = /^[^%]+\{ *[\d.]+ *\} *$/;
const TYPES = new Map<string, Declaration>([
  ['numeric', 'numeric'],
  ['real', 'numeric'],
  ['integer', 'numeric'],
  ['string', 'text'],
  ['date', 'dates'],
]);
/** If the header settles every column's kind, a small sample is enough to choose the offsets. */
const FEW_ROWS = 200;
const SAMPLE_CELLS = 1e6;

export function isArff(text: string): boolean {
  return /^\s*@(relation|attribute)\b/i.test(/^[ \t]*[^%\s].*/m.exec(text)?.[0] ?? '');
}

interface Attribute {
  name: string;
  /** Of a nominal attribute: the words between each two commas of its list. */
  groups?: string[][];
  type?: Declaration;
  timePattern?: string;
}

/** Java's date patterns use the same letters as luxon's, except for the time zone. */
const luxonPattern = (pattern: string): string =>
  pattern.replace(/'[^']*'|X+|Z+/g, (token) => (token[0] === "'" ? token : token === 'XXX' ? 'ZZ' : 'ZZZ'));

/** The attribute that a line of the header declares, if it does. */
function attributeIn(line: string): Attribute[] {
  if (/^\s*(@relation\b|%|$)/i.test(line)) return [];
  const [keyword, name, type, ...rest] = arffTokens(line, true);
  if (String(keyword).toLowerCase() !== '@attribute' || typeof name !== 'string' || type === undefined) {
    throw new RowFault(`${quoted(line)} declares no attribute.`, '@attribute NAME TYPE, and @data above the rows');
  }
  const groups = arffGroups(rest).flatMap((group) => (group.length > 0 ? [group.map(wordOf)] : []));
  if (isMark(type, '{')) return [{ name: name.trim(), groups }];
  const key = String(type).toLowerCase();
  const timePattern = key === 'date' && groups.length > 0 ? luxonPattern(groups[0].join(' ')) : undefined;
  if (TYPES.has(key)) return [{ name: name.trim(), type: TYPES.get(key), timePattern }];
  throw new RowFault(`the type ${quoted(key)} cannot be read.`, 'numeric, a list of values in braces, string or date');
}

/** Whether two declared values differ only in the blanks at their ends. */
function needsPadding({ groups = [] }: Attribute): boolean {
  const words = new Set(groups.flat());
  return new Set([...words].map((word) => word.trim())).size < words.size;
}

/**
 * To Weka {a b, c} has three values, but other programs mean two. The first rows show which: it is three only if they
 * use one of the single words, and never the words together.
 */
function categoriesOf(groups: string[][], used: Cell[], padded: boolean): string[] {
  const words = groups.map((group) => (padded ? group : group.map((word) => word.trim())));
  const [phrases, seen] = [words.map((group) => group.join(' ')), new Set(used)];
  const several = words.filter((group) => group.length > 1);
  const areApart =
    !several.some((group) => seen.has(group.join(' '))) &&
    (words.length === 1 || several.flat().some((word) => seen.has(word) && !phrases.includes(word)));
  return [...new Set(areApart ? words.flat() : phrases)];
}

type Row = ReturnType<typeof arffRow>;

/** Bad rows are left for the parser to report. */
function firstRows(lines: string[], attributes: Attribute[], padded: boolean): Row[] {
  const columns = attributes.length;
  const isOpen = ({ type, groups }: Attribute): boolean =>
    type === 'text' || !!groups?.some(({ length }) => length > 1);
  const wanted = attributes.some(isOpen) ? SAMPLE_ROWS : FEW_ROWS;
  const rows: Row[] = [];
  for (
    let at = 0, cells = 0;
    at < lines.length && rows.length < wanted && (cells < SAMPLE_CELLS || rows.length < 2);
    at++
  ) {
    try {
      const row = arffRow(lines[at], columns, padded);
      if (!Array.isArray(row) || fits(row, columns)) rows.push(row);
      cells += cellsIn(row);
    } catch {
      break;
    }
  }
  return rows;
}

const cellsIn = (row: Row): number => (Array.isArray(row) ? row.length : row.size);

/**
 * Undefined unless the rows are wide and sparse. Then numbers and attributes of {0,1} become tokens, and the others are
 * `kept` as columns, as are those that flags name. The label is the last nominal attribute.
 */
function sparseColumns(
  name: string,
  attributes: Attribute[],
  rows: Row[],
  options: TextOptions,
): { kept: number[]; label: number } | undefined {
  const size = { rows: rows.length, cells: sum(rows.map(cellsIn)) };
  if (!(mustBeSparse(options) ?? isWide({ features: attributes.length, size }))) return undefined;
  const { known, target = known?.target, id, time, labelTime, ignore = [], nominal = [], numeric = [] } = options;
  const find = columnFinder(
    name,
    attributes.map((attribute) => attribute.name),
  );
  const flagged = [id, time, labelTime, ...ignore, ...nominal, ...numeric].filter(
    (text) => text !== undefined && text !== 'all',
  ) as string[];
  if (options.text || flagged.some((text) => /^(\d+|first|last)$/i.test(text))) {
    throw new UserError(`The sparse rows of ${name} take columns only by name, and no --text.`, 'name the attribute');
  }
  const isToken = ({ type, groups }: Attribute): boolean => type === 'numeric' || groups?.join() === '0,1';
  const lastNominal = attributes.findLastIndex(({ groups }) => groups);
  const label = target === undefined && lastNominal >= 0 ? lastNominal : find(target ?? 'last', '--target');
  const features = known?.schema.features.map((feature) => feature.name) ?? [];
  const named = new Set([label, ...[...flagged, ...features].map((text) => find(text, 'The column'))]);
  return { kept: [...attributes.keys()].filter((at) => named.has(at) || !isToken(attributes[at])), label };
}

export async function describeArff(bytes: Bytes, options: TextOptions): Promise<TextStart> {
  const { name } = bytes;
  const head = await Head.of(bytes, (text) => DATA_LINE.test(text.slice(0, text.length / 2)));
  const lines = head.text.split('\n');
  const data = lines.findIndex((line) => DATA_LINE.test(line));
  if (data < 0) throw new UserError(`${name} has no @data line.`, 'check whether the file is cut off');
  if (/^\s*@data\s+[^%\s]/i.test(lines[data])) {
    throw faultAt(head.placeOf(data), { message: 'a row follows @data.', remedy: 'move it to the next line' });
  }
  const start = head.after(data + 1, '%');
  const attributes = lines.slice(0, data).flatMap((line, at) => {
    try {
      return attributeIn(line);
    } catch (error) {
      throw faultAt(head.placeOf(at), error as RowFault);
    }
  });
  if (attributes.length === 0) throw new UserError(`${name} declares no attributes.`);
  const padded = attributes.some(needsPadding);
  const rows = firstRows(lines.slice(data + 1), attributes, padded);
  const sparse = sparseColumns(name, attributes, rows, options);
  const kept = sparse?.kept ?? [...attributes.keys()];
  const columns = kept.map((at) => attributes[at]);
  const sample = rows
    .slice(0, Math.max(2, SAMPLE_CELLS / kept.length))
    .map((row) => kept.map((at) => (Array.isArray(row) ? row[at] : (row.get(at) ?? '0'))));
  const source: SourceStart = {
    name,
    names: columns.map((attribute) => attribute.name),
    header: null,
    declarations: columns.map(({ type, groups }, column) =>
      groups
        ? categoriesOf(
            groups,
            sample.map((row) => row[column]),
            padded,
          )
        : type,
    ),
    timePatterns: new Map(columns.flatMap(({ timePattern }, column) => (timePattern ? [[column, timePattern]] : []))),
    sample,
    numbers: PLAIN_NUMBERS,
    notices: lines.slice(data + 1).some((line) => WEIGHT.test(line)) ? [weightsNotice(name)] : [],
  };
  if (!sparse) return { source, syntax: { format: 'arff', padded }, start };
  const places = new Int32Array(attributes.length).fill(-1);
  for (const [column, at] of kept.entries()) places[at] = column;
  const hashes = Uint32Array.from(attributes, (attribute) => hashText(attribute.name));
  return {
    source: { ...source, sparse: SPARSE_CELLS, labelColumn: places[sparse.label] },
    syntax: { format: 'sparse', dialect: 'arff', padded, columns: places, hashes },
    start,
  };
}
