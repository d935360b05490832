import { type Metric, meanOf } from '../../core/metrics/catalogue.js';
import type { Analysis } from '../analysis/analysis.js';
import { runsIn, runsOf } from '../analysis/layout.js';
import type { Table } from '../model.js';
import { figureCell } from '../numbers.js';
import { protocolCaption, seedsCaption } from '../prose/captions.js';
import { caseCaption, caseCells, caseColumns, learnerCell, titleWithStream } from './keys.js';

function perClass(field: 'recall' | 'support', label: number): Metric {
  return {
    name: field,
    heading: field,
    unit: field === 'recall' ? 'share' : 'count',
    of: ({ summary }) => summary[field][label] ?? null,
  };
}

export function classesTable(analysis: Analysis): Table {
  const { layout, scoring } = analysis;
  const { columns, cases } = layout;
  return {
    name: 'classes',
    title: titleWithStream('Recall (%) per class', layout),
    columns: [
      ...caseColumns(layout),
      { text: 'Class', key: true },
      { text: 'Scored rows', csv: 'Support' },
      ...columns.map((column) => learnerCell(analysis, column, cases)),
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
    caption: [...caseCaption(layout), ...seedsCaption(scoring), ...protocolCaption(layout)],
  };
}
