/** Chooses the rows of a stream whose labels a saved model needs most. */
import { Selection } from '../core/protocol/queries/selection.js';
import { csvCell } from '../core/support/csv-cell.js';
import type { Feedback } from '../core/support/feedback.js';
import type { Table } from '../data/table/table.js';
import { RowNames } from '../store/predictions/row-names.js';
import { openModel } from './from-model.js';
import { type PredictRequest, withPredicting } from './predict.js';

export interface SelectRequest extends PredictRequest {
  count: number;
  query: string;
}

function csvOf(table: Table, rows: number[]): string {
  const names = new RowNames(table);
  try {
    const lines = rows.map((row) => [row + 1, ...(names.read(row, 1).ids ?? []).map(csvCell)].join(','));
    return `${[table.has?.id ? 'row,id' : 'row', ...lines].join('\n')}\n`;
  } finally {
    names.close();
  }
}

/** The chosen rows as CSV, most wanted first. They get the ids by which further training will find their labels. */
export async function selectRows(request: SelectRequest, feedback: Feedback): Promise<string> {
  const { count, query, seed } = request;
  const id = request.stream.id ?? (await openModel(request.model, request.learner)).reading.id;
  const withId = { ...request, stream: { ...request.stream, id } };
  return withPredicting(withId, feedback, async ({ schema, plan, source, batches }) => {
    const selection = new Selection(schema, query, count, seed);
    for await (const { start, batch, scores } of batches()) {
      selection.add(start, batch, scores, source.labels(start, batch.rows));
    }
    if (selection.offered < Math.min(count, source.rows)) {
      feedback.notice(`Rows that have a label are not offered. That leaves ${selection.offered} of ${source.rows}.`);
    }
    return csvOf(plan.table, selection.finish());
  });
}
