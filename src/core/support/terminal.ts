/** Users' text on a terminal. */
import stringWidth from 'string-width';

/** What a terminal obeys and does not show: control characters, line separators and direction controls. */
const COMMANDS = /[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

/** Text that a terminal only shows, on one line. A character that it would obey is spelled out, as in `\u001b`. */
export function printable(text: string): string {
  return text.replace(COMMANDS, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

/** The same for text whose line breaks and tabs are meant, such as a quoted stack trace. */
export function printableLines(text: string): string {
  return text.replaceAll('\r\n', '\n').replace(/[^\n\t]+/g, printable);
}

/** How many columns of a terminal the text takes. A Chinese character takes two, and a combining accent none. */
export function widthOf(text: string): number {
  return /^[ -~]*$/.test(text) ? text.length : stringWidth(text);
}

/** Fills the text with spaces up to `width` columns. */
export function aligned(text: string, width: number, side: 'left' | 'right'): string {
  const spaces = ' '.repeat(Math.max(0, width - widthOf(text)));
  return side === 'left' ? text + spaces : spaces + text;
}
