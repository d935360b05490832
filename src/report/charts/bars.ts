import { piecesOf } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName, runsIn, settingWords } from '../analysis/layout.js';
import { hoverLayer, LINE_HEIGHT, linesOf, type Panel, type Plot, type Typeface, WIDTH } from '../drawing/plot.js';
import { seriesStyle } from '../drawing/series.js';
import { metricCaption } from '../prose/captions.js';
import { metricHeading } from '../prose/metric-names.js';
import { titleWithStream } from '../tables/keys.js';
import { type Estimate, estimate, metricScale, runsCaption } from './scores.js';

const BARS_PER_CHART = 24;
/** In pixels: the largest width of a name, and the width of the score after a bar. */
const [NAME_WIDTH, SCORE_WIDTH] = [120, 38];

interface Group {
  /** Empty if the chart's title says it all. */
  heading: string;
  bars: (Estimate & { column: string; colour: string })[];
}

/** A figure may be copied without its caption, so a stream's name says if the data is partial. */
function groupOf({ layout, scoring }: Analysis, { stream, values, entries }: Case): Group {
  const name = `${stream}${entries[0].runs[0].stream.partial ? ' (partial)' : ''}`;
  return {
    heading: [...(layout.streams.length > 1 ? [name] : []), ...settingWords(layout.axes, values)].join(', '),
    bars: entries.flatMap(({ column, runs }) => {
      const figures = estimate(scoring, scoring.metric, runs);
      return figures ? { ...figures, column, colour: seriesStyle(layout.columns.indexOf(column)).colour } : [];
    }),
  };
}

/** Each bar has its learner's name beside it, so the chart needs neither colours nor a legend to be read. */
function barPanel({ scoring }: Analysis, groups: Group[], typeface: Typeface): Panel {
  const nameOf = (column: string): string[] => linesOf(column, NAME_WIDTH, typeface);
  const names = groups.flatMap(({ bars }) => bars.flatMap(({ column }) => nameOf(column)));
  const left = Math.max(...names.map(typeface.width)) + 5;
  const width = WIDTH + 40 - left - SCORE_WIDTH;
  let bottom = 0;
  const place = (lines: string[], gap: number): { lines: string[]; top: number; bottom: number } => {
    const top = bottom + gap;
    bottom = top + LINE_HEIGHT * lines.length;
    return { lines, top, bottom };
  };
  const placed = groups.map(({ heading, bars }) => ({
    headings: heading ? [place(linesOf(heading, WIDTH + 40, typeface), 6)] : [],
    bars: bars.map((bar) => ({ ...bar, ...place(nameOf(bar.column), 1) })),
  }));
  const bars = placed.flatMap((group) => group.bars).map((bar) => ({ ...bar, y: (bar.top + bar.bottom) / 2 }));
  const headings = placed
    .flatMap((group) => group.headings)
    .map(({ lines, top }) => ({ text: lines, y: top + LINE_HEIGHT / 2 }));
  const x = metricScale(scoring.metric, [0, ...bars.flatMap(({ low, high }) => [low, high])]);
  const scores = bars.map(({ y, text }) => ({ y, text: text.split(' ')[0] }));
  return {
    width,
    height: bottom + 4,
    x: { ...x, axis: { ...x.axis, grid: false } },
    layers: [
      { type: 'text', items: headings, style: { x: -left, baseline: 'middle', fill: '#444' } },
      {
        type: 'text',
        items: bars.map(({ lines, top }) => ({ text: lines, y: top + LINE_HEIGHT / 2 })),
        style: { x: -5, align: 'right', baseline: 'middle' },
      },
      {
        type: 'rect',
        items: bars.map(({ mean, y, colour }) => ({ x: 0, x2: mean, yc: y, fill: colour })),
        style: { height: 10, fillOpacity: 0.65 },
      },
      { type: 'rule', items: bars.map(({ low, high, y }) => ({ x: low, x2: high, y })), style: { stroke: '#000' } },
      { type: 'text', items: scores, style: { x: width + SCORE_WIDTH, align: 'right', baseline: 'middle' } },
      hoverLayer(
        bars.map(({ top, bottom, column, text }) => ({
          x: 0,
          x2: width,
          y: top,
          y2: bottom,
          lines: [`${column}: ${text}`],
        })),
        'xy',
      ),
    ],
  };
}

function barPlot(analysis: Analysis, cases: Case[], isWhole: boolean): Plot[] {
  const { layout, scoring } = analysis;
  const groups = cases.map((where) => groupOf(analysis, where)).filter(({ bars }) => bars.length > 0);
  if (groups.length === 0) return [];
  const runs = runsIn(cases);
  const ends = [cases[0], ...cases.slice(1).slice(-1)].map((where) => caseName(layout, where));
  const place = isWhole ? layout.streams.slice(0, 3).join(' ') : ends.join(' to ');
  return [
    {
      subject: `${scoring.metric.name} ${place}`,
      title: titleWithStream(metricHeading(scoring.metric), layout),
      caption: [...scoring.caption, ...runsCaption(analysis, runs), ...metricCaption([scoring.metric], runs)],
      panels: (typeface) => [barPanel(analysis, groups, typeface)],
    },
  ];
}

/** A group of bars for each case, and a bar for each learner. */
export function barPlots(analysis: Analysis): Plot[] {
  const { cases, columns } = analysis.layout;
  const pieces = piecesOf(cases, Math.max(1, Math.floor(BARS_PER_CHART / columns.length)));
  return pieces.flatMap((piece) => barPlot(analysis, piece, pieces.length === 1));
}
