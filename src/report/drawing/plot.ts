/** A chart before it is drawn. Lengths are in pixels, of which 96 make an inch. */
import { oneLine } from '../model.js';

/** With the axis labels beside it, a plot of this width fills one column of a two-column paper: 3.4 inches. */
export const WIDTH = 276;
export const HEIGHT = 165;
/** 8.25 points. */
export const FONT_SIZE = 11;
export const LINE_HEIGHT = 13;

/** Vega's visual channels, such as `x`, `stroke` or `text`. `description` is the text that is shown on hover. */
export type Channels = Record<string, unknown>;

export interface Layer {
  type: 'line' | 'area' | 'symbol' | 'rule' | 'rect' | 'text';
  /** Users' text goes here only, so that Vega takes it as data. All items have the same channels. */
  items: Channels[];
  /** What all items share. Its positions are in pixels. */
  style?: Channels;
  /** The directions in which the items' positions are pixels, although the panel has a scale. */
  pixels?: 'x' | 'y' | 'xy';
  /** Pixels to move it to the right. */
  shift?: number;
}

export interface Scale {
  type?: 'linear' | 'log' | 'utc' | 'point';
  domain: (number | string)[];
  /** Pixels left free at each end; for a point scale, steps. */
  padding?: number;
  /** Properties of its Vega axis, if it has one. */
  axis?: Record<string, unknown>;
}

export interface Panel {
  /** Default: WIDTH. */
  width?: number;
  height: number;
  x?: Scale;
  y?: Scale;
  layers: Layer[];
  /** The points of its lines, for saving as numbers. */
  points?: { line: string; x: number | string; mean: number; low: number; high: number }[];
  /** The room to leave under it, for its axis. */
  gap?: number;
}

export interface Plot {
  /** What it shows, in the words that its file is named after. */
  subject: string;
  title: string;
  caption: string[];
  /** From top to bottom. It is called only if the plot is drawn. */
  panels(text: Typeface): Panel[];
}

/** What a plot must know about the font that it is drawn in. */
export interface Typeface {
  /** At FONT_SIZE. */
  width(text: string): number;
  /** The text on one line, in characters that the font has. */
  printable(text: string): string;
}

/** A name on as many lines as it needs. Nothing is cut off, as long names often differ only at their ends. */
export function linesOf(name: string, width: number, typeface: Typeface): string[] {
  const lines = [''];
  const words = typeface.printable(name).split(/(?<=[ ,:/_-])/);
  for (const piece of words.flatMap((word) => (typeface.width(word) > width ? [...word] : word))) {
    const last = lines.length - 1;
    if (lines[last] === '' || typeface.width((lines[last] + piece).trimEnd()) <= width) lines[last] += piece;
    else lines.push(piece);
  }
  return lines.map((line) => line.trimEnd());
}

/** Invisible rectangles that show their `lines` on hover. Only a page has them. */
export function hoverLayer(areas: (Channels & { lines: string[] })[], pixels?: Layer['pixels']): Layer {
  const items = areas.map(({ lines, ...area }) => ({ ...area, description: lines.map(oneLine).join('\n') }));
  return { type: 'rect', items, pixels };
}
