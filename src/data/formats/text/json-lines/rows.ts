import type { Cell } from '../../../table/cells/cells.js';
import { RowFault } from '../../../table/cells/fault.js';
import { quoted } from '../../../wording.js';

type JsonObject = Record<string, unknown>;

/** An empty line, a comment, or the fence of a Markdown block. */
export const NO_ROW = /^\s*($|#|\/\/|```)/;
const MAX_DEPTH = 8;
/** A file can have another key in every row, so only this many are named for each piece of it. */
const MOST_NOTICES = 5;
const LONG_WHOLE_NUMBER = /[:,[]\s*-?\d{16}/;
/** A string, a whole number that float64 may not hold, or what Python writes for a number that JSON lacks. */
const TOKEN = /"(?:[^"\\]|\\.)*"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])|-?(?:NaN|Infinity)/g;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Puts quotes around the numbers that JSON.parse would round or refuse. */
const withSafeNumbers = (line: string): string =>
  line.replace(TOKEN, (token) => (token[0] === '"' ? token : token.endsWith('NaN') ? 'null' : `"${token}"`));

/** Undefined for a line that holds no row. */
export function objectIn(line: string): JsonObject | undefined {
  const plain = LONG_WHOLE_NUMBER.test(line) ? undefined : parsed(line);
  if (plain === undefined && NO_ROW.test(line)) return undefined;
  const value = plain ?? parsed(withSafeNumbers(line.trim()));
  if (isObject(value)) return value;
  throw new RowFault(
    `${quoted(line)} is not a JSON object.`,
    'one whole object on each line; if this is the last, the file may be cut off',
  );
}

/** Visits an object's values. Those of a nested object get keys such as "user.age". */
export function visitValues(
  object: JsonObject,
  visit: (key: string, value: unknown) => void,
  prefix = '',
  depth = 0,
): void {
  for (const key in object) {
    const value = object[key];
    if (isObject(value) && depth < MAX_DEPTH) visitValues(value, visit, `${prefix}${key}.`, depth + 1);
    else visit(depth === 0 ? key : prefix + key, value);
  }
}

export function jsonCell(value: unknown): Cell {
  if (typeof value === 'number') return value;
  if (typeof value === 'string') return value.trim();
  if (value === null) return Number.NaN;
  return typeof value === 'object' ? '[...]' : String(value);
}

/** Reads lines into the cells of these keys. A key that a line lacks is missing. Each row overwrites the one before. */
export function jsonRowReader(keys: string[], notice: (text: string) => void): (line: string) => Cell[] {
  const columns = new Map(keys.map((key, column) => [key, column]));
  const cells = keys.map((): Cell => '');
  const unknownKeys = new Set<string>();
  let next = 0;
  function put(key: string, value: unknown): void {
    const column = keys[next] === key ? next : columns.get(key);
    if (column !== undefined) {
      cells[column] = jsonCell(value);
      next = column + 1;
    } else if (value !== null && unknownKeys.size < MOST_NOTICES && !unknownKeys.has(key)) {
      unknownKeys.add(key);
      notice(`Left out the key ${quoted(key)}, which the first rows do not have. To use it, give it in the first row.`);
    }
  }
  return (line) => {
    const object = objectIn(line);
    if (!object) return [];
    cells.fill(Number.NaN);
    next = 0;
    visitValues(object, put);
    return cells;
  };
}

/** A replacement can name 99 groups. */
const MOST_KEYS = 99;
const VALUE = String.raw`(-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?|"[^"\\,\x00-\x1f]*"|true|false|null)`;

const keyPattern = (key: string): string =>
  Buffer.from(JSON.stringify(key))
    .toString('latin1')
    .replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/**
 * Drops the keys and braces, so that the scanner kernel can read the values. That works for a line which has just these
 * keys in this order, with simple values. Any other line becomes empty cells, which `flatCell` refuses.
 * Undefined if the first line is of that other kind.
 */
export function flattened(bytes: Buffer, keys: string[]): Buffer | undefined {
  if (keys.length < 2 || keys.length > MOST_KEYS) return undefined;
  const object = String.raw`\{${keys.map((key) => `${keyPattern(key)}: ?${VALUE}`).join(', ?')}\}`;
  const text = bytes.toString('latin1');
  if (!new RegExp(`^${object}`).test(text)) return undefined;
  const values = keys.map((_, at) => `$${at + 1}`).join(',');
  return Buffer.from(text.replace(new RegExp(`^(?:${object}|.+)$`, 'gm'), values), 'latin1');
}

/** The cell that `jsonRowReader` would make of a value of a flattened line. */
export function flatCell(text: string): Cell | undefined {
  if (text === '') return undefined;
  if (text[0] === '"') return text.slice(1, -1).trim();
  if (text === 'null') return Number.NaN;
  return /^(true|false|-?\d{16,})$/.test(text) ? text : Number(text);
}
