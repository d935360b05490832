import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, openSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, UserError } from '../../core/support/errors.js';
import type { Feedback, Progress } from '../../core/support/feedback.js';
import { whole } from '../../core/support/wording.js';
import { writing } from '../../system/files.js';
import { remove } from '../../system/leftovers.js';
import { makeHomeFolder } from '../cache/home.js';
import { asOnlyUser } from '../cache/in-use.js';
import { type Bytes, fileBytes, meteredBytes } from '../formats/bytes/bytes.js';
import { unpack } from '../formats/bytes/unpack.js';
import { CutOff } from '../table/cells/fault.js';
import { downloadSize, sizeText } from '../wording.js';
import { type Copy, downloadedCopy, downloadFolder, downloadPath, sha256Of } from './copies.js';
import { type Dataset, isCompressed, type RemoteFile } from './definitions.js';
import { addressOf, DownloadFailure, fetchBytes, Unreachable } from './http.js';

const wrongBytes = (file: RemoteFile): Failure =>
  new DownloadFailure(`${addressOf(file)}: the checksum of the download is wrong, so it was discarded.`);

const sizeOf = (path: string): number => statSync(path, { throwIfNoEntry: false })?.size ?? 0;

/** Downloads the rest of the file, and appends it to the unfinished one. */
async function extendPart(part: string, file: RemoteFile, feedback: Feedback): Promise<void> {
  const descriptor = writing(part, () => openSync(part, 'a'));
  const from = fstatSync(descriptor).size;
  let [done, size] = [from, file.bytes];
  let progress: Progress | undefined;
  const onSize = (bytes: number): void => {
    feedback.notice(`${file.name} is ${sizeText(bytes)}.`);
    size = bytes;
  };
  try {
    for await (const chunk of fetchBytes(file, feedback, from, onSize)) {
      progress ??= feedback.progress(`Downloading ${file.name}`, size && size - from, 'bytes');
      writing(part, () => writeFileSync(descriptor, chunk));
      done += chunk.length;
      progress.update(done - from);
      if (done > (file.bytes ?? done)) return;
    }
  } finally {
    progress?.finish();
    closeSync(descriptor);
    if (done === 0) remove(part);
  }
}

type Condition = 'intact' | 'cut off' | 'wrong';

/** Decompresses a file to its end, which checks the format's own CRC. */
async function conditionOfArchive(path: string, file: RemoteFile, dataset: Dataset): Promise<Condition> {
  try {
    const hash = file.unpackedSha256 ? createHash('sha256') : undefined;
    let bytes = 0;
    for await (const member of unpack(fileBytes(file.name, path), dataset.layout.members)) {
      if (member.file) return 'wrong';
      for await (const chunk of member) {
        bytes += chunk.length;
        hash?.update(chunk);
      }
    }
    return bytes > 0 && hash?.digest('hex') === file.unpackedSha256 ? 'intact' : 'wrong';
  } catch (error) {
    if (error instanceof UserError) return error instanceof CutOff ? 'cut off' : 'wrong';
    throw error;
  }
}

/** Checks a file against all that is known of it: its size, its hash, and its format's own checksum. */
async function conditionOf(path: string, file: RemoteFile, dataset: Dataset): Promise<Condition> {
  const size = sizeOf(path);
  if (size !== (file.bytes ?? size)) return size < (file.bytes ?? 0) ? 'cut off' : 'wrong';
  if (!file.sha256) return isCompressed(file) ? conditionOfArchive(path, file, dataset) : 'intact';
  if ((await sha256Of(path)) === file.sha256) return 'intact';
  return !file.bytes && (await conditionOfArchive(path, file, dataset)) === 'cut off' ? 'cut off' : 'wrong';
}

/** Where the size is not known, an answer that ended early looks whole. So it asks for more until no more comes. */
async function completePart(part: string, file: RemoteFile, dataset: Dataset, feedback: Feedback): Promise<Condition> {
  await extendPart(part, file, feedback);
  for (;;) {
    const [condition, size] = [await conditionOf(part, file, dataset), sizeOf(part)];
    if (condition === 'intact' || file.bytes) return condition;
    await extendPart(part, file, feedback);
    if (sizeOf(part) === size) return condition;
  }
}

