import type { StreamOptions } from '../../core/settings/stream.js';
import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';

/** Releases up to 0.2.0 kept a file's order, and a column that counts its rows. */
export const READING_OF_FORMAT_1: StreamOptions = { shuffle: false, numeric: ['all'] };

/**
 * The request that reads a stream of a result of format 1 as it was read then. That also took any label
 * without asking, and did not look for the rare class.
 */
export function requestOfFormat1({ kind, request, target, classes, positiveClass }: StreamRecord): StreamRequest {
  const positive = positiveClass === null ? {} : { positive: positiveClass };
  if (kind !== 'file' && kind !== 'stdin') return { ...positive, ...request };
  const isNamed = !/\.(libsvm|svm)(\.|$)/i.test(request.source) && target !== '';
  const label = { ...(isNamed && { target }), ...(request.negative === undefined && { classes }) };
  return { ...READING_OF_FORMAT_1, ...positive, ...label, ...request };
}
