/** Users' text in HTML, SVG and LaTeX. */
import { codePoint, oneLine } from '../model.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

/** Any text as the content or an attribute of an HTML or SVG element. */
export function markupText(text: string): string {
  return oneLine(text).replace(/[&<>"']/g, (character) => ENTITIES[character]);
}

/** These commands print the right character in LaTeX's default font encoding too. */
const SYMBOLS: Record<string, string> = {
  '\\': '\\textbackslash{}',
  '~': '\\textasciitilde{}',
  '^': '\\textasciicircum{}',
  '<': '\\textless{}',
  '>': '\\textgreater{}',
  '|': '\\textbar{}',
  '"': '\\texttt{\\char34}',
  '`': '\\`{}',
  '↓': '$\\downarrow$',
  '±': '$\\pm$',
};

/** The letters beyond ASCII that pdfLaTeX sets without a package. */
const SAFE_LETTERS = /[À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿ-ăĆ-ďĒ-ėĚ-ĥĨ-ĭİıŁ-ňŌ-ťŨ-űŴ-ž]/u;

function escapedCharacter(character: string): string {
  if (Object.hasOwn(SYMBOLS, character)) return SYMBOLS[character];
  if ('#$%&_{}'.includes(character)) return `\\${character}`;
  // At the start of a row, these would be read as arguments of the line break before it.
  if ('[]*'.includes(character)) return `{${character}}`;
  if (character <= '~' || SAFE_LETTERS.test(character)) return character;
  return `{${codePoint(character)}}`;
}

/** Any text as LaTeX. A character that pdfLaTeX would stop at is written as its code point. */
export function latexText(text: string): string {
  return Array.from(oneLine(text).normalize(), escapedCharacter)
    .join('')
    .replace(/([-',])(?=\1)/g, '$1{}');
}
