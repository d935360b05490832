import { createHash } from 'node:crypto';
import { closeSync, existsSync, fstatSync, mkdirSync, openSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure, UserError } from '../../core/support/errors.js';
import type { Feedback } from '../../core/support/feedback.js';
import { isOrphan, namesIn, ownerTag, remove } from '../cache/home.js';
import { type Bytes, fileBytes, meteredBytes } from '../formats/bytes/bytes.js';
import { unpack } from '../formats/bytes/unpack.js';
import { downloadSize, sizeText } from '../wording.js';
import { type Copy, downloadedCopy, downloadFolder, downloadPath, sha256Of } from './copies.js';
import type { Dataset, RemoteFile } from './definitions.js';
import { fetchBytes, mirrored, Unavailable } from './http.js';

const wrongBytes = (file: RemoteFile): Unavailable =>
  new Unavailable(`${mirrored(file.url)}: the checksum of what came is wrong, so it was discarded.`);

function cannotDownload(dataset: Dataset, files: RemoteFile[], reasons: string[]): Failure {
  return new Failure(
    `Cannot download ${dataset.name}. ${reasons.join(' ')}`,
    `get ${files.map(({ url }) => url).join(' and ')} some other way, then run: ` +
      `wescatter datasets add ${dataset.name} ${files.map(({ name }) => name).join(' ')}`,
  );
}

/** This process's own unfinished file. It takes over one that an ended process left, by a rename that only one can win. */
function claimPart(folder: string, file: RemoteFile): string {
  const suffix = `${file.name}.part`;
  const part = join(folder, ownerTag() + suffix);
  mkdirSync(folder, { recursive: true });
  for (const name of namesIn(folder).filter((entry) => entry.endsWith(`-${suffix}`) && isOrphan(entry))) {
    try {
      renameSync(join(folder, name), part);
    } catch {
      // Another run was quicker.
    }
  }
  return part;
}

async function completePart(part: string, file: RemoteFile, feedback: Feedback): Promise<void> {
  const descriptor = openSync(part, 'a');
  let [done, size] = [fstatSync(descriptor).size, file.bytes];
  let progress: ReturnType<Feedback['progress']> | undefined;
  const from = done;
  const onSize = (bytes: number): void => {
    if (size === undefined) feedback.notice(`${file.name} is ${sizeText(bytes)}.`);
    size = bytes;
  };
  try {
    for await (const chunk of fetchBytes(mirrored(file.url), from, onSize)) {
      progress ??= feedback.progress(`Downloading ${file.name}`, size && size - from, 'bytes');
      writeFileSync(descriptor, chunk);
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

/** Every file without a known hash is compressed, so it is unpacked to its end, which checks the format's own CRC. */
async function isIntact(path: string, file: RemoteFile, dataset: Dataset): Promise<boolean> {
  if (!existsSync(path)) return false;
  if (file.sha256) return (await sha256Of(path)) === file.sha256;
  try {
    const hash = file.unpackedSha256 ? createHash('sha256') : undefined;
    let bytes = 0;
    for await (const member of unpack(fileBytes(file.name, path), dataset.layout.members)) {
      if (member.file) return false;
      for await (const chunk of member) {
        bytes += chunk.length;
        hash?.update(chunk);
      }
    }
    return bytes > 0 && hash?.digest('hex') === file.unpackedSha256;
  } catch (error) {
    if (error instanceof UserError) return false;
    throw error;
  }
}

async function downloadFile(dataset: Dataset, file: RemoteFile, feedback: Feedback): Promise<void> {
  const part = claimPart(downloadFolder(dataset.name), file);
  const isResumed = existsSync(part);
  await completePart(part, file, feedback);
  if (await isIntact(part, file, dataset)) return renameSync(part, downloadPath(dataset, file));
  remove(part);
  if (!isResumed) throw wrongBytes(file);
  return downloadFile(dataset, file, feedback);
}

const hostOf = (files: RemoteFile[]): string => new URL(mirrored(files[0].url)).host;

function announcement(dataset: Dataset, files: RemoteFile[]): string {
  const size = downloadSize(files);
  return `Downloading ${dataset.name}${size ? ` (${size})` : ''} from ${hostOf(files)} to ${downloadFolder(dataset.name)}.`;
}

/** Downloads from the first source that has the right files. What an interrupted download got is kept for the next. */
export async function download(dataset: Dataset, feedback: Feedback): Promise<Copy> {
  const present = downloadedCopy(dataset);
  if (present) return present;
  const reasons: string[] = [];
  const unreachable = new Set<string>();
  for (const source of dataset.sources) {
    if (unreachable.has(hostOf(source))) continue;
    const lacking = source.filter((file) => !existsSync(downloadPath(dataset, file)));
    if (lacking.length > 0) feedback.notice(announcement(dataset, lacking));
    try {
      for (const file of lacking) await downloadFile(dataset, file, feedback);
      return downloadedCopy(dataset) as Copy;
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      reasons.push(error.message);
      if (!(error instanceof Unavailable)) unreachable.add(hostOf(source));
    }
  }
  throw cannotDownload(dataset, dataset.sources[0], reasons);
}

/** A file straight from its server, for a reader that may stop early. The checksum is tested if it does not. */
export function remoteBytes(dataset: Dataset, source: RemoteFile[], file: RemoteFile): Bytes {
  async function* chunks(): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    try {
      for await (const chunk of fetchBytes(mirrored(file.url), 0, () => {})) {
        hash.update(chunk);
        yield chunk;
      }
    } catch (error) {
      throw error instanceof Unavailable ? error : cannotDownload(dataset, source, [(error as Error).message]);
    }
    if (file.sha256 && hash.digest('hex') !== file.sha256) throw wrongBytes(file);
  }
  return meteredBytes(file.name, chunks());
}
