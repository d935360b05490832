import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { cachedReading } from '../cache/readings.js';
import { fileBytes } from '../formats/bytes/bytes.js';
import { readBytes } from '../sources/file-source.js';
import type { ReadContext, Reading, Source } from '../sources/source.js';
import type { ReadOptions } from '../table/rows/row-source.js';
import { type Copy, findCopy, sha256Of } from './copies.js';
import type { Dataset, RemoteFile } from './definitions.js';

/** The user's flags go before the dataset's own layout, and `--ignore` adds to it. */
function optionsFor({ layout }: Dataset, given: ReadOptions): ReadOptions {
  const set = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  return { ...layout, ...set, ignore: [...(layout.ignore ?? []), ...(given.ignore ?? [])] };
}

/** Plain text has no checksum of its own that would show damage since the download. */
async function checkPlainFiles({ files }: Copy): Promise<void> {
  for (const { path, sha256 } of files.filter(({ name }) => !/\.(gz|zip)$/.test(name))) {
    if (sha256 && (await sha256Of(path)) !== sha256) {
      throw new UserError(`${path} has changed since it was downloaded.`, 'delete it, and it is downloaded again');
    }
  }
}

export function readCopy(dataset: Dataset, copy: Copy, given: ReadOptions, context: ReadContext): Promise<Reading> {
  const options = { ...optionsFor(dataset, given), acceptCutOff: copy.origin === 'added' };
  return readBytes(
    copy.files.map(
      ({ name, path }) =>
        () =>
          fileBytes(name, path),
    ),
    options,
    context,
  );
}

export function cachedCopy(
  dataset: Dataset,
  copy: Copy,
  given: ReadOptions,
  context: ReadContext,
  read?: () => Promise<Reading>,
): Promise<Reading> {
  const readChecked = async (): Promise<Reading> => {
    await checkPlainFiles(copy);
    return readCopy(dataset, copy, given, context);
  };
  return cachedReading(
    dataset.name,
    copy.files.map(({ path }) => path),
    [optionsFor(dataset, given), context.known],
    read ?? readChecked,
  );
}

/** Reads the first rows straight from the server. Undefined when it has not got the files. */
async function readHead(
  dataset: Dataset,
  source: RemoteFile[],
  given: ReadOptions,
  context: ReadContext,
): Promise<Reading | undefined> {
  const options = optionsFor(dataset, given);
  return cachedReading(dataset.name, [], [source, options, context.known], async () => {
    const { remoteBytes } = await import('./download.js');
    context.feedback.notice(
      `Downloading only the first ${whole(given.limit ?? 0)} rows of ${dataset.name}. No checksum covers part of a file.`,
    );
    return readBytes(
      source.map((file) => () => remoteBytes(dataset, source, file)),
      options,
      context,
    );
  }).catch(async (error) => {
    if (error instanceof (await import('./http.js')).Unavailable) return undefined;
    throw error;
  });
}

async function read(dataset: Dataset, given: ReadOptions, context: ReadContext): Promise<Reading> {
  const copy = findCopy(dataset);
  if (copy) return cachedCopy(dataset, copy, given, context);
  const gzipped = dataset.sources.find((source) => source.every(({ name }) => name.endsWith('.gz')));
  const head =
    gzipped && (given.limit ?? dataset.rows) < dataset.rows && (await readHead(dataset, gzipped, given, context));
  if (head) return head;
  const { download } = await import('./download.js');
  return cachedCopy(dataset, await download(dataset, context.feedback), given, context);
}

export function datasetSource(dataset: Dataset, given: ReadOptions, context: ReadContext): Source {
  const { name, batchSizes, shuffled, rows: wholeRows, usedRows } = dataset;
  return {
    name,
    kind: 'dataset',
    address: name,
    batchSizes,
    shuffled,
    wholeRows,
    usedRows,
    read: () => read(dataset, given, context),
  };
}
