import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import type { RunResult } from '../../src/core/result.js';
import { mean } from '../../src/core/support/arrays.js';
import { type Build, CURRENT, dataFile, measure, PYTHON, runBuild, SCRATCH } from '../measure.js';

export interface BenchStream {
  name: string;
  source(): string;
  flags: string;
  /** Accuracies in percent from one earlier run of each peer. */
  recorded?: { moa: number; lightgbm: number };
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
    recorded: { moa: 66.3, lightgbm: 70.7 },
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
    recorded: { moa: 83.0, lightgbm: 85.4 },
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
    recorded: { moa: 99.3, lightgbm: 99.7 },
  },
  {
    name: 'Letter',
    source: files('letter-recognition.data.gz'),
    flags: `--target first ${SMALL_BATCHES}`,
    recorded: { moa: 56.9, lightgbm: 73.8 },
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
    recorded: { moa: 77.5, lightgbm: 74.4 },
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

/** The protocol for scarce labels: the first 20,000 rows, in batches of 200. */
function scarce(name: string, source: string | (() => string), flags = ''): BenchStream {
  const limit = flags.includes('--limit') || flags.includes('--shuffle') ? '' : '--limit 20000';
  return {
    name,
    source: typeof source === 'string' ? () => source : source,
    flags: `${flags} ${limit} --batch-size 200`,
  };
}

/** The streams on which the distance members and the coverage query were tuned. The first six are real. */
export const SCARCE_STREAMS: BenchStream[] = [
  scarce('Electricity', files('elec.csv.gz')),
  scarce('Covertype', files('covtype.head20k.data.gz')),
  scarce('Letter', files('letter-recognition.data.gz'), '--target first'),
  scarce('MAGIC', files('magic04.data.gz'), '--shuffle'),
  scarce('Adult', files('adult.data.gz')),
  scarce('Shuttle', files('shuttle.trn.gz')),
  scarce('SEA', 'sea:rows=20000'),
  scarce('Hyperplane', 'hyperplane:rows=20000'),
  scarce('HIGGS', files('HIGGS.sample.csv.gz'), '--target first'),
  scarce('Agrawal', 'agrawal:rows=20000'),
  scarce('Poker', files('poker-hand-training-true.data.gz')),
];

/** Every 25th row of the KDD file, which has long runs of one class. */
function kddSample(): string {
  const path = join(SCRATCH, 'kdd-sample.csv');
  const lines = String(gunzipSync(readFileSync(dataFile('kddcup.data_10_percent.gz')))).split('\n');
  writeFileSync(path, lines.filter((_, at) => at % 25 === 0).join('\n'));
  return path;
}

/** A data file that comes with one of the peers' Python packages. */
function packaged(name: string, file: string): () => string {
  const script = `from importlib.util import find_spec; print(find_spec('${name}').submodule_search_locations[0])`;
  return () => join(measure(PYTHON, ['-c', script]).stdout.trim(), 'datasets', file);
}

/** Streams that played no part in choosing the method or its constants. Do not tune on them. */
export const UNSEEN_STREAMS: BenchStream[] = [
  scarce('Image segments', packaged('river', 'segment.csv.zip')),
  scarce('Phishing', packaged('river', 'phishing.csv.gz')),
  scarce('Digits', packaged('sklearn', 'data/digits.csv.gz')),
  scarce('Banana', packaged('river', 'banana.zip#banana.all.txt')),
  ...['agrawal:rows=20000,concept=5,drift=gradual', 'random-tree:rows=20000,drift=recurring'].map((name) =>
    scarce(name, name),
  ),
];

/** Streams that were kept out of the tuning, but may have been looked at during development. */
export const HELD_OUT_STREAMS: BenchStream[] = [
  scarce('KDD, every 25th row, shuffled', kddSample, '--shuffle'),
  scarce('Spam, first 3,000 rows', files('spam.libsvm.gz'), '--limit 3000'),
  ...['led', 'random-tree', 'rbf:classes=5,speed=0', 'rbf:speed=0.001', 'c4-I50k-d10-p5-N1000-t0.1-h0.2'].map((name) =>
    scarce(name, name),
  ),
];

/** One learner's runs over a stream. `more` holds further flags, of which `--labels` replaces the stream's. */
export function runsOn(
  { source, flags }: BenchStream,
  command: string,
  learner: string,
  more: string,
  build: Build = CURRENT,
): RunResult[] {
  const own = more.includes('--labels') ? flags.replace(/ --labels \S+/, '') : flags;
  const args = [command, source(), '--learner', learner, ...`${own} ${more}`.trim().split(/ +/)];
  return runBuild(build, args).result.runs.filter((run) => run.learner.name === learner);
}

export function meanPercent(runs: RunResult[]): number {
  return 100 * mean(runs.map(({ summary }) => summary.accuracy ?? Number.NaN));
}
