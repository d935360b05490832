import { randomUUID } from 'node:crypto';
import { existsSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { columnName, type RunResult } from '../../core/result.js';
import { csvCell } from '../../core/support/csv-cell.js';
import { writeWhole } from '../../system/files.js';
import { shortHash } from '../../system/leftovers.js';
import { checkOutFolder, type OutputKind, type Outputs } from '../../system/outputs.js';
import { stableJson } from '../results.js';

const HEADER = 'run,file,stream,learner,seed,description\n';
const INDEX: OutputKind = { name: 'an index of predictions', recognises: (start) => start.startsWith(HEADER) };

/** The name ends in a hash of the run with its figures, so a file can be taken for no other run's. */
function fileName({ pinned: _, ...run }: RunResult): string {
  const words = `${run.stream.name} ${columnName(run.learner)}`.match(/[a-z0-9]+/gi) ?? [];
  return `${words.join('-').slice(0, 80)}-seed${run.protocol.seed}-${shortHash(stableJson(run))}.csv`;
}

/** A grid's `--predictions`: a file for each run, and `index.csv`, which lists them in the order of the result's runs. */
export class PredictionFolder {
  constructor(private readonly folder: string) {}

  /** Call it before the first run. */
  prepare(outputs: Outputs): void {
    checkOutFolder(this.folder, '--predictions');
    outputs.file('--predictions', join(this.folder, 'index.csv'), INDEX);
  }

  has(run: RunResult): boolean {
    return existsSync(join(this.folder, fileName(run)));
  }

  /** Gives `perform` a path to write to, and names that file after the run. */
  async keep(perform: (path: string) => Promise<RunResult>): Promise<RunResult> {
    const path = join(this.folder, `${randomUUID()}.partial`);
    const run = await perform(path);
    renameSync(path, join(this.folder, fileName(run)));
    return run;
  }

  writeIndex(runs: { run: RunResult; description: string }[]): void {
    const lines = runs.map(({ run, description }, at) => {
      const texts = [fileName(run), run.stream.name, columnName(run.learner), String(run.protocol.seed), description];
      return `${at},${texts.map(csvCell).join(',')}\n`;
    });
    writeWhole(join(this.folder, 'index.csv'), HEADER + lines.join(''));
  }
}
