import { printable } from './terminal.js';

/**
 * A user's text as one CSV cell. What a spreadsheet would run as a formula gets a leading apostrophe; numbers and lone
 * signs do not. A control character that a terminal would obey is spelled out, as in `\u001b`.
 */
export function csvCell(text: string): string {
  const isFormula = /^[=+\-@\t\r]/.test(text) && !/^[+-]((\d+\.?\d*|\.\d+)(e[+-]?\d+)?)?$/i.test(text);
  const safe = (isFormula ? `'${text}` : text).replace(/[^\P{Cc}\t\r\n]/gu, printable);
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
