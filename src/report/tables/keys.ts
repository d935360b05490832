/** The columns and cells that say what a row or a column is about. */
import type { Analysis } from '../analysis/analysis.js';
import { type Case, type GridLayout, runsIn, runsOf, settingWords, valueText } from '../analysis/layout.js';
import type { Cell, Column } from '../model.js';
import { learnerMarks, marksIn, streamMarks, variantMarks } from '../prose/marks.js';

const REFERENCE_MARK = 'Shown for reference only. It is not ranked or tested.';
const BASELINE_MARK = 'The baseline. It had other conditions, so it is not ranked.';
export const LEARNER_COLUMN: Column = { text: 'Learner', key: true };

/** A table of one stream names it in its title, and needs no column for it. */
export function titleWithStream(title: string, { streams }: GridLayout): string {
  return streams.length === 1 ? `${title} on ${streams[0]}` : title;
}

function hasUsualValues({ axes }: GridLayout): boolean {
  return axes.some(({ usual }) => usual !== undefined);
}

/** Many axes of which each row varies only a few share one column. */
export function axisColumns(layout: GridLayout): Column[] {
  const headings = hasUsualValues(layout) ? ['Setting'] : layout.axes.map(({ heading }) => heading);
  return headings.map((text) => ({ text, key: true }));
}

export function axisCells(layout: GridLayout, { values }: Case): Cell[] {
  if (hasUsualValues(layout)) return [{ text: settingWords(layout.axes, values).join(', ') || 'usual' }];
  return layout.axes.map((axis, at) => ({ text: valueText(axis, values[at]) }));
}

export function caseColumns(layout: GridLayout): Column[] {
  return [...(layout.streams.length > 1 ? [{ text: 'Stream', key: true }] : []), ...axisColumns(layout)];
}

export function caseCells(layout: GridLayout, where: Case): Cell[] {
  const stream = { text: where.stream, notes: marksIn(runsIn([where]), streamMarks) };
  return [...(layout.streams.length > 1 ? [stream] : []), ...axisCells(layout, where)];
}

/** A table of one stream has no column for it, so the stream's marks go into the caption. */
export function caseCaption({ streams, runs }: GridLayout): string[] {
  return streams.length === 1 ? marksIn(runs, streamMarks) : [];
}

/** A learner's name with its marks, as a cell or a column. */
export function learnerCell({ competitors, baseline }: Analysis, column: string, cases: readonly Case[]): Cell {
  const runs = cases.flatMap((where) => runsOf(where, column));
  const reference = competitors.includes(column) ? [] : [column === baseline ? BASELINE_MARK : REFERENCE_MARK];
  return { text: column, notes: [...reference, ...marksIn(runs, variantMarks), ...marksIn(runs, learnerMarks)] };
}
