/** The critical-difference diagram of Demšar (2006). */
import { sum } from '../../core/support/arrays.js';
import type { Analysis } from '../analysis/analysis.js';
import { type Ranking, rankedRuns, rankingsOf } from '../analysis/ranking.js';
import {
  FONT_SIZE,
  hoverLayer,
  type Layer,
  LINE_HEIGHT,
  linesOf,
  type Panel,
  type Plot,
  type Typeface,
  WIDTH,
} from '../drawing/plot.js';
import { rankingCaption } from '../prose/captions.js';
import { runsCaption } from './scores.js';

/** In pixels: between two bars, from the axis up to the ruler, from its end to a name, and the most room for a name. */
const [CLIQUE_STEP, RULER, ARM, NAME_WIDTH] = [7, -27, 24, 84];

/**
 * The groups of learners that do not differ significantly: the longest runs of ascending ranks whose ends are at most
 * `difference` apart.
 */
export function cliques(ascending: number[], difference: number): [number, number][] {
  const lasts = ascending.map((rank) => ascending.findLastIndex((other) => other - rank <= difference));
  return lasts.flatMap((last, first) =>
    last > first && last !== lasts[first - 1] ? [[ascending[first], ascending[last]]] : [],
  );
}

/** The better half of the learners is named on the left, and the rest on the right. */
function diagram({ columns, averageRanks, criticalDifference }: Ranking, typeface: Typeface): Panel {
  const sorted = columns
    .map((name, at) => ({ name, rank: averageRanks[at], text: linesOf(name, NAME_WIDTH, typeface) }))
    .sort((a, b) => a.rank - b.rank);
  const spans = cliques(
    sorted.map(({ rank }) => rank),
    criticalDifference,
  );
  const half = Math.ceil(columns.length / 2);
  const sides = [sorted.slice(0, half), sorted.slice(half).reverse()];
  const rooms = sides.map((side) => Math.max(...side.flatMap(({ text }) => text.map(typeface.width))) + ARM + 4);
  const width = WIDTH + 44 - sum(rooms);
  const xOf = (rank: number): number => (width * (rank - 1)) / (columns.length - 1);
  const heightOf = (names: typeof sorted): number => sum(names.map(({ text }) => LINE_HEIGHT * text.length + 3));
  const top = CLIQUE_STEP * spans.length + LINE_HEIGHT;
  const names = sides.flatMap((side, isRight) =>
    side.map((entry, at) => ({
      ...entry,
      isRight,
      end: isRight ? width + ARM : -ARM,
      y: top + heightOf(side.slice(0, at)),
    })),
  );
  const line = { stroke: '#000', strokeWidth: 0.8 };
  const ruler = [0, xOf(1 + criticalDifference)];
  const layers: Layer[] = [
    { type: 'rule', items: names.map(({ rank, y }) => ({ x: xOf(rank), y: 0, y2: y })), style: line },
    { type: 'rule', items: names.map(({ rank, end, y }) => ({ x: xOf(rank), x2: end, y })), style: line },
    {
      type: 'text',
      items: names.map(({ isRight, end, y, text }) => ({
        x: end + (isRight ? 4 : -4),
        y,
        text,
        align: isRight ? 'left' : 'right',
      })),
      style: { baseline: 'middle' },
    },
    {
      type: 'text',
      items: names.map(({ isRight, end, y, rank }) => ({
        x: end,
        y: y - 2,
        text: rank.toFixed(2),
        align: isRight ? 'right' : 'left',
      })),
      style: { fontSize: FONT_SIZE - 1 },
    },
    {
      type: 'rule',
      items: spans.map(([from, to], at) => ({ x: xOf(from), x2: xOf(to), y: CLIQUE_STEP * (at + 1) })),
      style: { stroke: '#000', strokeWidth: 3, strokeCap: 'square' },
    },
    { type: 'rule', items: [{ x: ruler[0], x2: ruler[1], y: RULER }], style: line },
    { type: 'rule', items: ruler.map((x) => ({ x, y: RULER - 3, y2: RULER + 3 })), style: line },
    {
      type: 'text',
      items: [{ x: -4, y: RULER, text: `CD = ${criticalDifference.toFixed(2)}` }],
      style: { align: 'right', baseline: 'middle' },
    },
    hoverLayer(
      names.map(({ name, rank, isRight, y }) => ({
        x: xOf(rank),
        x2: isRight ? width + rooms[1] : -rooms[0],
        yc: y,
        height: LINE_HEIGHT,
        lines: [`${name}: ${rank.toFixed(3)}`],
      })),
    ),
  ];
  return {
    width,
    height: top + Math.max(...sides.map(heightOf)) - LINE_HEIGHT,
    x: { domain: [1, columns.length], axis: { orient: 'top', tickMinStep: 1, format: 'd' } },
    layers: layers.map((layer) => ({ ...layer, pixels: 'xy' })),
  };
}

function diagramsOf(analysis: Analysis, subject = ''): Plot[] {
  const { metric } = analysis.scoring;
  return rankingsOf(analysis).map((ranking) => ({
    subject: `${metric.name} ${subject} ${ranking.setting}`,
    title: `Critical-difference diagram${subject && ` of ${subject}`}${ranking.setting && ` at ${ranking.setting}`}`,
    caption: [
      ...rankingCaption(ranking, metric),
      'A bar joins learners that the Nemenyi test cannot tell apart.',
      ...runsCaption(analysis, rankedRuns(ranking)),
    ],
    panels: (typeface) => [diagram(ranking, typeface)],
  }));
}

export function rankPlots(analysis: Analysis): Plot[] {
  return [...diagramsOf(analysis), ...analysis.methods.flatMap((method) => diagramsOf(method, method.selection))];
}
