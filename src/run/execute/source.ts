import type { Engine } from '../../core/engine.js';
import type { LabelledSource } from '../../core/protocol/source.js';
import { type RowReader, readLabelTimes, readTimes, type Table } from '../../data/table/table.js';
import { TableSource } from '../../engines/table-source.js';

/** A table as the protocol reads it, with the times of its rows and labels if it has them. */
export class TimedSource extends TableSource implements LabelledSource {
  readonly times?: LabelledSource['times'];
  readonly labelTimes?: LabelledSource['labelTimes'];
  private readonly timeReaders: (RowReader<Float64Array> | undefined)[];

  constructor(table: Table, engine?: Engine) {
    super(table, engine);
    const times = table.has?.time ? readTimes(table) : undefined;
    const labelTimes = table.has?.labelTime ? readLabelTimes(table) : undefined;
    this.times = times?.read.bind(times);
    this.labelTimes = labelTimes?.read.bind(labelTimes);
    this.timeReaders = [times, labelTimes];
  }

  override close(): void {
    super.close();
    for (const reader of this.timeReaders) reader?.close();
  }
}

export function withSource<T>(table: Table, use: (source: LabelledSource) => T): T {
  const source = new TimedSource(table);
  try {
    return use(source);
  } finally {
    source.close();
  }
}
