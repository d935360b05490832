import { CHART_KINDS } from '../../core/result.js';
import type { Analysis } from '../build.js';
import type { Chart } from '../model.js';
import { barPlots } from './bars.js';
import { draw, type Plot } from './draw.js';
import { rankPlots } from './ranks.js';
import { sweepPlots } from './sweep.js';
import { accuracyPlots, structurePlots } from './timeline.js';

const PLOTS: Partial<Record<(typeof CHART_KINDS)[number], (analysis: Analysis) => Plot[]>> = {
  bars: barPlots,
  sweep: sweepPlots,
  ranks: rankPlots,
  accuracy: accuracyPlots,
  structure: structurePlots,
};

/** Of a kind that was not asked for by name. A large grid would otherwise fill a page with thousands. */
const MOST_OF_A_KIND = 12;

/** The view's charts, or all that apply, and a sentence for each kind of which some are left out. */
export async function drawCharts(analysis: Analysis): Promise<{ charts: Chart[]; leftOut: string[] }> {
  const { layout, view } = analysis;
  const hasOneScore = layout.cases.length === 1 && layout.columns.length === 1;
  const charts: Chart[] = [];
  const leftOut: string[] = [];
  for (const kind of new Set(view.charts ?? CHART_KINDS.filter((name) => name !== 'bars' || !hasOneScore))) {
    const plots = PLOTS[kind]?.(analysis) ?? [];
    const shown = view.charts ? plots : plots.slice(0, MOST_OF_A_KIND);
    for (const [at, plot] of shown.entries()) charts.push({ name: `${kind}-${at + 1}`, svg: await draw(plot) });
    if (shown.length < plots.length)
      leftOut.push(`Only ${shown.length} of the ${plots.length} ${kind} charts are drawn; --chart ${kind} draws all.`);
  }
  return { charts, leftOut };
}
