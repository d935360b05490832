/** Lines that can be told apart in greyscale, and where they overlap. */
import type { GridLayout } from '../analysis/layout.js';
import type { Layer, Panel, Plot, Scale, Typeface } from '../drawing/plot.js';
import { type SeriesStyle, seriesStyle } from '../drawing/series.js';
import type { Table } from '../model.js';
import type { Estimate } from './scores.js';

/** A line with more points than this marks only about this many. */
const MOST_MARKERS = 7;

/** One learner's line. It has a gap where a point has no estimate. */
export interface Series {
  name: string;
  style: SeriesStyle;
  points: { x: number | string; estimate?: Estimate }[];
}

/** A learner has the same colour, dashes and marker in every chart of a report. */
export function seriesOf({ columns }: GridLayout, name: string, points: Series['points']): Series[] {
  return points.some(({ estimate }) => estimate) ? [{ name, style: seriesStyle(columns.indexOf(name)), points }] : [];
}

export function estimatesIn({ points }: Pick<Series, 'points'>): (Estimate & { x: number | string })[] {
  return points.flatMap(({ x, estimate }) => (estimate ? { x, ...estimate } : []));
}

export function extremes(series: Series[]): number[] {
  return series.flatMap(estimatesIn).flatMap(({ low, high }) => [low, high]);
}

export function lineLayers(series: Series[], interpolate = 'linear'): Layer[] {
  return series.map(({ style, points }) => ({
    type: 'line',
    items: points.map(({ x, estimate }) => ({ x, y: estimate?.mean ?? 0, defined: estimate !== undefined })),
    style: { ...style.line, interpolate },
  }));
}

/**
 * The range of the vertical axis. It covers all means. It covers the bands too, but only so far that the lines keep
 * half of the plot's height.
 */
export function rangeOfLines(series: Series[]): number[] {
  const span = (values: number[]): number[] => [Math.min, Math.max].map((pick) => values.reduce((a, b) => pick(a, b)));
  const [least, most] = span(series.flatMap(estimatesIn).map(({ mean }) => mean));
  const [low, high] = span(extremes(series));
  const room = (most - least) / 2 || Number.POSITIVE_INFINITY;
  return [Math.max(low, least - room), Math.min(high, most + room)];
}

/** More bands than this would hide the lines. */
export const MOST_BANDS = 4;

/** A band stops at the edge of the plot. Several bands are paler, so that the lines show where the bands overlap. */
export function bandLayers(series: Series[], { domain }: Scale): Layer[] {
  if (series.length > MOST_BANDS) return [];
  const inside = (y = 0): number => Math.max(Number(domain[0]), Math.min(Number(domain[1]), y));
  return series
    .filter((line) => estimatesIn(line).some(({ low, high }) => low < high))
    .map(({ style, points }) => ({
      type: 'area',
      items: points.map(({ x, estimate }) => ({
        x,
        y: inside(estimate?.low),
        y2: inside(estimate?.high),
        defined: !!estimate,
      })),
      style: { fill: style.colour, fillOpacity: Math.min(0.14, 0.3 / series.length) },
    }));
}

/** Each line has its markers at other places, so that a line that another covers still shows. */
export function staggeredMarkers(series: Series[]): Layer[] {
  return series.map(({ style, points }, index) => {
    const step = Math.ceil(points.length / MOST_MARKERS);
    const offset = Math.floor((step * (index + 0.5)) / series.length);
    const isAlone = (at: number): boolean => !points[at - 1]?.estimate && !points[at + 1]?.estimate;
    const marked = points.filter((_, at) => at % step === offset || isAlone(at));
    const items = estimatesIn({ points: marked }).map(({ x, mean }) => ({ x, y: mean }));
    return { type: 'symbol', items, style: { ...style.marker } };
  });
}

/** Every line's value at one place, for hovering. */
export function valuesAt(series: Series[], x: number | string): string[] {
  return series.flatMap(({ name, points }) => {
    const estimate = points.find((point) => point.x === x)?.estimate;
    return estimate ? `${name}: ${estimate.text}` : [];
  });
}

export function pointsOf(series: Series[]): Panel['points'] {
  return series.flatMap((line) =>
    estimatesIn(line).map(({ x, mean, low, high }) => ({ line: line.name, x, mean, low, high })),
  );
}

/** The numbers behind a chart's lines. Undefined for a chart without lines. */
export function numbersOf(plot: Plot, typeface: Typeface): Table | undefined {
  const panels = plot.panels(typeface).filter(({ points }) => points);
  const rows = panels.flatMap(({ points = [], x: across, y }) =>
    points.map(({ line, x, mean, low, high }) => [
      { text: line },
      { text: String(y?.axis?.title) },
      across?.type === 'utc'
        ? { text: new Date(x).toISOString() }
        : { text: String(x), value: typeof x === 'number' ? x : undefined },
      ...[mean, low, high].map((value) => ({ text: '', value })),
    ]),
  );
  const columns = ['Line', 'Figure', String(panels.at(-1)?.x?.axis?.title), 'Mean', 'Low', 'High'].map((text) => ({
    text,
  }));
  return rows.length > 0 ? { name: plot.subject, title: plot.title, columns, rows, caption: [] } : undefined;
}
