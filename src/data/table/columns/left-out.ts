import { columnArgument, listed } from '../../wording.js';

/** Why a column is not a feature. */
const REASONS = {
  unique: 'text with nearly a value per row',
  dates: 'dates or times',
  index: 'the names or index of the rows',
  unusable: 'neither numbers nor categories',
};

function advice(kind: string, column: string): string {
  if (kind === 'dates') return ` To use one as the time of each row, add --time ${column}.`;
  if (kind === 'index') return ` To name rows by it in predictions, add --id ${column}.`;
  return kind === 'unique' ? ` To keep one, add --nominal ${column}.` : '';
}

/** `kinds` is by column. Those that are features give no notice. */
export function leftOutNotices(names: string[], kinds: Map<number, string>): string[] {
  return Object.entries(REASONS).flatMap(([kind, reason]) => {
    const columns = [...kinds.keys()].filter((column) => kinds.get(column) === kind);
    if (columns.length === 0) return [];
    const first = columnArgument(names[columns[0]], columns[0]);
    return `Left out ${listed(columns.map((column) => names[column]))}: ${reason}.${advice(kind, first)}`;
  });
}
