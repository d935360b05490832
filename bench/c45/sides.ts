import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { emptySet, featureLayoutOf, withRows } from '../../src/core/learners/dsesal/c45/training-set.js';
import { type C45Options, classify, countLeaves, trainTree } from '../../src/core/learners/dsesal/c45/tree.js';
import { argmax, indices, mean } from '../../src/core/support/arrays.js';
import { type TextTable, toArff, toStream } from './text-table.js';

/** Where Debian's `weka` package puts it, unless `WEKA_JAR` says otherwise. */
export const WEKA_JAR = process.env.WEKA_JAR ?? '/usr/share/java/weka.jar';

const J48_DEFAULTS: C45Options = { prune: true, confidence: 0.25, minLeaf: 2 };

/** Train on a table's first rows, `repeats` times over, and predict the others. */
export interface Job {
  table: TextTable;
  trainingRows: number;
  repeats?: number;
  options?: Partial<C45Options>;
}

export interface Outcome {
  /** Of each training, from rows in memory. */
  seconds: number[];
  leaves: number;
  probabilities: number[][];
}

/** All jobs in one Java process, whose input files go to `folder`. */
export function runJ48(jobs: Job[], folder: string): Outcome[] {
  const lines = jobs.map(({ table, trainingRows, repeats = 1, options }, at) => {
    const { prune, confidence, minLeaf } = { ...J48_DEFAULTS, ...options };
    const file = join(folder, `${at}.arff`);
    writeFileSync(file, toArff(table));
    return [file, trainingRows, repeats, '-M', minLeaf, ...(prune ? ['-C', confidence] : ['-U'])].join('\t');
  });
  const source = fileURLToPath(new URL('J48Peer.java', import.meta.url));
  const answers = execFileSync('java', ['-cp', WEKA_JAR, source], { input: lines.join('\n'), maxBuffer: 2 ** 28 });
  return JSON.parse(`[${String(answers).trim().split('\n')}]`);
}

export function runOurs({ table, trainingRows, repeats = 1, options }: Job): Outcome {
  const { schema, features, labels } = toStream(table);
  const [rows, known] = [indices(trainingRows), new Uint16Array(labels.subarray(0, trainingRows))];
  const trainings = Array.from({ length: repeats }, () => {
    const started = performance.now();
    const set = withRows(emptySet(featureLayoutOf(schema)), features, rows, known);
    return { tree: trainTree(set, { ...J48_DEFAULTS, ...options }), seconds: (performance.now() - started) / 1000 };
  });
  const [{ tree }] = trainings;
  const heldOut = features.subarray(trainingRows * schema.features.length);
  const { at, probabilities } = classify(tree, heldOut, table.length - trainingRows);
  return {
    seconds: trainings.map(({ seconds }) => seconds),
    leaves: countLeaves(tree),
    probabilities: Array.from(at, (start) => [...probabilities.subarray(start, start + tree.classes)]),
  };
}

/** The share of the held-out rows for which both predict one class. */
export function agreement(first: Outcome, second: Outcome): number {
  return mean(first.probabilities.map((row, at) => Number(argmax(row) === argmax(second.probabilities[at]))));
}
