import { findMetric, type Metric, sameName } from '../../core/metrics/catalogue.js';
import { distinct, groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../build.js';
import { type Axis, type Case, findAxis, LABELS_AXIS, runsIn, settingWords } from '../layout.js';
import { oneLine } from '../model.js';
import { headingOf } from '../numbers.js';
import { metricCaption } from '../scoring.js';
import { estimate, HEIGHT, intervalCaption, learnerColour, type Plot, runsCaption, type Spec, WIDTH } from './draw.js';

/** Positive values that span more than this factor get a logarithmic axis. */
const WIDE_SPAN = 50;

/** A column's heading may be short for the metric, as "Train" is. */
function inFull({ name, heading }: Metric): string {
  return sameName(name, heading) ? heading : name[0].toUpperCase() + name.slice(1).replaceAll('-', ' ');
}

function across(title: string, places: (number | string)[]): Spec {
  if (!places.every((place) => typeof place === 'number'))
    return { field: 'x', type: 'nominal', sort: null, title, axis: { labelAngle: 0 } };
  const [least, most] = [Math.min(...places), Math.max(...places)];
  const scale = {
    type: least > 0 && most > WIDE_SPAN * least ? 'log' : 'linear',
    zero: false,
    nice: false,
    padding: 16,
  };
  return {
    field: 'x',
    type: 'quantitative',
    title,
    scale,
    axis: { values: places, format: ',.9~r', labelOverlap: 'greedy' },
  };
}

function sweepOf({ layout, scoring, view }: Analysis, axis: Axis, cases: Case[]): Plot[] {
  const metric = view.y === undefined ? scoring.metric : findMetric(view.y);
  const at = layout.axes.indexOf(axis);
  const placed = cases.filter(({ values }) => values[at] !== undefined);
  const isNumeric = placed.every(({ values }) => typeof values[at] === 'number');
  const values = placed.flatMap(({ values: settings, entries }) => {
    const x = isNumeric ? Number(settings[at]) * (axis === LABELS_AXIS ? 100 : 1) : oneLine(String(settings[at]));
    return entries.flatMap(({ column, runs }) =>
      estimate(scoring, metric, runs).map((figures) => ({ ...figures, x, learner: oneLine(column) })),
    );
  });
  const places = distinct(values.map(({ x }) => x));
  if (places.length < 2) return [];
  const shown = layout.columns.filter((column) => values.some(({ learner }) => learner === oneLine(column)));
  const up = (field: string): Spec => ({
    field,
    type: 'quantitative',
    title: headingOf(metric),
    scale: { zero: false },
  });
  const spec = {
    data: { values },
    width: WIDTH,
    height: HEIGHT,
    encoding: {
      x: across(axis === LABELS_AXIS ? 'Labels (%)' : oneLine(axis.name), places),
      color: learnerColour(shown, layout.columns),
    },
    layer: [
      { mark: { type: 'line', point: { size: 45 } }, encoding: { y: up('mean') } },
      { mark: 'rule', encoding: { y: up('low'), y2: { field: 'high' } } },
    ],
  };
  const where = [cases[0].stream, ...settingWords(layout.axes, without(cases[0].values, at))].join(', ');
  const runs = runsIn(placed);
  const caption = [intervalCaption(scoring), ...runsCaption(runs), ...metricCaption([metric], runs)];
  return [{ title: `${inFull(metric)} against ${axis.name} on ${where}`, caption, spec }];
}

function without(values: Case['values'], at: number): Case['values'] {
  return values.with(at, undefined);
}

/** A metric against the view's swept setting, or against each, with all else held fixed. */
export function sweepPlots(analysis: Analysis): Plot[] {
  const { layout, view } = analysis;
  const chosen = view.x === undefined ? undefined : findAxis(layout, view.x);
  return (chosen ? [chosen] : layout.axes).flatMap((axis) =>
    groupBy(layout.cases, ({ stream, values }) => [stream, without(values, layout.axes.indexOf(axis))]).flatMap(
      (cases) => sweepOf(analysis, axis, cases),
    ),
  );
}
