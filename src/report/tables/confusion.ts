import { sum } from '../../core/support/arrays.js';
import { groupBy } from '../../core/support/collections.js';
import type { Analysis } from '../analysis/analysis.js';
import { bestFirst, classGroups, confusionOf, mistakesIn } from '../analysis/confusion.js';
import { type Case, caseName, runsIn } from '../analysis/layout.js';
import type { Table } from '../model.js';
import { figureCell, figureText, listed } from '../numbers.js';
import { protocolCaption, seedsCaption } from '../prose/captions.js';
import { marksIn, streamMarks } from '../prose/marks.js';
import { axisCells, axisColumns, LEARNER_COLUMN, learnerCell } from './keys.js';

const MOST_PAIRS = 3;

/** The commonest mistakes of the best learner in a case. Two classes have only one pair to confuse. */
function mostConfused(analysis: Analysis, where: Case): string[] {
  const [best] = bestFirst(analysis, where);
  if (!best || best.runs[0].stream.classes.length < 3) return [];
  const groups = best.runs[0].stream.classes.map((name, label) => ({ name, labels: [label] }));
  const mistakes = mistakesIn(confusionOf(best.runs, groups));
  const all = sum(mistakes.map(({ rows }) => rows));
  const pairs = mistakes
    .slice(0, MOST_PAIRS)
    .map(
      ({ actual, predicted, rows }, at) =>
        `"${actual}" for "${predicted}" (${figureText(rows / all, 'share')}%${at === 0 ? ' of its mistakes' : ''})`,
    );
  return all > 0 ? [`On ${caseName(analysis.layout, where)}, ${best.column} most often takes ${listed(pairs)}.`] : [];
}

/** One table for each stream, as streams differ in their classes. */
export function confusionTables(analysis: Analysis): Table[] {
  const { layout, scoring } = analysis;
  return groupBy(layout.cases, ({ stream }) => stream).map((cases) => {
    const runs = runsIn(cases);
    const groups = classGroups(runs[0]);
    return {
      name: 'confusion',
      subject: cases[0].stream,
      supports: mostConfused(analysis, cases[0]),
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
