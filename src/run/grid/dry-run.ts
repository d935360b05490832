import type { StreamRequest } from '../../core/stream-record.js';
import { groupBy } from '../../core/support/collections.js';
import { findCopy } from '../../data/datasets/copies.js';
import { findDataset } from '../../data/datasets/definitions.js';
import { sizeText } from '../../data/wording.js';
import { describeCell, expandGrid } from './expand.js';
import type { GridRequest } from './request.js';
import { type GridExecution, remainingCells } from './run-grid.js';

function downloadsOf({ source, limit }: StreamRequest): string[] {
  const dataset = findDataset(source);
  if (!dataset || findCopy(dataset)) return [];
  const part = limit === undefined ? '' : '; less where --limit can stop early';
  return dataset.sources[0].map(
    ({ url, bytes }) => `${dataset.name}: ${url} (${bytes === undefined ? 'size not known' : sizeText(bytes)}${part})`,
  );
}

export interface DryRun {
  runs: string[];
  /** With `resume`: how many further runs are done already. */
  done?: number;
  downloads: string[];
}

/** What a grid would run and download, in words. Only with `resume` does it read data, to recognise the finished runs. */
export async function dryRun(request: GridRequest, execution: GridExecution = {}): Promise<DryRun> {
  const streams = groupBy(request.streams, ({ source }) => source.toLowerCase()).map(([first]) => first);
  const all = await expandGrid(request);
  const cells = execution.resume ? await remainingCells(all, request, execution) : all;
  const done = execution.resume ? all.length - cells.length : undefined;
  return { runs: cells.map(describeCell), done, downloads: streams.flatMap(downloadsOf) };
}
