import { createHash } from 'node:crypto';
import { createReadStream, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../core/support/errors.js';
import { whole } from '../../core/support/wording.js';
import { homeFolder } from '../../system/files.js';
import type { Dataset, RemoteFile } from './definitions.js';

/** A dataset's files on this machine, in order. */
export interface Copy {
  origin: 'downloaded' | 'added';
  /** `sha256` is what the file must hash to. */
  files: { name: string; path: string; sha256?: string }[];
  rows: number;
  /** The columns that an added copy does not have, in words. */
  lacks?: string;
}

/** Describes the files that `datasets add` stored beside it under the names 1, 2 and so on. */
export interface AddedManifest {
  format: 1;
  names: string[];
  rows: number;
  lacks?: string;
}

export const downloadFolder = (name = ''): string => join(homeFolder(), 'downloads', name);
export const addedFolder = (name = ''): string => join(homeFolder(), 'added', name);
export const addedManifestFile = (folder: string): string => join(folder, 'copy.json');

/** A download gets this name only after it has been checked. */
export const downloadPath = (dataset: Dataset, file: RemoteFile): string =>
  join(downloadFolder(dataset.name), file.name);

export function downloadedCopy(dataset: Dataset): Copy | undefined {
  const files = dataset.sources
    .map((source) =>
      source.map((file) => ({ name: file.name, path: downloadPath(dataset, file), sha256: file.sha256 })),
    )
    .find((source) => source.every(({ path }) => existsSync(path)));
  return files && { origin: 'downloaded', files, rows: dataset.rows };
}

function addedCopy(dataset: Dataset): Copy | undefined {
  const folder = addedFolder(dataset.name);
  try {
    const { names, rows, lacks }: AddedManifest = JSON.parse(readFileSync(addedManifestFile(folder), 'utf8'));
    const files = names.map((name, at) => ({ name, path: join(folder, String(at + 1)) }));
    return files.every(({ path }) => existsSync(path)) ? { origin: 'added', files, rows, lacks } : undefined;
  } catch {
    return undefined;
  }
}

/** A download comes first, as it is known to be whole. */
export function findCopy(dataset: Dataset): Copy | undefined {
  return downloadedCopy(dataset) ?? addedCopy(dataset);
}

/** What this machine has of a dataset, in words. */
export function stateOf(dataset: Dataset): string {
  const copy = findCopy(dataset);
  if (!copy) return 'not downloaded';
  const gaps = [copy.rows < dataset.rows && `${whole(copy.rows)} of ${whole(dataset.rows)} rows`, copy.lacks];
  return gaps.some(Boolean) ? ['partial copy', ...gaps].filter(Boolean).join(', ') : copy.origin;
}

export function notOnThisMachine({ name }: Dataset): UserError {
  return new UserError(
    `The dataset ${name} is not on this machine, and downloads are off (--offline).`,
    `wescatter datasets fetch ${name}, or wescatter datasets add ${name} FILE`,
  );
}

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20 })) hash.update(chunk);
  return hash.digest('hex');
}
