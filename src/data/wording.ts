import { sum } from '../core/support/arrays.js';
import { whole } from '../core/support/wording.js';

const QUOTED_CHARACTERS = 60;
const PASTED_CHARACTERS = 2000;
const LISTED_NAMES = 30;

export function sizeText(bytes: number): string {
  if (bytes < 1e6) return `${Math.ceil(bytes / 1e3)} kB`;
  return bytes < 1e9 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

/** Undefined unless the size of every file is known. */
export function downloadSize(files: readonly { bytes?: number }[]): string | undefined {
  return files.every(({ bytes }) => bytes) ? sizeText(sum(files.map(({ bytes = 0 }) => bytes))) : undefined;
}

/** A file's text for a message: in quotes, cut short, and with control characters spelled out. */
export function quoted(text: string): string {
  return JSON.stringify(text.length > QUOTED_CHARACTERS ? `${text.slice(0, QUOTED_CHARACTERS)}...` : text);
}

export function listed(names: readonly string[]): string {
  const more = names.length > LISTED_NAMES ? ` and ${whole(names.length - LISTED_NAMES)} more` : '';
  return names.slice(0, LISTED_NAMES).map(quoted).join(', ') + more;
}

/** A file's text as the value of a flag in a remedy, safe to paste into a shell. */
export function asArgument(text: string): string {
  if (/^[\p{L}\p{N}_./:+-]+$/u.test(text)) return text;
  if (!/\p{Cc}/u.test(text)) return `'${text.replaceAll("'", "'\\''")}'`;
  const escaped = (mark: string): string => Buffer.from(mark).toString('hex').replace(/../g, '\\x$&');
  return `$'${text.replace(/[\p{Cc}'\\]/gu, escaped)}'`;
}

/** A flag with a file's text as its value. Text that is too long to paste has to be changed in the file. */
export function flagWith(flag: string, text: string): string {
  if (text.length > PASTED_CHARACTERS || text.includes('\0')) return 'replace that text in the file';
  return `${flag}${/^-\D/.test(text) ? '=' : ' '}${asArgument(text)}`;
}

/** A column as `--ignore` and its like take it. */
export function columnArgument(name: string, column: number): string {
  return /^\p{L}[\p{L}\p{N}_.-]*$/u.test(name) ? name : String(column + 1);
}

export function weightsNotice(source: string): string {
  return `The rows of ${source} have weights, which are dropped. Every row counts the same.`;
}
