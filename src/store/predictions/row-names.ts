import { type IdReader, type RowReader, readIds, readTimes, type Table } from '../../data/table/table.js';
import type { NamedRows } from './lines.js';

/** Reads the ids and times of a table's rows, where it has them. */
export class RowNames {
  private readonly ids?: IdReader;
  private readonly times?: RowReader<Float64Array>;

  constructor(table: Table) {
    if (table.has?.id) this.ids = readIds(table);
    if (table.has?.time) this.times = readTimes(table);
  }

  read(start: number, rows: number): NamedRows {
    return { ids: this.ids?.read(start, rows), times: this.times?.read(start, rows) };
  }

  close(): void {
    this.ids?.close();
    this.times?.close();
  }
}
