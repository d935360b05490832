import type { Cell } from '../../../table/cells/cells.js';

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
