/** Draws a plot with Vega. */
import * as vega from 'vega';
import { sum } from '../../core/support/arrays.js';
import { markupText } from '../formats/escaping.js';
import { oneLine } from '../model.js';
import { FONT_SIZE, type Layer, LINE_HEIGHT, type Panel, type Plot, type Typeface, WIDTH } from './plot.js';

const FONT = 'Helvetica, Arial, "DejaVu Sans Condensed", sans-serif';
const TEXT = { font: FONT, fontSize: FONT_SIZE, lineHeight: LINE_HEIGHT, fill: '#000' };
const AXIS = {
  aria: false,
  labelFont: FONT,
  titleFont: FONT,
  labelFontSize: FONT_SIZE,
  titleFontSize: FONT_SIZE,
  titleFontWeight: 'normal',
  labelLimit: 0,
  labelOverlap: 'greedy',
  labelSeparation: 5,
  tickSize: 3,
  tickColor: '#555',
  domainColor: '#555',
  gridColor: '#e4e4e4',
  gridWidth: 0.6,
};

function letterWidth(letter: string): number {
  if (/[ .,:;'|()fijlrt-]/.test(letter)) return 0.33;
  if (/[mwMW%@]|[^\x20-\u04ff]/.test(letter)) return 1;
  return /[\p{Lu}=]/u.test(letter) ? 0.74 : 0.58;
}

/** A browser draws an SVG in whichever font it has, so these widths are estimates. */
export const BROWSER_TYPEFACE: Typeface = {
  width: (text) => FONT_SIZE * sum(Array.from(text, letterWidth)),
  printable: oneLine,
};

function markOf({ type, items, style, pixels, shift }: Layer, panel: Panel, data: string): unknown {
  const shared = Object.entries({ ...(type === 'text' && TEXT), ...style }).map(([key, value]) => [key, { value }]);
  const perItem = Object.keys(items[0]).map((field) => {
    const direction = /^([xy])[2c]?$/.exec(field)?.[1] as 'x' | 'y' | undefined;
    const isScaled = direction && panel[direction] && !pixels?.includes(direction);
    return [field, isScaled ? { field, scale: direction, offset: direction === 'x' ? shift : undefined } : { field }];
  });
  return { type, from: { data }, encode: { enter: Object.fromEntries([...shared, ...perItem]) } };
}

function groupOf(panel: Panel, top: number): unknown {
  const { width = WIDTH, height } = panel;
  const layers = panel.layers.filter(({ items }) => items.length > 0);
  const scales = (['x', 'y'] as const).flatMap((name) => (panel[name] ? { name, ...panel[name] } : []));
  return {
    type: 'group',
    encode: { enter: { y: { value: top }, width: { value: width }, height: { value: height } } },
    signals: Object.entries({ width, height }).map(([name, value]) => ({ name, value })),
    data: layers.map(({ items }, at) => ({ name: `layer${at}`, values: items })),
    scales: scales.map(({ axis: _axis, ...scale }) => ({
      ...scale,
      ...(scale.type !== 'point' && { zero: false }),
      range: scale.name === 'x' ? [0, width] : [height, 0],
    })),
    axes: scales.flatMap(({ name, axis }) =>
      axis ? { scale: name, orient: name === 'x' ? 'bottom' : 'left', ...axis } : [],
    ),
    marks: layers.map((layer, at) => markOf(layer, panel, `layer${at}`)),
  };
}

async function toSvg(panels: Panel[], typeface: Typeface): Promise<string> {
  // Without a canvas, Vega takes every letter for a wide one.
  Reflect.get(vega, 'textMetrics').width = ({ fontSize = FONT_SIZE }, text: unknown): number =>
    (typeface.width(String(text ?? '')) * fontSize) / FONT_SIZE;
  const tops = panels.map((_, at) => sum(panels.slice(0, at).map(({ height, gap = 0 }) => height + gap)));
  const marks = panels.map((panel, at) => groupOf(panel, tops[at]));
  const spec = { width: 1, height: 1, padding: 2, background: '#fff', config: { axis: AXIS }, marks };
  const view = new vega.View(vega.parse(spec as vega.Spec), { renderer: 'none' });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}

const ARIA_ROLES = / (role|aria-roledescription|aria-hidden)="[^"<>]*"(?=[^<>]*>)/g;

/** For a file. The title and the caption are the picture's metadata, and are not drawn. */
export async function drawSvg(plot: Plot, typeface = BROWSER_TYPEFACE): Promise<string> {
  const panels = plot.panels(typeface).map((panel) => ({
    ...panel,
    layers: panel.layers.filter(({ items }) => !items[0]?.description),
  }));
  const metadata = `<title>${markupText(plot.title)}</title><desc>${markupText(plot.caption.join(' '))}</desc>`;
  return (await toSvg(panels, typeface)).replace(ARIA_ROLES, '').replace('>', () => `>${metadata}`);
}

/** Across a whole page, at which the text keeps about its size. */
function widened(panel: Panel): Panel {
  const { x } = panel;
  return x ? { ...panel, width: 3.3 * WIDTH, x: { ...x, axis: x.axis && { ...x.axis, tickCount: 10 } } } : panel;
}

/** For a page. A browser shows a shape's `title` element on hover, with no script. */
export async function drawHoverSvg(plot: Plot, isWide = false): Promise<string> {
  const panels = plot.panels(BROWSER_TYPEFACE).map((panel) => (isWide ? widened(panel) : panel));
  const svg = await toSvg(panels, BROWSER_TYPEFACE);
  return svg
    .replace(ARIA_ROLES, '')
    .replace(/<path aria-label="([^"]*)"([^>]*)\/>/g, '<path class="hover"$2><title>$1</title></path>');
}
