import { meanOf } from '../../core/metrics/catalogue.js';
import { piecesOf } from '../../core/support/collections.js';
import type { Analysis } from '../build.js';
import { type Case, runsIn, settingWords } from '../layout.js';
import { oneLine } from '../model.js';
import { figureText, headingOf } from '../numbers.js';
import { metricCaption } from '../scoring.js';
import { titled } from '../tables/keys.js';
import { estimate, intervalCaption, learnerColour, type Plot, runsCaption } from './draw.js';

const BARS_PER_CHART = 40;

function barsOf({ layout, scoring }: Analysis, cases: Case[]): Plot[] {
  const { metric } = scoring;
  const values = cases.flatMap(({ stream, values: settings, entries }) => {
    const words = [...(layout.streams.length > 1 ? [stream] : []), ...settingWords(layout.axes, settings)];
    return entries.flatMap(({ column, runs }) =>
      estimate(scoring, metric, runs).map((figures) => ({
        ...figures,
        group: oneLine(words.join(', ')),
        learner: oneLine(column),
        end: Math.max(0, figures.high),
        label: figureText(meanOf(metric, runs), metric.unit),
      })),
    );
  });
  if (values.length === 0) return [];
  const along = (field: string) => ({ field, type: 'quantitative', title: headingOf(metric), axis: { tickCount: 6 } });
  const runs = runsIn(cases);
  const spec = {
    data: { values },
    width: layout.cases.length > 1 ? 360 : 500,
    height: { step: 16 },
    encoding: {
      y: { field: 'group', type: 'nominal', sort: null, title: null, axis: { ticks: false, labelPadding: 6 } },
      yOffset: { field: 'learner', type: 'nominal', scale: { domain: layout.columns.map(oneLine), paddingInner: 0.1 } },
    },
    layer: [
      { mark: 'bar', encoding: { x: along('mean'), color: learnerColour(layout.columns, layout.columns) } },
      { mark: 'rule', encoding: { x: along('low'), x2: { field: 'high' } } },
      { mark: { type: 'text', align: 'left', dx: 4 }, encoding: { x: along('end'), text: { field: 'label' } } },
    ],
  };
  const caption = [intervalCaption(scoring), ...runsCaption(runs), ...metricCaption([metric], runs)];
  return [{ title: titled(headingOf(metric), layout), caption, spec }];
}

/** A group of bars for each case, and a bar for each learner. */
export function barPlots(analysis: Analysis): Plot[] {
  const { cases, columns } = analysis.layout;
  return piecesOf(cases, Math.ceil(BARS_PER_CHART / columns.length)).flatMap((piece) => barsOf(analysis, piece));
}
