import { existsSync, statSync } from 'node:fs';
import { idEndFile, idFile, labelTimeFile, type Table, timeFile } from './table.js';
import { appendTo } from './write.js';

/** Adds ids to the files in a table's folder. */
export function appendIds(table: Pick<Table, 'folder'>, ids: readonly string[]): void {
  let end = statSync(idFile(table), { throwIfNoEntry: false })?.size ?? 0;
  const ends = new Float64Array(ids.length);
  for (let row = 0; row < ids.length; row++) {
    end += Buffer.byteLength(ids[row]);
    ends[row] = end;
  }
  appendTo(idFile(table), ids.join(''));
  appendTo(idEndFile(table), ends);
}

/** Which of the time and id files a table's folder holds. Undefined when it has none. */
export function extrasIn(table: Pick<Table, 'folder'>): Table['has'] {
  const files = Object.entries({ time: timeFile, labelTime: labelTimeFile, id: idFile });
  const present = files.filter(([, file]) => existsSync(file(table)));
  return present.length > 0 ? Object.fromEntries(present.map(([key]) => [key, true])) : undefined;
}
