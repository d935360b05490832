/** The style of a learner's line. Dashes and markers tell the lines apart in greyscale too. */
import { type Channels, type Layer, LINE_HEIGHT, linesOf, type Panel, type Typeface, WIDTH } from './plot.js';

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and then others. */
const COLOURS = '#0072b2 #d55e00 #009e73 #cc79a7 #222222 #e69f00 #56b4e9 #7b3294 #8c510a #808000 #a50f15'.split(' ');
const DASHES = [[], [5, 2], [1.5, 1.5], [6, 2, 1.5, 2], [3, 3], [9, 2], [1.5, 3.5]];
const SHAPES = ['circle', 'square', 'triangle-up', 'diamond', 'triangle-down', 'cross'];
const SAMPLE_WIDTH = 26;

export interface SeriesStyle {
  colour: string;
  line: Channels;
  /** Null for a line without markers. */
  marker: Channels | null;
}

/** The lengths of the three lists have no common factor, so the first 462 styles all differ. */
export function seriesStyle(index: number): SeriesStyle {
  const colour = COLOURS[index % COLOURS.length];
  const isHollow = (index + Math.floor(index / SHAPES.length)) % 2 === 1;
  return {
    colour,
    line: { stroke: colour, strokeWidth: 1.2, strokeDash: DASHES[index % DASHES.length], strokeJoin: 'round' },
    marker: {
      shape: SHAPES[index % SHAPES.length],
      size: 28,
      stroke: colour,
      strokeWidth: 1,
      fill: isHollow ? '#fff' : colour,
    },
  };
}

/** A sample of each line with its name, in as many columns as fit under a plot. */
export function legendPanel(entries: { name: string; style: SeriesStyle }[], typeface: Typeface): Panel {
  const widest = Math.max(...entries.map(({ name }) => typeface.width(typeface.printable(name)))) + SAMPLE_WIDTH + 12;
  const left = -30;
  const columns = Math.max(1, Math.floor((WIDTH - left) / widest));
  let bottom = 0;
  const layers = entries.flatMap(({ name, style }, at): Layer[] => {
    const text = linesOf(name, WIDTH - left - SAMPLE_WIDTH - 4, typeface);
    if (at % columns === 0) bottom += LINE_HEIGHT * text.length;
    const [x, y] = [left + ((at % columns) * (WIDTH - left)) / columns, bottom - LINE_HEIGHT * (text.length - 0.5)];
    return [
      { type: 'rule', items: [{ x, x2: x + SAMPLE_WIDTH, y }], style: style.line },
      { type: 'symbol', items: style.marker ? [{ x: x + SAMPLE_WIDTH / 2, y }] : [], style: { ...style.marker } },
      { type: 'text', items: [{ x: x + SAMPLE_WIDTH + 4, y, text }], style: { baseline: 'middle' } },
    ];
  });
  return { height: bottom, layers };
}
