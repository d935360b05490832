/**
 * Stores a config, a result, a checkpoint and a model of every learner under the package's version:
 *
 *     npm run build && npx tsx test/formats/make-samples.ts
 *
 * Those of a released version are never made again, since later releases must open them as they are.
 */
import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { LEARNERS } from '../../src/core/learners/registry.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { runExperiment } from '../../src/index.js';
import { runSingle } from '../../src/run/single/run.js';
import { toolVersion } from '../../src/store/results.js';
import { removeAtExit } from '../../src/system/leftovers.js';
import { csv, predictedText, runUntil, shopRows } from '../store/support.js';
import { CHECKPOINTED_RUN, LIVE_LINES, LIVE_RUN, SAMPLES } from './samples.js';

const CONFIG = `format: 1
title: Stored sample
streams:
  - source: train.csv
    target: kind
    nominal: [colour]
learners: [linear, { name: majority, alias: control }]
labels: [25%, 0.5]
batch-size: 150
seeds: 2
`;

const bin = resolve('bin/wescatter.js');
const folder = join(SAMPLES, toolVersion());
rmSync(folder, { recursive: true, force: true });
mkdirSync(folder, { recursive: true });
process.chdir(folder);
process.env.WESCATTER_HOME = removeAtExit(mkdtempSync(join(tmpdir(), 'wescatter-samples-')));

writeFileSync('train.csv', csv(shopRows(0, 300)));
writeFileSync('new.csv', csv(shopRows(300, 312), ['colour', 'code', 'size']));
writeFileSync('config.yaml', CONFIG);
writeFileSync('result.json', JSON.stringify(await runExperiment('config.yaml', { workers: 1 })));
writeFileSync('unbroken.json', JSON.stringify(await runSingle(CHECKPOINTED_RUN, SILENT)));
await runUntil(200, CHECKPOINTED_RUN);
execFileSync(process.execPath, [bin, ...LIVE_RUN, '--out', process.env.WESCATTER_HOME], { input: LIVE_LINES[0] });

const predictions = {};
for (const { name, options } of LEARNERS) {
  const learner = { name, options: options.members ? { members: 3 } : {} };
  const saveModel = join('models', `${name}.model`);
  await runSingle({ ...CHECKPOINTED_RUN, learner, protocol: { seed: 1, batchSize: 150 }, saveModel }, SILENT);
  predictions[name] = await predictedText(saveModel, { source: 'new.csv' });
}
writeFileSync('predictions.json', JSON.stringify(predictions, null, 1));
