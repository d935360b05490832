import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { classGroups, confusionOf } from '../analysis/confusion.js';
import { runsIn } from '../analysis/layout.js';
import type { Table } from '../model.js';
import { figureCell } from '../numbers.js';
import { protocolCaption, seedsCaption } from '../prose/captions.js';
import { marksIn, streamMarks } from '../prose/marks.js';
import { axisCells, axisColumns, LEARNER_COLUMN, learnerCell } from './keys.js';

/** One table for each stream, as streams differ in their classes. */
export function confusionTables(analysis: Analysis): Table[] {
  const { layout, scoring } = analysis;
  return groupBy(layout.cases, ({ stream }) => stream).map((cases) => {
    const runs = runsIn(cases);
    const groups = classGroups(runs[0]);
    return {
      name: 'confusion',
      subject: cases[0].stream,
      title: `Confusion matrix on ${cases[0].stream}`,
      columns: [
        ...axisColumns(layout),
        LEARNER_COLUMN,
        { text: 'Actual class', key: true },
        ...groups.map(({ name }) => ({ text: 'Predicted', detail: name, csv: `Predicted ${name}` })),
      ],
      rows: cases.flatMap((where) =>
        where.entries.flatMap((entry) => {
          const keys = [...axisCells(layout, where), learnerCell(analysis, entry.column, [where])];
          return confusionOf(entry.runs, groups).counts.map((counts, actual) => [
            ...keys,
            { text: groups[actual].name },
            ...counts.map((count) => figureCell(count, 'count')),
          ]);
        }),
      ),
      caption: [
        ...marksIn(runs, streamMarks),
        'The number of scored rows by their actual and their predicted class.',
        ...seedsCaption(scoring),
        ...protocolCaption({ runs, axes: layout.axes }),
      ],
    };
  });
}
