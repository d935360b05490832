import type { Schema } from '../../core/schema.js';
import { optionsWhere } from '../../core/settings/stream.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import { distinct } from '../../core/support/collections.js';
import { UserError } from '../../core/support/errors.js';
import { classNamed } from '../../data/table/classes.js';
import { listed, quoted } from '../../data/wording.js';

/** The class that `--positive` means. */
export function findClass(classes: string[], text: string, stream: string): string {
  const found = classNamed(classes, text);
  if (found !== undefined) return found;
  throw new UserError(`--positive ${quoted(text)} is not a class of ${stream}.`, `one of ${listed(classes)}`);
}

/** The record of rows that do not come from a table, before they have been counted. */
export function unreadStream(name: string, request: StreamRequest, { features, classes }: Schema): StreamRecord {
  const uncounted = { rows: Number.POSITIVE_INFINITY, labelledRows: 0, fingerprint: '' };
  const plain = { target: '', header: null, shuffled: false, partial: null, positiveClass: null };
  return { name, kind: 'stdin', ...uncounted, features: features.length, classes, ...plain, request };
}

/** The record of a stream's rows, with the options that say how they are scored and shown. A model keeps its positive class. */
export function withStreamOptions(
  record: StreamRecord,
  request: StreamRequest,
  model?: Pick<StreamRecord, 'positiveClass'>,
): StreamRecord {
  const { positive, drifts, alias } = request;
  return {
    ...record,
    ...(record.classes.includes(model?.positiveClass as string) && { positiveClass: model?.positiveClass }),
    ...(alias !== undefined && { alias }),
    ...(positive !== undefined && { positiveClass: findClass(record.classes, positive, record.name) }),
    ...(drifts && {
      drifts: distinct(drifts)
        .filter((row) => row < record.rows)
        .sort((a, b) => a - b),
    }),
    request: { ...record.request, ...optionsWhere(request, ({ affects }) => affects) },
  };
}

/** The positive class's place among the classes, or -1. */
export function positiveOf({ classes, positiveClass }: Pick<StreamRecord, 'classes' | 'positiveClass'>): number {
  return positiveClass === null ? -1 : classes.indexOf(positiveClass);
}
