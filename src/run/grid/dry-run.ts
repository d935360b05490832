import type { StreamRequest } from '../../core/stream-record.js';
import { groupBy } from '../../core/support/collections.js';
import { findCopy } from '../../data/datasets/copies.js';
import { findDataset } from '../../data/datasets/definitions.js';
import { sizeText } from '../../data/wording.js';
import { describeCell, expandGrid } from './expand.js';
import type { GridRequest } from './request.js';

function downloadsOf({ source, limit }: StreamRequest): string[] {
  const dataset = findDataset(source);
  if (!dataset || findCopy(dataset)) return [];
  const part = limit === undefined ? '' : '; less where --limit can stop early';
  return dataset.sources[0].map(
    ({ url, bytes }) => `${dataset.name}: ${url} (${bytes === undefined ? 'size not known' : sizeText(bytes)}${part})`,
  );
}

/** What a grid would run and download, in words. It reads no data. */
export async function dryRun(request: GridRequest): Promise<{ runs: string[]; downloads: string[] }> {
  const streams = groupBy(request.streams, ({ source }) => source.toLowerCase()).map(([first]) => first);
  return { runs: (await expandGrid(request)).map(describeCell), downloads: streams.flatMap(downloadsOf) };
}
