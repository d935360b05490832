import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Learner } from '../../src/core/learner.js';
import { Evaluation } from '../../src/core/protocol/evaluate.js';
import type { RunResult } from '../../src/core/result.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { openStream } from '../../src/data/stream.js';
import { featureFile, labelFile, type Table } from '../../src/data/table/table.js';
import { inlineEngine } from '../../src/engines/inline.js';
import { TableSource } from '../../src/engines/table-source.js';
import { HOME, measure, PYTHON, SCRATCH } from '../measure.js';

process.env.WESCATTER_HOME = HOME;

/** 1 for each row whose label the run bought. Random labels are the same for every learner. */
async function revealedRows(table: Table, { protocol }: RunResult): Promise<Uint8Array> {
  const marks = new Uint8Array(table.rows);
  const buyer: Learner = {
    predict: async ({ rows }) => new Float32Array(rows * table.schema.classes.length),
    async learn({ index }, oracle) {
      for (const row of oracle.draw().rows) marks[index * protocol.batchSize + row] = 1;
      return {};
    },
  };
  const source = new TableSource(table);
  await new Evaluation(source, buyer, protocol).run();
  source.close();
  return marks;
}

/** The LightGBM loop on the very rows and labels of one of our runs. */
export async function lightgbmBeside(run: RunResult, threads: number): Promise<{ accuracy: number; seconds: number }> {
  const { seed, batchSize } = run.protocol;
  const stream = await openStream(run.stream.request, inlineEngine(), SILENT);
  const { table } = await stream.table(seed);
  const revealed = join(SCRATCH, 'revealed');
  writeFileSync(revealed, await revealedRows(table, run));
  const nominal = table.schema.features.flatMap(({ kind }, at) => (kind === 'nominal' ? [at] : []));
  const job = { features: featureFile(table), labels: labelFile(table), revealed, nominal, batchSize, seed, threads };
  const { stdout } = measure(PYTHON, ['bench/boost/lightgbm_loop.py', JSON.stringify(job)]);
  await stream.close();
  return JSON.parse(stdout);
}
