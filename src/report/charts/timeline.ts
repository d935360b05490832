/** The horizontal axis of a chart that follows a stream, with the true drifts and the learners' alarms on it. */
import type { RunResult } from '../../core/result.js';
import { distinct, piecesOf } from '../../core/support/collections.js';
import { whole } from '../../core/support/wording.js';
import { alarmRows } from '../analysis/records.js';
import { hoverLayer, type Layer, type Panel, type Scale, type Typeface } from '../drawing/plot.js';
import { legendPanel, type SeriesStyle } from '../drawing/series.js';
import { bandLayers, lineLayers, pointsOf, type Series, staggeredMarkers, valuesAt } from './lines.js';

const DRIFT: SeriesStyle = {
  colour: '#888',
  line: { stroke: '#000', strokeWidth: 2.5, strokeOpacity: 0.25 },
  marker: null,
};
/** The height of one learner's row of alarms. */
const ALARM_ROW_HEIGHT = 7;
const MOST_HOVER_AREAS = 100;

export interface Timeline {
  scale: Scale;
  /** Where a row, counted from 0, lies on the scale. */
  place(row: number): number;
  /** A place in words. */
  text(x: number): string;
}

/**
 * Finds the place of any row by linear interpolation between known pairs of row and place, and extrapolates beyond the
 * ends.
 */
export function interpolation(anchors: [row: number, x: number][]): (row: number) => number {
  return (row) => {
    const at = Math.max(
      0,
      Math.min(
        anchors.length - 2,
        anchors.findLastIndex(([start]) => start <= row),
      ),
    );
    const [[fromRow, from], [toRow, to] = anchors[at]] = anchors.slice(at, at + 2);
    return toRow === fromRow ? from : from + ((to - from) * (row - fromRow)) / (toRow - fromRow);
  };
}

/** An axis of dates and times. Undefined unless the records have at least two different times. */
export function timeTimeline(records: { start: number; rows: number; time?: string }[]): Timeline | undefined {
  const anchors = records.flatMap(({ start, time }): [number, number][] => (time ? [[start, Date.parse(time)]] : []));
  if (distinct(anchors.map(([, time]) => time)).length < 2) return undefined;
  const place = interpolation(anchors);
  const { start, rows } = records[records.length - 1];
  const format = { date: '%b %d', week: '%b %d', month: '%b', quarter: '%b', hours: '%H:%M', minutes: '%H:%M' };
  const domain = [anchors[0][1], place(start + rows)];
  const day = (x: number): string => new Date(x).toISOString().slice(0, 10);
  return {
    scale: {
      type: 'utc',
      domain,
      axis: { title: `Time (UTC), from ${day(domain[0])}`, tickCount: 4, labelFlush: true, format },
    },
    place,
    text: (x) => new Date(x).toISOString().slice(0, 19),
  };
}

export function countTimeline(title: string, domain: number[], place: Timeline['place']): Timeline {
  const format = domain[1] >= 100_000 ? '~s' : ',d';
  const axis = { title, tickMinStep: 1, tickCount: 4, labelFlush: true, labelOverlap: 'parity', format };
  return { scale: { domain, axis }, place, text: (x) => `${title} ${whole(x)}` };
}

/** A chart along a stream: one or more sets of lines over one timeline. */
export interface TimelineChart {
  timeline: Timeline;
  /** For each learner's name, the run whose alarms are marked. */
  runs: Map<string, RunResult>;
  panels: { series: Series[]; y: Scale; height: number; interpolate?: string }[];
}

function placesOf({ scale: { domain }, place }: Timeline, rows: number[]): number[] {
  return distinct(rows.map(place)).filter((x) => x >= Number(domain[0]) && x <= Number(domain[1]));
}

function driftRows({ runs }: Pick<TimelineChart, 'runs'>): number[] {
  return distinct([...runs.values()].flatMap(({ stream }) => stream.drifts ?? []));
}

