import { accessSync, constants, createReadStream, createWriteStream, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { UserError } from '../../core/support/errors.js';
import { writeWhole, writing } from '../../system/files.js';
import { remove } from '../../system/leftovers.js';
import { makeHomeFolder, scratchFolder } from '../cache/home.js';
import { releaseTable } from '../cache/readings.js';
import { stemOf } from '../formats/bytes/members.js';
import { checkFile } from '../sources/file-source.js';
import type { ReadContext } from '../sources/source.js';
import { type AddedManifest, addedFolder, addedManifestFile, type Copy } from './copies.js';
import { cachedCopy, readCopy } from './dataset-source.js';
import type { Dataset } from './definitions.js';

/** Files that all have their upstream names go in the dataset's order, whatever order a shell listed them in. */
function inOrder({ layout }: Dataset, paths: string[]): string[] {
  const stems = layout.members.map(stemOf);
  const place = (path: string): number => stems.indexOf(stemOf(path));
  return paths.every((path) => place(path) >= 0) ? paths.toSorted((a, b) => place(a) - place(b)) : paths;
}

/** Stores the user's files as a dataset. They are read first, so files that are not that dataset change nothing. */
export async function addCopy(dataset: Dataset, given: string[], context: ReadContext): Promise<Copy> {
  const paths = inOrder(dataset, given);
  for (const path of paths) {
    checkFile(path);
    accessSync(path, constants.R_OK);
  }
  const [draft, folder] = [scratchFolder(), addedFolder(dataset.name)];
  const filesIn = (parent: string): Copy['files'] =>
    paths.map((path, at) => ({ name: basename(path), path: join(parent, String(at + 1)) }));
  for (const [at, { path }] of filesIn(draft).entries())
    await writing(path, () => pipeline(createReadStream(paths[at]), createWriteStream(path)));
  const reading = await readCopy(dataset, { origin: 'added', files: filesIn(draft), rows: 0 }, {}, context);
  const { rows } = reading.table;
  if (rows > dataset.rows) {
    throw new UserError(
      `These files have ${rows} rows, but ${dataset.name} has only ${dataset.rows}.`,
      'each file of the dataset once',
    );
  }
  const { reduced } = dataset;
  const lacks = reading.table.schema.features.length + 1 === reduced?.columns ? reduced.lacks : undefined;
  const manifest: AddedManifest = { format: 1, names: paths.map((path) => basename(path)), rows, lacks };
  writeWhole(addedManifestFile(draft), JSON.stringify(manifest));
  makeHomeFolder(addedFolder());
  remove(folder);
  renameSync(draft, folder);
  const copy: Copy = { origin: 'added', files: filesIn(folder), rows, lacks };
  releaseTable((await cachedCopy(dataset, copy, {}, context, async () => reading)).table);
  return copy;
}