async function downloadFile(dataset: Dataset, file: RemoteFile, feedback: Feedback): Promise<void> {
  const part = join(makeHomeFolder(downloadFolder(dataset.name)), `${file.name}.part`);
  const isResumed = existsSync(part);
  const condition = await completePart(part, file, dataset, feedback);
  if (condition === 'intact') return renameSync(part, downloadPath(dataset, file));
  if (condition === 'cut off') {
    throw new DownloadFailure(
      `${addressOf(file)}: the file ends early, after ${whole(sizeOf(part))} bytes, so it fails its checksum. ` +
        'The next try goes on from there.',
    );
  }
  remove(part);
  if (!isResumed) throw wrongBytes(file);
  return downloadFile(dataset, file, feedback);
}

const hostOf = (files: RemoteFile[]): string => new URL(addressOf(files[0])).host;

function announcement(dataset: Dataset, files: RemoteFile[]): string {
  const size = downloadSize(files);
  return `Downloading ${dataset.name}${size ? ` (${size})` : ''} from ${hostOf(files)} to ${downloadFolder(dataset.name)}.`;
}

/** One way to get a dataset: its files, and what to do with them. */
export type Attempt<T> = [source: RemoteFile[], get: () => Promise<T>];

/** The outcome of the first attempt whose server delivers. A host that cannot be reached is tried only once. */
export async function firstDelivered<T>(dataset: Dataset, attempts: Attempt<T>[]): Promise<T> {
  const reasons = new Set<string>();
  const unreachable = new Set<string>();
  for (const [source, get] of attempts) {
    if (unreachable.has(hostOf(source))) continue;
    try {
      return await get();
    } catch (error) {
      if (!(error instanceof DownloadFailure)) throw error;
      reasons.add(error.message);
      if (error instanceof Unreachable) unreachable.add(hostOf(source));
    }
  }
  const [files] = dataset.sources;
  throw new Failure(
    `Cannot download ${dataset.name}. ${[...reasons].join(' ')}`,
    `get ${files.map(({ url }) => url).join(' and ')} some other way, then run: ` +
      `wescatter datasets add ${dataset.name} ${files.map(({ name }) => name).join(' ')}`,
  );
}

/** Downloads the files of one source that are not there yet. A second run waits for the first, and uses its files. */
export function downloadSource(dataset: Dataset, source: RemoteFile[], feedback: Feedback): Promise<Copy> {
  const fetchLacking = async (): Promise<Copy> => {
    const lacking = downloadedCopy(dataset) ? [] : source.filter((file) => !existsSync(downloadPath(dataset, file)));
    if (lacking.length > 0) feedback.notice(announcement(dataset, lacking));
    for (const file of lacking) await downloadFile(dataset, file, feedback);
    return downloadedCopy(dataset) as Copy;
  };
  const onWait = (): void => feedback.notice(`Waiting for another run, which is downloading ${dataset.name}.`);
  return asOnlyUser(downloadFolder(dataset.name), fetchLacking, onWait);
}

/** Downloads from the first source that has the right files. The bytes of an interrupted download are kept. */
export async function download(dataset: Dataset, feedback: Feedback): Promise<Copy> {
  const attempts = dataset.sources.map(
    (source): Attempt<Copy> => [source, () => downloadSource(dataset, source, feedback)],
  );
  return downloadedCopy(dataset) ?? firstDelivered(dataset, attempts);
}

/** A file straight from its server, for a reader that may stop early. If it reads to the end, the hash is checked. */
export function remoteBytes(file: RemoteFile, feedback: Feedback): Bytes {
  async function* chunks(): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const chunk of fetchBytes(file, feedback)) {
      hash.update(chunk);
      yield chunk;
    }
    if (file.sha256 && hash.digest('hex') !== file.sha256) throw wrongBytes(file);
  }
  return meteredBytes(file.name, chunks());
}