/** Above the plot, a row of markers for each learner that raised an alarm. */
function alarmPanels({ timeline, runs }: TimelineChart, series: Series[]): Panel[] {
  const alarmLines = series.flatMap(({ name, style }) => {
    const run = runs.get(name);
    const places = run ? placesOf(timeline, alarmRows(run)) : [];
    return places.length > 0 ? { name, style, places } : [];
  });
  const height = ALARM_ROW_HEIGHT * alarmLines.length;
  const layers = alarmLines.flatMap(({ name, style, places }, at): Layer[] => {
    const y = ALARM_ROW_HEIGHT * (at + 0.5);
    const hovered = places.slice(0, MOST_HOVER_AREAS);
    return [
      { type: 'symbol', items: places.map((x) => ({ x, y })), style: { ...style.marker, size: 18 } },
      hoverLayer(
        hovered.map((x) => ({
          xc: x,
          yc: y,
          width: ALARM_ROW_HEIGHT,
          height: ALARM_ROW_HEIGHT,
          lines: [`Alarm of ${name}`, timeline.text(x)],
        })),
      ),
    ];
  });
  const label: Layer = {
    type: 'text',
    items: [{ text: 'Alarms' }],
    style: { x: -4, y: height / 2, align: 'right', baseline: 'middle' },
  };
  return alarmLines.length > 0
    ? [{ height, gap: 9, x: { ...timeline.scale, axis: undefined }, layers: [label, ...layers] }]
    : [];
}

/** Vertical strips, each of which shows every line's value at one place. */
function hoverStrips({ scale: { domain }, text }: Timeline, series: Series[], height: number): Layer {
  const all = distinct(series.flatMap(({ points }) => points.map(({ x }) => Number(x)))).sort((a, b) => a - b);
  const places = piecesOf(all, Math.ceil(all.length / MOST_HOVER_AREAS)).map(([first]) => first);
  const edges = [domain[0], ...places.slice(1).map((x, at) => (places[at] + x) / 2), domain[1]];
  return hoverLayer(
    places.map((x, at) => ({
      x: edges[at],
      x2: edges[at + 1],
      y: 0,
      y2: height,
      lines: [text(x), ...valuesAt(series, x)],
    })),
    'y',
  );
}

export function timelinePanels(chart: TimelineChart, typeface: Typeface): Panel[] {
  const { timeline, panels } = chart;
  const drifts = placesOf(timeline, driftRows(chart));
  const learners = [...new Map(panels.flatMap(({ series }) => series.map((line) => [line.name, line]))).values()];
  const plots = panels.map(({ series, y, height, interpolate }, at): Panel => {
    const isLast = at === panels.length - 1;
    const layers: Layer[] = [
      { type: 'rule', items: drifts.map((x) => ({ x })), style: { ...DRIFT.line, y: 0, y2: height } },
      ...bandLayers(series, y),
      ...lineLayers(series, interpolate),
      ...staggeredMarkers(series),
      hoverStrips(timeline, series, height),
    ];
    const axis = isLast ? timeline.scale.axis : { ...timeline.scale.axis, title: undefined, labels: false };
    return { height, gap: isLast ? 38 : 14, x: { ...timeline.scale, axis }, y, layers, points: pointsOf(series) };
  });
  const legend = [...learners, ...(drifts.length > 0 ? [{ name: 'True drift', style: DRIFT }] : [])];
  return [...alarmPanels(chart, learners), ...plots, legendPanel(legend, typeface)];
}

export function driftCaption(runs: TimelineChart['runs']): string[] {
  const alarmed = [...runs.values()].find((run) => alarmRows(run).length > 0);
  return [
    ...(driftRows({ runs }).length > 0 ? ['Grey vertical lines mark the true drifts.'] : []),
    alarmed
      ? `Markers above the plot show when each learner raised a drift alarm, with seed ${alarmed.protocol.seed}.`
      : 'No learner raised a drift alarm.',
  ];
}
