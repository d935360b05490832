/** Draws a plot as a vector PDF with its font embedded, as publishers require. */
import { createRequire } from 'node:module';
import { buffer } from 'node:stream/consumers';
import { openSync } from 'fontkit';
import PDFDocument from 'pdfkit';
import svgToPdf from 'svg-to-pdfkit';
import { UserError } from '../../core/support/errors.js';
import { codePoint, oneLine } from '../model.js';
import { FONT_SIZE, type Plot, type Typeface } from './plot.js';
import { drawSvg } from './svg.js';

/** It has Latin, Greek, Cyrillic and a few more scripts. */
const DEFAULT_FONT = createRequire(import.meta.url).resolve('dejavu-fonts-ttf/ttf/DejaVuSansCondensed.ttf');
const FONT_NAME = 'figure';
const POINTS_PER_PIXEL = 72 / 96;
/** PDFKit lays a line out in one direction, so it would reverse either these letters or their neighbours. */
const RIGHT_TO_LEFT = /[\p{sc=Arabic}\p{sc=Hebrew}\p{sc=Syriac}\p{sc=Thaana}\p{sc=Nko}]/u;

/** A collection (.ttc) holds several fonts, of which PDFKit must be told one. */
function firstInCollection(font: string): string | undefined {
  const opened = openSync(font);
  return 'fonts' in opened ? (opened.fonts[0].postscriptName ?? undefined) : undefined;
}

function openDocument({ title, caption }: Plot, font: string): PDFKit.PDFDocument {
  // With a fixed date, one result always gives the same file.
  const info = {
    Title: oneLine(title),
    Subject: oneLine(caption.join(' ')),
    Creator: 'wescatter',
    CreationDate: new Date(0),
  };
  const document = new PDFDocument({ autoFirstPage: false, font: '', info });
  return document.registerFont(FONT_NAME, font, firstInCollection(font)).font(FONT_NAME);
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

async function drawIn(font: string, plot: Plot, replaced: Set<string>): Promise<Uint8Array> {
  const document = openDocument(plot, font);
  const svg = await drawSvg(plot, typefaceOf(document, replaced));
  const [, width, height] = (/viewBox="0 0 ([\d.]+) ([\d.]+)"/.exec(svg) ?? []).map(Number);
  document.addPage({ size: [width * POINTS_PER_PIXEL, height * POINTS_PER_PIXEL], margin: 0 });
  svgToPdf(document, svg, 0, 0, { fontCallback: () => FONT_NAME });
  document.end();
  return buffer(document);
}

/** A damaged font may fail at any step, from opening it to embedding it. */
export async function drawPdf(plot: Plot, replaced: Set<string>, font?: string): Promise<Uint8Array> {
  if (font === undefined) return drawIn(DEFAULT_FONT, plot, replaced);
  try {
    return await drawIn(font, plot, replaced);
  } catch (error) {
    throw new UserError(`Cannot use ${font} as a font: ${(error as Error).message}.`, 'a .ttf, .otf or .ttc file');
  }
}
