/** Draws a plot as a vector PDF with its font embedded, as publishers require. */
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import PDFDocument from 'pdfkit';
import svgToPdf from 'svg-to-pdfkit';
import { UserError } from '../../core/support/errors.js';
import { codePoint, oneLine } from '../model.js';
import { FONT_SIZE, type Plot, type Typeface } from './plot.js';
import { drawSvg } from './svg.js';

/** It has Latin, Greek, Cyrillic and a few more scripts. */
const DEFAULT_FONT = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf');
const POINTS_PER_PIXEL = 72 / 96;
/** PDFKit lays a line out in one direction, so it would reverse either these letters or their neighbours. */
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

function openDocument(title: string, font: string): PDFKit.PDFDocument {
  // With a fixed date, one result always gives the same file.
  const info = { Title: oneLine(title), Creator: 'wescatter', CreationDate: new Date(0) };
  try {
    return new PDFDocument({ autoFirstPage: false, font, info });
  } catch (error) {
    throw new UserError(`Cannot use ${font} as a font: ${(error as Error).message}.`, 'a .ttf or .otf file');
  }
}

/** A character that cannot be drawn is written as its code point, and its text is added to `replaced`. */
function typefaceOf(document: PDFKit.PDFDocument, replaced: Set<string>): Typeface {
  const glyphs: { hasGlyphForCodePoint(code: number): boolean } = Reflect.get(document, '_font').font;
  return {
    width: (text) => document.fontSize(FONT_SIZE).widthOfString(text),
    printable(name) {
      const text = oneLine(name).normalize();
      const isMixed = /[\p{sc=Latin}\d]/u.test(text);
      const canDraw = (character: string): boolean =>
        glyphs.hasGlyphForCodePoint(character.codePointAt(0) ?? 0) && !(isMixed && RIGHT_TO_LEFT.test(character));
      const printed = Array.from(text, (character) => (canDraw(character) ? character : codePoint(character))).join('');
      if (printed !== text) replaced.add(text);
      return printed;
    },
  };
}

export async function drawPdf(plot: Plot, replaced: Set<string>, font = DEFAULT_FONT): Promise<Uint8Array> {
  const document = openDocument(plot.title, font);
  const svg = await drawSvg(plot, typefaceOf(document, replaced));
  const [, width, height] = (/viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? []).map(Number);
  document.addPage({ size: [width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL], margin: 0 });
  svgToPdf(document, svg, 0, 0, { fontCallback: () => font });
  document.end();
  return buffer(document);
}
