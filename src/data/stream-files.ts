import type { StreamRequest } from '../core/stream-record.js';
import { findCopy } from './datasets/copies.js';
import { findDataset } from './datasets/definitions.js';
import { streamFiles as filesNamed, splitMember } from './formats/files.js';

/** Every file that reading a stream opens, and "-" for standard input. No output may replace one of them. */
export function streamFiles({ source, labelsFrom }: StreamRequest): string[] {
  const labels = labelsFrom === undefined ? [] : [splitMember(labelsFrom).path];
  const dataset = findDataset(source);
  if (dataset) return [...(findCopy(dataset)?.files.map(({ path }) => path) ?? []), ...labels];
  const files = filesNamed(source);
  return [...(files.length > 0 ? files : [source]), ...labels];
}
