/** The reliability diagram: how often a prediction of each probability came true. */
import { METRICS } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Case, caseName, runsIn } from '../analysis/layout.js';
import { hoverLayer, type Layer, type Panel, type Plot, type Scale, type Typeface, WIDTH } from '../drawing/plot.js';
import { legendPanel } from '../drawing/series.js';
import { counted, listed } from '../numbers.js';
import { metricCaption } from '../prose/captions.js';
import { estimatesIn, lineLayers, pointsOf, type Series, seriesOf } from './lines.js';
import { runsCaption } from './scores.js';

const BINS = 10;
const DIAGONAL = { colour: '#888', line: { stroke: '#999', strokeWidth: 0.8 }, marker: null };

/** The bins of all seeds together. A bin includes its upper edge. */
function pooledPoints(runs: RunResult[]): Series['points'] {
  const bins = runs.flatMap(({ summary }) => summary.calibration ?? []).sort((a, b) => a.predicted - b.predicted);
  return groupBy(bins, ({ predicted }) => Math.max(1, Math.ceil(BINS * predicted))).map((same) => {
    const rows = sum(same.map((bin) => bin.rows));
    const [x, mean] = (['predicted', 'observed'] as const).map(
      (key) => sum(same.map((bin) => bin.rows * bin[key])) / rows,
    );
    return { x, estimate: { mean, low: mean, high: mean, text: `${mean.toFixed(3)} of ${counted(rows, 'row')}` } };
  });
}

function reliabilityPanels(series: Series[], typeface: Typeface): Panel[] {
  const scale = (title: string): Scale => ({ domain: [0, 1], axis: { title, grid: true, tickCount: 5 } });
  const markers = series.map(
    (line): Layer => ({
      type: 'symbol',
      items: estimatesIn(line).map(({ x, mean }) => ({ x, y: mean })),
      style: { ...line.style.marker },
    }),
  );
  const areas = series.flatMap((line) =>
    estimatesIn(line).map(({ x, mean, text }) => ({
      xc: x,
      yc: mean,
      width: 10,
      height: 10,
      lines: [`${line.name} predicted ${Number(x).toFixed(3)}`, `True for ${text}`],
    })),
  );
  const diagonal: Layer = { type: 'rule', items: [{ x: 0, y: 0, x2: 1, y2: 1 }], style: DIAGONAL.line };
  return [
    {
      height: WIDTH * 0.75,
      gap: 38,
      x: scale('Predicted probability'),
      y: scale('Observed frequency'),
      points: pointsOf(series),
      layers: [diagonal, ...lineLayers(series), ...markers, hoverLayer(areas)],
    },
    legendPanel([...series, { name: 'Calibrated', style: DIAGONAL }], typeface),
  ];
}

function reliabilityPlot(analysis: Analysis, where: Case): Plot[] {
  const { layout, scoring } = analysis;
  const series = where.entries.flatMap(({ column, runs }) => seriesOf(layout, column, pooledPoints(runs)));
  if (series.length === 0) return [];
  const lacking = where.entries.filter(({ runs }) => runs.every(({ summary }) => summary.calibration === null));
  const runs = runsIn([where]);
  return [
    {
      subject: caseName(layout, where),
      title: `Reliability on ${caseName(layout, where)}`,
      caption: [
        ...metricCaption([METRICS.calibrationError], runs),
        ...(scoring.seeds > 1 ? [`The rows of n = ${scoring.seeds} seeds are pooled.`] : []),
        ...(lacking.length > 0
          ? [`The scores of ${listed(lacking.map(({ column }) => column))} are not probabilities.`]
          : []),
        ...runsCaption(analysis, runs),
      ],
      panels: (typeface) => reliabilityPanels(series, typeface),
    },
  ];
}

export function reliabilityPlots(analysis: Analysis): Plot[] {
  return analysis.layout.cases.flatMap((where) => reliabilityPlot(analysis, where));
}
