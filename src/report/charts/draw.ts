import * as vega from 'vega';
import { compile, type TopLevelSpec } from 'vega-lite';
import { type Metric, meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { sum } from '../../core/support/arrays.js';
import { namedMarks, protocolCaption } from '../marks.js';
import { oneLine, wrap } from '../model.js';
import { inTableUnits } from '../numbers.js';
import type { Scoring } from '../scoring.js';

export const WIDTH = 520;
export const HEIGHT = 240;
const TITLE_CHARACTERS = 64;
const CAPTION_CHARACTERS = 104;

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and then others. */
const COLOURS = [
  '#0072b2',
  '#d55e00',
  '#009e73',
  '#cc79a7',
  '#e69f00',
  '#56b4e9',
  '#555555',
  '#7b3294',
  '#8c510a',
  '#a6a600',
  '#00585e',
  '#e7298a',
  '#9e9ac8',
  '#a50f15',
  '#66a61e',
  '#aaaaaa',
];

/** A part of a Vega-Lite specification. Users' text goes into its data only, never into field names or expressions. */
export type Spec = Record<string, unknown>;

/** A chart before it is drawn. */
export interface Plot {
  title: string;
  caption: string[];
  spec: Spec;
}

/** What every chart must say about the runs that it shows. */
export function runsCaption(runs: RunResult[]): string[] {
  return [...protocolCaption(runs), ...namedMarks(runs)];
}

/** Colours by the field `learner`. A learner has the same colour in every chart of a report. */
export function learnerColour(shown: string[], all: string[]): Spec {
  return {
    field: 'learner',
    type: 'nominal',
    scale: { domain: shown.map(oneLine), range: shown.map((column) => COLOURS[all.indexOf(column) % COLOURS.length]) },
    legend: { title: null, orient: 'bottom', columns: shown.some(({ length }) => length > 18) ? 2 : 5 },
  };
}

/** A mean over seeds and the ends of its interval, in table units. Empty where there is no score. */
export function estimate(
  { seeds, spread }: Scoring,
  metric: Metric,
  runs: RunResult[],
): { mean: number; low: number; high: number }[] {
  const score = meanOf(metric, runs);
  if (score === null) return [];
  const halfWidth = (seeds > 1 && spread(metric, runs)) || 0;
  const [mean, low, high] = [score, score - halfWidth, score + halfWidth].map((end) => inTableUnits(end, metric.unit));
  return [{ mean, low, high }];
}

export function intervalCaption({ seeds }: Scoring): string {
  return seeds > 1
    ? `Means over n = ${seeds} seeds, with 95% confidence intervals (Student's t).`
    : 'One seed (n = 1).';
}

/** Without a canvas Vega takes every letter for a wide one, which leaves a third of a chart empty. */
function textWidth({ fontSize = 11, fontWeight }: { fontSize?: number; fontWeight?: string }, text: unknown): number {
  const ems = Array.from(String(text ?? ''), (letter) => {
    if (/[ .,:;'|()fijlrt-]/.test(letter)) return 0.32;
    if (/[mwMW%@]|[^\x20-\u04ff]/.test(letter)) return 1;
    return /\p{Lu}/u.test(letter) ? 0.74 : 0.58;
  });
  return sum(ems) * fontSize * (fontWeight === 'bold' ? 1.1 : 1);
}

export async function draw({ title, caption, spec }: Plot): Promise<string> {
  Reflect.get(vega, 'textMetrics').width = textWidth;
  const whole = {
    ...spec,
    padding: 10,
    title: { text: wrap(title, TITLE_CHARACTERS), subtitle: wrap(caption.join(' '), CAPTION_CHARACTERS) },
    config: {
      aria: false,
      font: 'Helvetica, Arial, sans-serif',
      view: { stroke: null },
      title: { anchor: 'start', fontSize: 15, subtitleFontSize: 11, subtitleColor: '#505a6b', offset: 14 },
      axis: { labelFontSize: 12, titleFontSize: 12, titleFontWeight: 'normal', gridColor: '#e8ebf0', labelLimit: 260 },
      legend: {
        labelFontSize: 12,
        labelLimit: 300,
        symbolLimit: 0,
        symbolOpacity: 1,
        symbolType: 'circle',
        columnPadding: 14,
      },
    },
  };
  const view = new vega.View(vega.parse(compile(whole as TopLevelSpec).spec), { renderer: 'none' });
  try {
    return await view.toSVG();
  } finally {
    view.finalize();
  }
}
