import { findMetric, type Metric } from '../../core/metrics/catalogue.js';
import type { OptionValue } from '../../core/settings/options.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Axis, placeOn } from '../analysis/axes.js';
import { type Case, findAxis, type GridLayout, runsIn, runsOf, settingWords } from '../analysis/layout.js';
import {
  HEIGHT,
  hoverLayer,
  type Layer,
  LINE_HEIGHT,
  linesOf,
  type Panel,
  type Plot,
  type Scale,
  type Typeface,
  WIDTH,
} from '../drawing/plot.js';
import { legendPanel, seriesStyle } from '../drawing/series.js';
import { capitalised } from '../numbers.js';
import { metricCaption } from '../prose/captions.js';
import { metricWords } from '../prose/metric-names.js';
import { estimatesIn, extremes, lineLayers, pointsOf, type Series, valuesAt } from './lines.js';
import { estimate, metricScale, runsCaption } from './scores.js';

/** Positive values that span more than this factor get a logarithmic axis. */
const WIDE_SPAN = 20;
/** The pixels between the markers of learners at one value, so that equal scores do not hide each other. */
const MARKER_SHIFT = 3.5;

/** A second swept option is overlaid, unless that makes more lines than this. */
const MOST_LINES = 12;

const MULTILINE_LABELS = { labels: { update: { text: { signal: "split(datum.value, '\\n')" } } } };

function settingScale(title: string, places: (number | string)[]): Scale {
  if (!places.every((place) => typeof place === 'number'))
    return {
      type: 'point',
      domain: places,
      padding: 0.5,
      axis: { title, labelOverlap: false, encode: MULTILINE_LABELS },
    };
  const [least, most] = [Math.min(...places), Math.max(...places)];
  return {
    type: least > 0 && most > WIDE_SPAN * least ? 'log' : 'linear',
    domain: [least, most],
    padding: 16,
    axis: { title, values: places, format: ',.9~r' },
  };
}

function pointLayers(series: Series[]): Layer[] {
  return series.flatMap((line, at): Layer[] => {
    const points = estimatesIn(line);
    const shift = (at - (series.length - 1) / 2) * Math.min(MARKER_SHIFT, 24 / series.length);
    const intervals = points.filter(({ low, high }) => low < high).map(({ x, low, high }) => ({ x, y: low, y2: high }));
    return [
      { ...lineLayers([line])[0], shift },
      { type: 'rule', items: intervals, style: { stroke: line.style.colour, strokeWidth: 0.8 }, shift },
      { type: 'symbol', items: points.map(({ x, mean }) => ({ x, y: mean })), style: { ...line.style.marker }, shift },
    ];
  });
}

function sweepPanels(metric: Metric, title: string, named: Series[], typeface: Typeface): Panel[] {
  const room = WIDTH / Math.max(...named.map(({ points }) => points.length)) - 6;
  const printable = (x: number | string): number | string =>
    typeof x === 'number' ? x : linesOf(x, room, typeface).join('\n');
  const series = named.map((line) => ({
    ...line,
    points: line.points.map((point) => ({ ...point, x: printable(point.x) })),
  }));
  const places = distinct(series.flatMap(({ points }) => points.map(({ x }) => x)));
  const areas = places.map((x) => ({
    xc: x,
    width: 24,
    y: 0,
    y2: HEIGHT,
    lines: [`${title} ${String(x).replaceAll('\n', '')}`, ...valuesAt(series, x)],
  }));
  const x = settingScale(typeface.printable(title), places);
  const layers = [...pointLayers(series), hoverLayer(areas, 'y')];
  return [
    {
      height: HEIGHT,
      gap: 25 + LINE_HEIGHT * Math.max(...places.map((place) => String(place).split('\n').length)),
      x,
      y: metricScale(metric, extremes(series)),
      layers,
      points: pointsOf(named),
    },
    legendPanel(series, typeface),
  ];
}

/** Where each value lies: at its number, or at its name if some value is no number. */
function placesOf(axis: Axis, values: OptionValue[]): { title: string; places: (number | string)[] } {
  if (!values.every((value) => typeof value === 'number'))
    return { title: axis.heading, places: values.map(axis.text) };
  if (!values.every((value) => axis.text(value).endsWith('%'))) return { title: axis.heading, places: values };
  return { title: `${axis.heading} (%)`, places: values.map((value) => Number.parseFloat(axis.text(value))) };
}

