import { UserError } from '../../../../core/support/errors.js';
import type { Engine } from '../../../../engines/engine.js';
import { PLAIN_NUMBERS } from '../../../table/cells/cells.js';
import { faultAt, RowFault } from '../../../table/cells/fault.js';
import { type Declaration, type RowSource, SAMPLE_ROWS } from '../../../table/columns/row-source.js';
import { quoted } from '../../../wording.js';
import type { Bytes } from '../../bytes/bytes.js';
import { fits } from '../delimited/records.js';
import { Head } from '../head.js';
import { type Body, textBlocks } from '../parsing/text-blocks.js';
import { arffGroups, arffRow, arffTokens, isMark } from './rows.js';

const DATA_LINE = /^[ \t]*@data\b/im;
const TYPES = new Map<string, Declaration | undefined>([
  ['numeric', 'numeric'],
  ['real', 'numeric'],
  ['integer', 'numeric'],
  ['string', undefined],
  ['date', 'unusable'],
]);

export function isArff(text: string): boolean {
  return /^\s*@(relation|attribute)\b/i.test(/^[ \t]*[^%\s].*/m.exec(text)?.[0] ?? '');
}

interface Attribute {
  name: string;
  declaration: Declaration | undefined;
}

/** The attribute that a line of the header declares, if it does. */
function attributeIn(line: string): Attribute[] {
  if (/^\s*(@relation\b|%|$)/i.test(line)) return [];
  const [keyword, name, type, ...rest] = arffTokens(line);
  if (String(keyword).toLowerCase() !== '@attribute' || typeof name !== 'string' || type === undefined) {
    throw new RowFault(`${quoted(line)} declares no attribute.`, '@attribute NAME TYPE, and @data above the rows');
  }
  if (isMark(type, '{')) {
    const values = arffGroups(rest).filter((group) => group.length > 0);
    return [
      { name, declaration: [...new Set(values.length === 1 ? values[0] : values.map((group) => group.join(' ')))] },
    ];
  }
  const key = String(type).toLowerCase();
  if (TYPES.has(key)) return [{ name, declaration: TYPES.get(key) }];
  throw new RowFault(`the type ${quoted(key)} cannot be read.`, 'numeric, a list of values in braces, string or date');
}

/** The first rows, dense. Rows at fault are left for the parser to report. */
function sampleOf(lines: string[], attributes: Attribute[]): string[][] {
  const columns = attributes.length;
  const wanted = attributes.some(({ declaration }) => !declaration) ? Math.min(SAMPLE_ROWS, 1e6 / columns) : 2;
  const sample: string[][] = [];
  for (let at = 0; at < lines.length && sample.length < wanted; at++) {
    try {
      const row = arffRow(lines[at], columns);
      if (!Array.isArray(row)) sample.push(attributes.map((_, column) => row.get(column) ?? '0'));
      else if (fits(row, columns)) sample.push(row);
    } catch {
      break;
    }
  }
  return sample;
}

export async function openArff(bytes: Bytes, engine: Engine): Promise<RowSource> {
  const { name } = bytes;
  const head = await Head.of(bytes, (text) => DATA_LINE.test(text.slice(0, text.length / 2)));
  const lines = head.text.split('\n');
  const data = lines.findIndex((line) => DATA_LINE.test(line));
  if (data < 0) throw new UserError(`${name} has no @data line.`, 'check whether the file is cut off');
  const body: Body = { bytes, syntax: { format: 'arff' }, start: head.after(data + 1) };
  const attributes = lines.slice(0, data).flatMap((line, at) => {
    try {
      return attributeIn(line);
    } catch (error) {
      throw faultAt(`${name}, line ${at + 1}`, error as RowFault);
    }
  });
  if (attributes.length === 0) throw new UserError(`${name} declares no attributes.`);
  return {
    name,
    names: attributes.map((attribute) => attribute.name),
    header: null,
    declarations: attributes.map(({ declaration }) => declaration),
    sample: sampleOf(lines.slice(data + 1), attributes),
    numbers: PLAIN_NUMBERS,
    notices: [],
    blocks: (layout, limit) => textBlocks(body, layout, limit, engine),
  };
}
