import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import type { RunResult } from '../../src/core/result.js';
import { categoryCounts } from '../../src/core/schema.js';
import { SILENT } from '../../src/core/support/feedback.js';
import { openStream } from '../../src/data/stream.js';
import { featureFile, labelFile } from '../../src/data/table/table.js';
import { inlineEngine } from '../../src/engines/inline.js';
import { HOME, type Measured, measure, SCRATCH } from '../measure.js';

process.env.WESCATTER_HOME = HOME;

/** Each learner as MOA's command line names it. All else is MOA's default, and for SLEADE its paper's setting. */
export const MOA_LEARNERS: Record<string, (members: number) => string> = {
  'naive-bayes': () => 'moa.classifiers.bayes.NaiveBayes',
  knn: () => 'moa.classifiers.lazy.kNN',
  'hoeffding-tree': () => 'moa.classifiers.trees.HoeffdingTree',
  'hoeffding-adaptive-tree': () => 'moa.classifiers.trees.HoeffdingAdaptiveTree',
  efdt: () => 'moa.classifiers.trees.EFDT',
  'leveraging-bagging': (members) => `moa.classifiers.meta.LeveragingBag -s ${members}`,
  arf: (members) => `moa.classifiers.meta.AdaptiveRandomForest -s ${members}`,
  srp: (members) => `moa.classifiers.meta.StreamingRandomPatches -s ${members}`,
  sleade: (members) =>
    `moa.classifiers.semisupervised.SLEADE -m 0.9 -s -l (StreamingRandomPatches -s ${members} -u -q)`,
};

export type MoaRun = Measured & { accuracy: number; loopSeconds: number };

/** One byte for each row of a file that `--predictions` wrote: 1 if its label was bought. */
function boughtRows(predictions: string): Uint8Array {
  const [header, ...lines] = readFileSync(predictions, 'utf8').trimEnd().split('\n');
  const column = header.split(',').indexOf('revealed');
  return Uint8Array.from(lines, (line) => Number(line.split(',')[column]));
}

/** Prepares MOA to run on the very rows and labels of one of our runs, whose predictions are in a file. */
export async function moaBeside(
  classPath: string,
  learner: string,
  run: RunResult,
  predictions: string,
): Promise<() => MoaRun> {
  if (!existsSync(join(SCRATCH, 'MoaPeer.class')))
    execFileSync('javac', ['-cp', classPath, '-d', SCRATCH, 'bench/moa/MoaPeer.java']);
  const stream = await openStream(run.stream.request, inlineEngine(), SILENT);
  const { table } = await stream.table(run.protocol.seed);
  const bought = join(SCRATCH, 'bought');
  writeFileSync(bought, boughtRows(predictions));
  const shape = [run.protocol.batchSize, table.schema.classes.length, categoryCounts(table.schema).join()].map(String);
  const args = [
    '-cp',
    classPath + delimiter + SCRATCH,
    'MoaPeer',
    learner,
    featureFile(table),
    labelFile(table),
    bought,
    ...shape,
  ];
  await stream.close();
  return () => {
    const measured = measure('java', args);
    return { ...measured, ...JSON.parse(measured.stdout) };
  };
}
