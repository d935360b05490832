/** Settings that cannot work on a stream, refused before its first batch. */
import { batchSizeFor } from '../../core/settings/defaults.js';
import type { ProtocolRequest, ProtocolSettings } from '../../core/settings/protocol.js';
import { duration } from '../../core/settings/values.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';

/** It needs no data. */
export function checkTimeColumn(
  { source, time, labelTime }: StreamRequest,
  { batchSeconds, delaySeconds }: ProtocolRequest,
): void {
  const { text } = duration(0);
  const need =
    (batchSeconds !== undefined && `--batch-size ${text(batchSeconds)}`) ||
    (delaySeconds !== undefined && `--delay ${text(delaySeconds)}`) ||
    (labelTime !== undefined && '--label-time');
  if (need && time === undefined)
    throw new UserError(`${need} needs to know when each row of ${source} happened.`, '--time COLUMN');
}

export function checkThreshold(
  { name, classes, positiveClass }: Pick<StreamRecord, 'name' | 'classes' | 'positiveClass'>,
  threshold?: number,
): void {
  if (threshold === undefined || positiveClass !== null) return;
  throw new UserError(`--threshold is about one class, and ${name} has ${classes.length}.`, '--positive LABEL');
}

/** Some rows must be left to score. */
export function checkLength(
  { name, rows }: Pick<StreamRecord, 'name' | 'rows'>,
  protocol: ProtocolSettings,
  batches: number,
): void {
  const { warmup, batchSize, batchSeconds, fromModel } = protocol;
  if (warmup >= rows) {
    throw new UserError(
      `--warmup ${warmup} covers all ${whole(rows)} rows of ${name}, so no row would be scored.`,
      `a warm-up of under ${whole(rows)} rows`,
    );
  }
  if (batches > 1 || fromModel !== undefined) return;
  if (batchSeconds)
    throw new UserError(
      `All rows of ${name} lie in one period, and the first batch only trains.`,
      'a shorter --batch-size',
    );
  throw new UserError(
    `${name} has ${rows} rows, which is under two batches of ${batchSize}. The first batch only trains.`,
    rows > 1 ? `--batch-size ${batchSizeFor(rows)}` : 'a longer stream; no --batch-size splits one row',
  );
}