function heldFixed({ axes }: GridLayout, { values }: Case, varied: (Axis | undefined)[]): Case['values'] {
  return values.map((value, at) => (varied.includes(axes[at]) ? undefined : value));
}

/** The cases of each line: one for each learner, and for each value of `overlaid` if the learner follows that. */
function linesIn(
  { columns }: GridLayout,
  cases: Case[],
  overlaid?: Axis,
): { name: string; column: string; cases: Case[] }[] {
  return columns.flatMap((column) => {
    const own = cases.filter((where) => runsOf(where, column).length > 0);
    const valueIn = (where: Case): OptionValue | undefined => overlaid && placeOn(overlaid, runsOf(where, column)[0]);
    return groupBy(own, (where) => valueIn(where) ?? null).map((group) => {
      const words = overlaid ? settingWords([overlaid], [valueIn(group[0])]) : [];
      return { name: [column, ...words].join(', '), column, cases: group };
    });
  });
}

function sweepPlot(analysis: Analysis, axis: Axis, all: Case[], overlaid?: Axis): Plot[] {
  const { layout, scoring, view } = analysis;
  const metric = view.y === undefined ? scoring.metric : findMetric(view.y);
  const at = layout.axes.indexOf(axis);
  const cases = all.filter(({ values }) => values[at] !== undefined);
  const { title, places } = placesOf(
    axis,
    cases.flatMap(({ values }) => values[at] ?? []),
  );
  const series = linesIn(layout, cases, overlaid).flatMap(({ name, column, cases: own }, line): Series[] => {
    const points = groupBy(own, ({ values }) => values[at])
      .map(([where]) => ({
        x: places[cases.indexOf(where)],
        estimate: estimate(scoring, metric, runsOf(where, column)),
      }))
      .filter((point) => point.estimate)
      .sort((a, b) => (typeof a.x === 'number' ? a.x - Number(b.x) : 0));
    const style = seriesStyle(overlaid ? line : layout.columns.indexOf(column));
    return points.length > 0 ? [{ name, style, points }] : [];
  });
  if (distinct(series.flatMap(estimatesIn).map(({ x }) => x)).length < 2) return [];
  const place = [cases[0].stream, ...settingWords(layout.axes, heldFixed(layout, cases[0], [axis, overlaid]))].join(
    ', ',
  );
  const runs = runsIn(cases);
  return [
    {
      subject: `${metric.name} by ${axis.name} ${place}`,
      title: `${capitalised(metricWords(metric))} against ${axis.name} on ${place}`,
      caption: [
        ...scoring.caption,
        ...(series.length > 1 ? ['The lines are shifted sideways a little, so that none hides another.'] : []),
        ...runsCaption(analysis, runs),
        ...metricCaption([metric], runs),
      ],
      panels: (typeface) => sweepPanels(metric, title, series, typeface),
    },
  ];
}

/** Another axis to draw as further lines, where one of the two is a learner's option. */
function overlaidOn(layout: GridLayout, axis: Axis): Axis | undefined {
  const others = layout.axes.filter(
    (other) => other !== axis && other.usual === undefined && (other.columns || axis.columns),
  );
  return others
    .sort((a, b) => Number(!a.columns) - Number(!b.columns))
    .find((other) => linesIn(layout, layout.cases, other).length <= MOST_LINES);
}

/** A metric against the view's swept setting, or against each in turn, with the other settings held fixed or overlaid. */
export function sweepPlots(analysis: Analysis): Plot[] {
  const { layout, view } = analysis;
  const chosen = view.x === undefined ? undefined : findAxis(layout, view.x);
  return (chosen ? [chosen] : layout.axes).flatMap((axis) => {
    const overlaid = overlaidOn(layout, axis);
    const groups = groupBy(layout.cases, (where) => [where.stream, heldFixed(layout, where, [axis, overlaid])]);
    return groups.flatMap((cases) => sweepPlot(analysis, axis, cases, overlaid));
  });
}
