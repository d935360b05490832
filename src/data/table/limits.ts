import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';

export const MAX_COLUMNS = 100_000;
export const MAX_CLASSES = 1000;
export const MAX_LINE_BYTES = 16 * 2 ** 20;

export function checkColumns(source: string, columns: number): void {
  if (columns <= MAX_COLUMNS) return;
  throw new UserError(
    `${source} has at least ${whole(columns)} columns. The limit is ${whole(MAX_COLUMNS)}.`,
    'select or hash the features down to fewer columns first',
  );
}
