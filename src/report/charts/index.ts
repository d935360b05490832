import type { CHART_KINDS } from '../../core/result.js';
import type { Analysis } from '../analysis/analysis.js';
import type { Plot } from '../drawing/plot.js';
import { uniqueIdentifiers } from '../formats/identifiers.js';
import { barPlots } from './bars.js';
import { accuracyPlots, structurePlots } from './batches.js';
import { confusionPlots } from './confusion.js';
import { rankPlots } from './ranks.js';
import { reliabilityPlots } from './reliability.js';
import { sweepPlots } from './sweep.js';
import { windowPlots } from './windows.js';

/** In the order of the page. */
const KINDS: Record<(typeof CHART_KINDS)[number], { title: string; needs: string; plots(analysis: Analysis): Plot[] }> =
  {
    ranks: { title: 'Critical-difference diagrams', needs: 'two learners on two streams', plots: rankPlots },
    sweep: { title: 'Scores against a setting', needs: 'a swept setting', plots: sweepPlots },
    windows: {
      title: 'Scores over windows',
      needs: 'a result with windows, and a score that they have',
      plots: windowPlots,
    },
    bars: { title: 'Scores as bars', needs: 'a value of the metric', plots: barPlots },
    confusion: { title: 'Confusion charts', needs: 'scored rows', plots: confusionPlots },
    reliability: {
      title: 'Reliability of probabilities',
      needs: 'a learner whose scores are probabilities',
      plots: reliabilityPlots,
    },
    accuracy: { title: 'Accuracy per batch', needs: 'scored rows', plots: accuracyPlots },
    structure: { title: 'Ensemble size and rules', needs: 'an ensemble or rules', plots: structurePlots },
  };

const ALONG_THE_STREAM = ['windows', 'accuracy', 'structure'];

/** The most charts of one kind, unless `--chart` names it. A large grid would otherwise fill a page with thousands. */
const MOST_OF_A_KIND = 12;

/** Charts come stream by stream, so taking the first ones would leave the last streams without any. */
function evenlySpaced<T>(items: T[], most: number): T[] {
  if (items.length <= most) return items;
  return Array.from({ length: most }, (_, at) => items[Math.floor((at * items.length) / most)]);
}

export interface PlotGroup {
  kind: string;
  title: string;
  /** On a page, its charts take the whole width. */
  isWide: boolean;
  plots: (Plot & { name: string })[];
  /** A sentence on the charts that are not drawn, if there are any. */
  leftOut: string[];
}

/** The view's charts, or all that apply. */
export function plotGroups(analysis: Analysis): PlotGroup[] {
  const { layout, view } = analysis;
  const hasOneScore = layout.cases.length === 1 && layout.columns.length === 1;
  const kinds = new Set(
    view.charts ?? (Object.keys(KINDS) as (keyof typeof KINDS)[]).filter((kind) => kind !== 'bars' || !hasOneScore),
  );
  return [...kinds].flatMap((kind) => {
    const all = KINDS[kind].plots(analysis);
    const candidates = kind === 'confusion' ? all.slice(0, Math.max(MOST_OF_A_KIND, layout.cases.length)) : all;
    const shown = view.charts ? all : evenlySpaced(candidates, MOST_OF_A_KIND);
    const names = uniqueIdentifiers(shown.map(({ subject }) => `${kind} ${subject} ${analysis.selection}`));
    const plots = shown.map((plot, at) => ({ ...plot, name: names[at] }));
    const note = `Only ${shown.length} of the ${all.length} ${kind} charts are drawn; --chart ${kind} draws all.`;
    return plots.length > 0
      ? {
          kind,
          title: KINDS[kind].title,
          isWide: ALONG_THE_STREAM.includes(kind),
          plots,
          leftOut: shown.length < all.length ? [note] : [],
        }
      : [];
  });
}

/** For each chart that the view names and `groups` lack, what it needs. */
export function missingCharts({ view }: Analysis, groups: PlotGroup[]): string[] {
  const missing = view.charts?.filter((kind) => !groups.some((group) => group.kind === kind)) ?? [];
  return missing.map((kind) => `The ${kind} chart needs ${KINDS[kind].needs}.`);
}
