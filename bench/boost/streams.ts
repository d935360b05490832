import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { RunResult } from '../../src/core/result.js';
import { mean } from '../../src/core/support/arrays.js';
import { dataFile, SCRATCH, wescatter } from '../measure.js';

export interface BenchStream {
  name: string;
  source(): string;
  flags: string;
  /** Accuracies in percent from one earlier run of each peer. `tree` is MOA's Hoeffding tree with all labels. */
  recorded?: { moa: number; lightgbm: number; tree?: number };
}

const SMALL_BATCHES = '--batch-size 500 --labels 0.1';

/** One file, or several end to end. Adult's test file has a comment on top and a full stop after each label. */
function files(...names: string[]): () => string {
  if (names.length === 1) return () => dataFile(names[0]);
  const path = join(SCRATCH, `${names[0]}.joined.txt`);
  const tidy = (name: string): string => String(gunzipSync(readFileSync(dataFile(name)))).replace(/^\|.*|\.$/gm, '');
  return () => {
    if (!existsSync(path)) writeFileSync(path, names.map(tidy).join('\n').replace(/\n+/g, '\n'));
    return path;
  };
}

export const REFERENCE_STREAMS: BenchStream[] = [
  {
    name: 'HIGGS sample',
    source: files('HIGGS.sample.csv.gz'),
    flags: '--target first --batch-size 10000 --labels 0.25',
    recorded: { moa: 66.3, lightgbm: 70.7, tree: 65.3 },
  },
  {
    name: 'Poker sample',
    source: files('poker-hand-training-true.data.gz', 'poker-hand-testing.head.data.gz'),
    flags: '--batch-size 10000 --labels 0.25',
    recorded: { moa: 52.9, lightgbm: 64.0 },
  },
  {
    name: 'KDD 10%, shuffled',
    source: files('kddcup.data_10_percent.gz'),
    flags: '--negative normal. --shuffle --batch-size 56300 --labels 0.25',
    recorded: { moa: 99.94, lightgbm: 99.96 },
  },
  {
    name: 'Adult',
    source: files('adult.data.gz', 'adult.test.gz'),
    flags: SMALL_BATCHES,
    recorded: { moa: 83.0, lightgbm: 85.4, tree: 83.8 },
  },
  {
    name: 'MAGIC, shuffled',
    source: files('magic04.data.gz'),
    flags: `--shuffle ${SMALL_BATCHES}`,
    recorded: { moa: 81.5, lightgbm: 83.5 },
  },
  {
    name: 'Shuttle',
    source: files('shuttle.trn.gz', 'shuttle.tst.gz'),
    flags: SMALL_BATCHES,
    recorded: { moa: 99.3, lightgbm: 99.7, tree: 97.2 },
  },
  {
    name: 'Letter',
    source: files('letter-recognition.data.gz'),
    flags: `--target first ${SMALL_BATCHES}`,
    recorded: { moa: 56.9, lightgbm: 73.8, tree: 63.1 },
  },
  {
    name: 'Covertype head',
    source: files('covtype.head20k.data.gz'),
    flags: SMALL_BATCHES,
    recorded: { moa: 62.5, lightgbm: 62.2 },
  },
  {
    name: 'Electricity',
    source: files('elec.csv.gz'),
    flags: SMALL_BATCHES,
    recorded: { moa: 77.5, lightgbm: 74.4, tree: 75.6 },
  },
  { name: 'SEA file', source: files('sea_big.csv.gz'), flags: SMALL_BATCHES, recorded: { moa: 88.6, lightgbm: 87.7 } },
];

export const GENERATED_STREAMS: BenchStream[] = [
  'sea:rows=50000',
  'agrawal:rows=50000',
  'agrawal:rows=50000,concept=6,drift=gradual,noise=0.1',
  'hyperplane:rows=50000,features=30',
  'rbf:rows=50000,speed=0',
  'rbf:rows=50000,speed=0.001',
].map((name) => ({ name, source: () => name, flags: SMALL_BATCHES }));

/** One learner's runs over a stream. `more` holds further flags, of which `--labels` replaces the stream's. */
export function runsOn({ source, flags }: BenchStream, command: string, learner: string, more: string): RunResult[] {
  const own = more.includes('--labels') ? flags.replace(/ --labels \S+/, '') : flags;
  const { runs } = wescatter(command, source(), '--learner', learner, ...`${own} ${more}`.trim().split(' ')).result;
  return runs.filter((run) => run.learner.name === learner);
}

export function meanPercent(runs: RunResult[]): number {
  return 100 * mean(runs.map(({ summary }) => summary.accuracy ?? Number.NaN));
}
