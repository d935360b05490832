import { sum } from '../core/support/arrays.js';
import { whole } from '../core/support/wording.js';
import { cacheLimit, MOST_TABLES } from '../data/cache/bound.js';
import type { Stored } from '../data/cache/usage.js';
import { stateOf } from '../data/datasets/copies.js';
import type { Dataset } from '../data/datasets/definitions.js';
import { downloadSize, sizeText } from '../data/wording.js';
import { renderText } from '../report/formats/text.js';
import { homeFolder } from '../system/files.js';

/** The columns in `words` are aligned left, and those in `figures` right. */
function listing(title: string, words: string[], figures: string[], rows: string[][], caption: string): string {
  const columns = [...words.map((text) => ({ text, key: true })), ...figures.map((text) => ({ text }))];
  const cells = rows.map((row) => row.map((text) => ({ text })));
  const tables = [{ name: 'list', title, columns, rows: cells, caption: [caption] }];
  const terminal = { width: Number.POSITIVE_INFINITY, bold: String };
  return renderText({ title, facts: [], warnings: [], tables }, terminal).trimEnd();
}

export function listDatasets(datasets: Dataset[]): string {
  const rows = datasets.map((dataset) => [
    dataset.name,
    stateOf(dataset),
    whole(dataset.rows),
    String(dataset.layout.columns - 1 - (dataset.layout.ignore?.length ?? 0)),
    downloadSize(dataset.sources[0]) ?? 'unknown',
  ]);
  const caption = 'A dataset is downloaded on first use. `wescatter datasets NAME` shows its sources and credit.';
  return listing('Datasets', ['Name', 'State'], ['Rows', 'Features', 'Download'], rows, caption);
}

export function describeDataset(dataset: Dataset): string {
  const { name, title, credit, licence, rows, usedRows, shuffled, batchSizes, drifts, sources } = dataset;
  const sizes = Object.entries(batchSizes).map(([setting, size]) => `${whole(size)} (${setting})`);
  return [
    `${name}: ${title}`,
    `State: ${stateOf(dataset)}`,
    `Rows: ${whole(rows)}, ${shuffled ? 'shuffled' : 'as stored'}${usedRows ? `, of which ${whole(usedRows)} are used` : ''}`,
    `Batch sizes: ${sizes.join(', ')}`,
    ...(drifts ? [`Drifts, with rows counted from 0: ${drifts.join(', ')}`] : []),
    `Credit: ${credit}`,
    `Licence: ${licence}`,
    'Sources, in the order they are tried:',
    ...sources.map((files, at) => `  ${at + 1}. ${files.map(({ url }) => url).join('\n     ')}`),
  ].join('\n');
}

export const totalSize = (items: Stored[]): string => sizeText(sum(items.map(({ bytes }) => bytes)));

export function listStored(items: Stored[]): string {
  if (items.length === 0) return `Nothing is stored in ${homeFolder()}.`;
  const rows = items.map(({ kind, name, rows, bytes }) => [kind, name, rows ? whole(rows) : '', sizeText(bytes)]);
  const caption =
    `${totalSize(items)} in all. Beyond ${sizeText(cacheLimit())} (WESCATTER_CACHE_LIMIT) or ${MOST_TABLES} tables, the least ` +
    'recently used tables are dropped. `wescatter cache clear` removes the tables, and with --all the datasets too.';
  return listing(`Stored in ${homeFolder()}`, ['Kind', 'Name'], ['Rows', 'Size'], rows, caption);
}
