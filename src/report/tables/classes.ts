import { type Metric, meanOf } from '../../core/metrics/catalogue.js';
import { type Layout, runsIn, runsOf } from '../layout.js';
import { protocolCaption } from '../marks.js';
import type { Table } from '../model.js';
import { figureCell } from '../numbers.js';
import type { Scoring } from '../scoring.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titled } from './keys.js';

function perClass(field: 'recall' | 'support', label: number): Metric {
  return {
    name: field,
    heading: field,
    unit: field === 'recall' ? 'share' : 'count',
    of: ({ summary }) => summary[field][label] ?? null,
  };
}

export function classesTable(layout: Layout, { seeds }: Scoring): Table {
  const { columns, cases } = layout;
  return {
    name: 'classes',
    title: titled('Recall (%) per class', layout),
    columns: [
      ...caseColumns(layout),
      { text: 'Class', key: true },
      { text: 'Support' },
      ...columns.map((column) => learnerCell(column, cases)),
    ],
    rows: cases.flatMap((where) => {
      const [keys, runs] = [caseCells(layout, where), runsIn([where])];
      return runs[0].stream.classes.map((text, label) => [
        ...keys,
        { text },
        figureCell(meanOf(perClass('support', label), runs), 'count'),
        ...columns.map((column) => figureCell(meanOf(perClass('recall', label), runsOf(where, column)), 'share')),
      ]);
    }),
    caption: [
      ...caseCaption(layout),
      ...protocolCaption(layout.runs),
      `Support is the number of scored rows of the class.${seeds > 1 ? ` Means over n = ${seeds} seeds.` : ''}`,
    ],
  };
}
