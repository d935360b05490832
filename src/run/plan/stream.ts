import { optionsWhere } from '../../core/settings/stream.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';
import { distinct } from '../../core/support/collections.js';
import { UserError } from '../../core/support/errors.js';
import { listed, quoted } from '../../data/wording.js';

/** The class that the user means: by its name, or else as the same number, or in another letter case. */
export function findClass(classes: string[], text: string, stream: string): string {
  if (classes.includes(text)) return text;
  const alike = classes.filter(
    (name) => Number(name) === Number(text || Number.NaN) || name.toLowerCase() === text.toLowerCase(),
  );
  if (alike.length === 1) return alike[0];
  throw new UserError(`--positive ${quoted(text)} is not a class of ${stream}.`, `one of ${listed(classes)}`);
}

/** The record of a stream's rows, with the options that say how they are scored and shown. */
export function withStreamOptions(record: StreamRecord, request: StreamRequest): StreamRecord {
  const { positive, drifts, alias } = request;
  return {
    ...record,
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
