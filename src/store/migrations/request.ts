import type { StreamRecord, StreamRequest } from '../../core/stream-record.js';

/**
 * The request that reads a stream of a result of format 1 as it was read then. That kept a file's order and a column that
 * counts the rows, took any label without asking, and did not look for the rare class.
 */
export function requestOfFormat1({ kind, request, target, classes, positiveClass }: StreamRecord): StreamRequest {
  const positive = positiveClass === null ? {} : { positive: positiveClass };
  if (kind !== 'file' && kind !== 'stdin') return { ...positive, ...request };
  const isNamed = !/\.(libsvm|svm)(\.|$)/i.test(request.source) && target !== '';
  const label = { ...(isNamed && { target }), ...(request.negative === undefined && { classes }) };
  return { shuffle: false, numeric: ['all'], ...positive, ...label, ...request };
}
