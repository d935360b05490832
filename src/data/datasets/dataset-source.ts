import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { cachedReading } from '../cache/readings.js';
import { type Bytes, fileBytes } from '../formats/bytes/bytes.js';
import { readBytes } from '../sources/file-source.js';
import type { ReadContext, Source } from '../sources/source.js';
import type { Reading, ReadOptions } from '../table/reading.js';
import { type Copy, findCopy, notOnThisMachine, sha256Of } from './copies.js';
import { type Dataset, isCompressed, type RemoteFile } from './definitions.js';
import type { Attempt } from './download.js';

/** The user's flags override the dataset's own layout, except that `--ignore` adds to it. */
function optionsFor({ layout, reduced }: Dataset, given: ReadOptions): ReadOptions {
  const set = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  const columns = reduced ? [layout.columns, reduced.columns] : layout.columns;
  return { ...layout, columns, ...set, ignore: [...(layout.ignore ?? []), ...(given.ignore ?? [])] };
}

/** Plain text has no checksum of its own that would show damage since the download. */
async function checkPlainFiles({ files }: Copy): Promise<void> {
  for (const { path, sha256 } of files.filter((file) => !isCompressed(file))) {
    if (sha256 && (await sha256Of(path)) !== sha256) {
      throw new UserError(`${path} has changed since it was downloaded.`, 'delete it, and it is downloaded again');
    }
  }
}

export function readCopy(dataset: Dataset, copy: Copy, given: ReadOptions, context: ReadContext): Promise<Reading> {
  const options = { ...optionsFor(dataset, given), acceptCutOff: copy.origin === 'added' };
  const files = copy.files.map((file) => (): Bytes => fileBytes(file.name, file.path));
  return readBytes(files, options, context);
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
  const paths = copy.files.map(({ path }) => path);
  return cachedReading(dataset.name, paths, [optionsFor(dataset, given), context.known], read ?? readChecked);
}

/** With `--limit`, gzipped sources are read straight from their servers, and only as far as needed. */
function streamedSources(dataset: Dataset, { limit = dataset.rows }: ReadOptions): RemoteFile[][] {
  return dataset.sources.filter((source) => limit < dataset.rows && source.every(({ name }) => name.endsWith('.gz')));
}

/** Tries the sources that can be streamed, and then downloads one of the others whole. */
async function readFirstRows(dataset: Dataset, given: ReadOptions, context: ReadContext): Promise<Reading> {
  if (context.offline) throw notOnThisMachine(dataset);
  const { downloadSource, firstDelivered, remoteBytes } = await import('./download.js');
  const streamed = streamedSources(dataset, given);
  const stream = (source: RemoteFile[]): Promise<Reading> =>
    readBytes(
      source.map((file) => (): Bytes => remoteBytes(file, context.feedback)),
      optionsFor(dataset, given),
      context,
    );
  const fetchWhole = async (source: RemoteFile[]): Promise<Reading> =>
    readCopy(dataset, await downloadSource(dataset, source, context.feedback), given, context);
  const others = dataset.sources.filter((source) => !streamed.includes(source));
  context.feedback.notice(
    `Downloading only the first ${whole(given.limit ?? 0)} rows of ${dataset.name}. Part of a file cannot be checked against its checksum.`,
  );
  return firstDelivered(dataset, [
    ...streamed.map((source): Attempt<Reading> => [source, () => stream(source)]),
    ...others.map((source): Attempt<Reading> => [source, () => fetchWhole(source)]),
  ]);
}

async function read(dataset: Dataset, given: ReadOptions, context: ReadContext): Promise<Reading> {
  const copy = findCopy(dataset);
  if (copy) return cachedCopy(dataset, copy, given, context);
  const [streamed] = streamedSources(dataset, given);
  if (streamed) {
    const key = [streamed, optionsFor(dataset, given), context.known];
    return cachedReading(dataset.name, [], key, () => readFirstRows(dataset, given, context));
  }
  if (context.offline) throw notOnThisMachine(dataset);
  const { download } = await import('./download.js');
  return cachedCopy(dataset, await download(dataset, context.feedback), given, context);
}

export function datasetSource(dataset: Dataset, given: ReadOptions, context: ReadContext): Source {
  const { name, batchSizes, shuffled, rows: wholeRows, usedRows, drifts } = dataset;
  return {
    name,
    kind: 'dataset',
    address: name,
    batchSizes,
    shuffled,
    wholeRows,
    usedRows,
    drifts,
    lacks: findCopy(dataset)?.lacks,
    read: () => read(dataset, given, context),
  };
}
