import { sum } from '../../core/support/arrays.js';
import type { Analysis } from '../analysis/analysis.js';
import { bestFirst, type Confusion, confusionOf } from '../analysis/confusion.js';
import { caseName } from '../analysis/layout.js';
import {
  FONT_SIZE,
  hoverLayer,
  LINE_HEIGHT,
  linesOf,
  type Panel,
  type Plot,
  type Typeface,
  WIDTH,
} from '../drawing/plot.js';
import { figureText } from '../numbers.js';
import { seedsCaption } from '../prose/captions.js';
import { runsCaption } from './scores.js';

/** In pixels: the most room for a class's name, the tallest cell, and the narrowest cell that has room for a figure. */
const [NAME_WIDTH, TALLEST_CELL, NARROWEST_CELL] = [90, 48, 22];

const [RIGHT_COLOUR, WRONG_COLOUR] = ['#08457e', '#b33c00'];

/** What the shades stand for, for a matrix whose cells have no room for figures. `most` is the darkest one's fraction. */
function shadeLegend(title: string, fill: string, most: number): Panel {
  const steps = Array.from({ length: 10 }, (_, at) => ({
    x: 10 * most * at,
    x2: 10 * most * (at + 1),
    fillOpacity: (at + 0.5) / 10,
  }));
  return {
    width: WIDTH / 2,
    height: 7,
    gap: 36,
    x: { domain: [0, 100 * most], axis: { tickCount: 2, title } },
    layers: [{ type: 'rect', items: steps, style: { y: 0, height: 7, fill } }],
  };
}

function matrixPanels({ classes, counts }: Confusion, typeface: Typeface): Panel[] {
  const names = classes.map((name) => linesOf(name, NAME_WIDTH, typeface));
  const nameWidth = Math.max(...names.flat().map(typeface.width));
  const nameLines = Math.max(...names.map(({ length }) => length));
  const width = WIDTH + 20 - nameWidth;
  const across = width / classes.length;
  const down = Math.max(Math.min(across, TALLEST_CELL), LINE_HEIGHT * (nameLines - 1));
  const height = down * classes.length;
  const isUpright = nameWidth < across;
  const cells = counts.flatMap((row, actual) =>
    row.map((count, predicted) => ({
      actual,
      predicted,
      count,
      fraction: count / sum(row) || 0,
      x: across * predicted,
      y: down * actual,
    })),
  );
  const worst = Math.max(...cells.map(({ actual, predicted, fraction }) => (actual === predicted ? 0 : fraction))) || 1;
  const shadeOf = ({ actual, predicted, fraction }: (typeof cells)[number]): number =>
    actual === predicted ? fraction : fraction / worst;
  const fontSize = Math.min(FONT_SIZE, across + 1);
  const centre = { align: 'center', baseline: 'middle' };
  const middleOf = (at: number, step: number): number => step * (at + 0.5) - (LINE_HEIGHT * (names[at].length - 1)) / 2;
  const figures = cells.map(({ x, y, fraction, count }, at) => ({
    x: x + across / 2,
    y: y + down / 2,
    text: count === 0 ? '' : `${(100 * fraction).toFixed(across > 34 ? 1 : 0)}${across > 44 ? '%' : ''}`,
    fill: shadeOf(cells[at]) > 0.65 ? '#fff' : '#000',
  }));
  const areas = cells.map(({ x, y, actual, predicted, count, fraction }) => ({
    x,
    y,
    width: across,
    height: down,
    lines: [
      `${classes[actual]} predicted as ${classes[predicted]}: ${figureText(count, 'count')} rows (${figureText(fraction, 'share')}%)`,
    ],
  }));
  const namesHeight = isUpright ? LINE_HEIGHT * nameLines : nameWidth;
  const matrix: Panel = {
    width,
    height,
    gap: namesHeight + 26,
    layers: [
      {
        type: 'rect',
        items: cells
          .filter(({ count }) => count > 0)
          .map((cell) => ({
            x: cell.x,
            y: cell.y,
            fill: cell.actual === cell.predicted ? RIGHT_COLOUR : WRONG_COLOUR,
            fillOpacity: shadeOf(cell),
          })),
        style: { width: across, height: down },
      },
      { type: 'rect', items: [{ x: 0, y: 0, width, height }], style: { stroke: '#555', strokeWidth: 0.8 } },
      { type: 'text', items: across < NARROWEST_CELL ? [] : figures, style: centre },
      {
        type: 'text',
        items: names.map((text, at) => ({ text, y: middleOf(at, down) })),
        style: { ...centre, x: -4, align: 'right', fontSize },
      },
      {
        type: 'text',
        items: names.map((text, at) => ({ text, x: isUpright ? across * (at + 0.5) : middleOf(at, across) })),
        style: {
          ...centre,
          fontSize,
          ...(isUpright ? { y: height + 10 } : { y: height + 4, angle: -90, align: 'right' }),
        },
      },
      {
        type: 'text',
        items: [
          { text: 'Actual class', x: -nameWidth - 15, y: height / 2, angle: -90 },
          {
            text: 'Predicted class',
            x: width / 2,
            y: height + namesHeight + 14,
            angle: 0,
          },
        ],
        style: centre,
      },
      hoverLayer(areas.filter((_, at) => cells[at].count > 0)),
    ],
  };
  if (across >= NARROWEST_CELL) return [matrix];
  return [
    matrix,
    shadeLegend('Correct (% of the actual class)', RIGHT_COLOUR, 1),
    shadeLegend('Mistaken (% of the actual class)', WRONG_COLOUR, worst),
  ];
}

/** One matrix for each learner in each case: the best learners of all cases first, then the second best, and so on. */
export function confusionPlots(analysis: Analysis): Plot[] {
  const { layout, scoring } = analysis;
  const placed = layout.cases.flatMap((where) =>
    bestFirst(analysis, where).map((entry, place) => ({ ...entry, where, place })),
  );
  return placed
    .sort((a, b) => a.place - b.place)
    .map(({ column, runs, where }) => ({
      subject: `${column} ${caseName(layout, where)}`,
      title: `Confusion matrix of ${column} on ${caseName(layout, where)}`,
      caption: [
        "A cell's figure is the percentage of the actual class's rows that got this prediction.",
        'Mistakes are shaded on a scale of their own, on which the largest is darkest.',
        ...seedsCaption(scoring),
        ...runsCaption(analysis, runs),
      ],
      panels: (typeface) => matrixPanels(confusionOf(runs), typeface),
    }));
}
