import { meanOf } from '../../core/metrics/catalogue.js';
import type { RunResult } from '../../core/result.js';
import { distinct } from '../../core/support/collections.js';
import type { Cell, Column } from '../model.js';
import { differenceCell, figureCell } from '../numbers.js';
import { type Published, publishedFor } from './published.js';

function cellsOf(runs: RunResult[], published: Published | undefined): Cell[] {
  if (!published) return [figureCell(null, 'share'), figureCell(null, 'share')];
  const [ours, theirs] = [meanOf(published.metric, runs), published.percent / 100];
  return [
    { ...figureCell(theirs, 'share'), notes: published.departures },
    differenceCell(ours === null ? null : ours - theirs, 'share'),
  ];
}

/** Two more columns, for a table in which some row matches a paper's dataset, setting and protocol. */
export function paperColumns(rows: RunResult[][]): { columns: Column[]; rows: Cell[][]; caption: string[] } {
  const candidates = rows.map(([first]) => publishedFor(first));
  const published = candidates.map((figure, at) => (rows[at][0].stream.partial ? undefined : figure));
  const withheld = distinct(rows.flatMap(([first], at) => (candidates[at] && !published[at] ? first.stream.name : [])));
  const caption =
    withheld.length > 0 ? [`The paper's figures for ${withheld.join(', ')} are for all rows, and are left out.`] : [];
  if (!published.some(Boolean)) return { columns: [], rows: rows.map(() => []), caption };
  return {
    columns: [{ text: 'Paper (%)' }, { text: 'Ours - paper', detail: 'points' }],
    rows: rows.map((runs, at) => cellsOf(runs, published[at])),
    caption,
  };
}
