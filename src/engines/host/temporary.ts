import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { HostStream } from '../../core/contract/trace.js';
import type { Engine } from '../../core/engine.js';
import { featureFile, labelFile } from '../../data/table/table.js';
import { remove, removeAtExit } from '../../system/leftovers.js';
import { inlineEngine } from '../inline.js';
import { TableSource } from '../table-source.js';
import { HOST } from './host.js';

/** Three hosts that take turns on this thread. Like real ones, they get copies and keep nothing for each other. */
const THREE_HOSTS: Engine = {
  ...inlineEngine(async (jobs) => jobs.map((job) => structuredClone(HOST.run(structuredClone(job))))),
  workers: 3,
  smallestBatch: 0,
};

/** For the contract suite: hosts read the stream from a temporary table. */
export const hostTemporarily: HostStream = async ({ schema, features, labels }, use) => {
  const folder = removeAtExit(mkdtempSync(join(tmpdir(), 'wescatter-')));
  const rows = labels.length;
  const table = { folder, schema, rows, labelledRows: rows, classRows: [], fingerprint: '', reordered: false };
  writeFileSync(featureFile(table), features);
  writeFileSync(labelFile(table), labels);
  const source = new TableSource(table, THREE_HOSTS);
  try {
    return await use(source.hostsOf.bind(source));
  } finally {
    source.close();
    remove(folder);
  }
};
