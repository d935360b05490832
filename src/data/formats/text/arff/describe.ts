import { UserError } from '../../../../core/support/errors.js';
import { type Cell, PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import { type Declaration, SAMPLE_ROWS, type SourceStart } from '../../../table/columns/row-source.js';
import { quoted, weightsNotice } from '../../../wording.js';
import type { Bytes } from '../../bytes/bytes.js';
import { fits } from '../delimited/records.js';
import { Head } from '../head.js';
import type { TextStart } from '../parsing/syntax.js';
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

/** The first rows, dense. Bad rows are left for the parser to report. */
function sampleOf(lines: string[], attributes: Attribute[], padded: boolean): Cell[][] {
  const columns = attributes.length;
  const isOpen = ({ type, groups }: Attribute): boolean =>
    type === 'text' || !!groups?.some(({ length }) => length > 1);
  const wanted = Math.max(2, Math.min(attributes.some(isOpen) ? SAMPLE_ROWS : FEW_ROWS, SAMPLE_CELLS / columns));
  const sample: Cell[][] = [];
  for (let at = 0; at < lines.length && sample.length < wanted; at++) {
    try {
      const row = arffRow(lines[at], columns, padded);
      if (!Array.isArray(row)) sample.push(attributes.map((_, column) => row.get(column) ?? '0'));
      else if (fits(row, columns)) sample.push(row);
    } catch {
      break;
    }
  }
  return sample;
}

export async function describeArff(bytes: Bytes): Promise<TextStart> {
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
  const sample = sampleOf(lines.slice(data + 1), attributes, padded);
  const source: SourceStart = {
    name,
    names: attributes.map((attribute) => attribute.name),
    header: null,
    declarations: attributes.map(({ type, groups }, column) =>
      groups
        ? categoriesOf(
            groups,
            sample.map((row) => row[column]),
            padded,
          )
        : type,
    ),
    timePatterns: new Map(
      attributes.flatMap(({ timePattern }, column) => (timePattern ? [[column, timePattern]] : [])),
    ),
    sample,
    numbers: PLAIN_NUMBERS,
    notices: lines.slice(data + 1).some((line) => WEIGHT.test(line)) ? [weightsNotice(name)] : [],
  };
  return { source, syntax: { format: 'arff', padded }, start };
}
