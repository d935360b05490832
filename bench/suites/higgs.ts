// npm run bench -- higgs [MILLIONS] [PART...] [--no-peer]. 11 million rows are the whole set's size, and need 20 GB of disk.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Contest, contest, fromCache, PART_NAMES, printRatio, WITH_PEER } from '../contest.js';
import { printRun, printSpeed } from '../describe.js';
import { linesOf, repeated } from '../files.js';
import {
  alternate,
  CURRENT,
  dataFile,
  measure,
  ONE_CORE,
  type Run,
  runBuild,
  runParts,
  runUncached,
  SCRATCH,
  target,
} from '../measure.js';
import { vowpalWabbit } from '../peers/vowpal-wabbit.js';

const SAMPLE = 'HIGGS.sample.csv.gz';
const millions = Number(PART_NAMES.find(Number) ?? 2);
const isWhole = millions >= 10;
const lines = linesOf(SAMPLE);
const copies = Math.round((millions * 1e6) / lines.length);
console.log(`The HIGGS sample ${copies} times over: ${copies * lines.length} rows, 25% labels`);

let written: string | undefined;
/** The rows as HIGGS writes them. */
function text(): string {
  written ??= repeated('higgs-shaped.csv', lines, copies);
  return written;
}

const command = (file: string, labels = '0.25'): string[] => ['run', file, '--target', 'first', '--labels', labels];
const large = (file: string, ...flags: string[]): string[] => [...command(file), '--setting', 'large', ...flags];

function peerSide(source: 'text' | 'cache', shown: string[] = lines): Contest['peer'] {
  if (!WITH_PEER) return undefined;
  const rows = shown
    .map((line) => line.split(','))
    .map(([label, ...cells]) => ({ label: 2 * Number(label) - 1, cells }));
  const peer = vowpalWabbit(rows, copies);
  return { name: 'Vowpal Wabbit', side: source === 'text' ? peer.text : peer.cached() };
}

/** The same rows with five significant digits, as most files have them. HIGGS writes 19. */
function shortText(): void {
  const short = lines.map((line) => line.replace(/[^,]+/g, (cell) => String(Number(Number(cell).toPrecision(5)))));
  const file = repeated('higgs-short.csv', short, copies);
  contest({
    what: 'from text with five digits',
    run: (build) => runUncached(build, large(file)),
    cached: false,
    peer: peerSide('text', short),
    targets: isWhole ? { before: 1.7, peer: 6 } : {},
  });
}

/** The serial share is the time of a two-worker run outside the hosts' rounds, over the time of a run on one core. */
function workers(): void {
  runBuild(CURRENT, large(text()));
  const { one, two } = alternate({
    one: () => runBuild(CURRENT, large(text(), '--workers', '1'), ONE_CORE),
    two: () => runBuild(CURRENT, large(text(), '--workers', '2')),
  });
  printRun('1 worker, pinned to one core', one);
  printRun('2 workers', two);
  const [alone, together] = [one, two].map(({ result }) => result.runs[0].timing);
  printRatio('speed of 2 workers over 1', one.seconds / two.seconds, isWhole ? 1.7 : undefined);
  printRatio('the same without the start of the process', alone.seconds / together.seconds);
  const serialShare = (100 * (together.seconds - together.parallelSeconds)) / alone.seconds;
  if (isWhole) target('serial share in %', serialShare, { atMost: 3 });
  else printRatio('serial share in %', serialShare);
}

function gzip(): void {
  const file = repeated('higgs-shaped.csv.gz', readFileSync(dataFile(SAMPLE)), copies);
  const { ours, gunzip } = alternate({
    ours: () => runUncached(CURRENT, large(file)),
    gunzip: () => measure('sh', ['-c', 'gzip -dc "$0" >/dev/null', file]),
  });
  printRun('from gzip', ours);
  printSpeed('  gzip -dc', copies * lines.length, gunzip.seconds);
  target('time from gzip over gzip -dc', ours.seconds / gunzip.seconds, { atMost: 1 });
}

function settings(): void {
  runBuild(CURRENT, large(text()));
  const runs = alternate({
    'from cache': () => runBuild(CURRENT, large(text())),
    'from cache, batches of 500': () => runBuild(CURRENT, [...command(text()), '--batch-size', '500']),
    'from cache, no-reg': () => runBuild(CURRENT, large(text(), '--set', 'regulariser=none')),
  });
  for (const [what, run] of Object.entries(runs)) printRun(what, run);
}

function coverage(): void {
  const args = [...command(text(), '0.01'), '--setting', 'large', '--query', 'coverage'];
  contest({ what: 'coverage, 1% labels', ...fromCache(args), targets: { before: 5 } });
}

/** The cost of writing the file is taken as that of `cp`, so making its text counts against us. */
function samePath(): void {
  const file = join(SCRATCH, 'predictions.csv');
  runBuild(CURRENT, large(text()));
  const side =
    (...flags: string[]) =>
    (): Run =>
      runBuild(CURRENT, large(text(), ...flags));
  const { plain, delayed, predicting, writing } = alternate({
    plain: side(),
    delayed: side('--delay', '1'),
    predicting: side('--predictions', file),
    writing: () => measure('cp', [file, `${file}.copy`]),
  });
  for (const [what, run] of Object.entries({ plain, delayed, predicting })) printRun(what, run);
  printRatio('seconds to copy the file of predictions', writing.seconds);
  const percentAdded = (seconds: number): number => 100 * (seconds / plain.seconds - 1);
  target('percent added by --delay 1', percentAdded(delayed.seconds), { atMost: 15 });
  target('percent added by --predictions, beyond that copy', percentAdded(predicting.seconds - writing.seconds), {
    atMost: 15,
  });
}

const PARTS = {
  cache: () =>
    contest({
      what: 'from cache',
      ...fromCache(large(text())),
      peer: peerSide('cache'),
      targets: isWhole ? { before: 1.3, peer: 6 } : { peer: 2 },
    }),
  text: () =>
    contest({
      what: 'from text',
      run: (build) => runUncached(build, large(text())),
      cached: false,
      peer: peerSide('text'),
      targets: isWhole ? { peer: 7 } : {},
    }),
  'short-text': shortText,
  workers,
  boost: () => contest({ what: 'boost', ...fromCache(large(text(), '--learner', 'boost')), targets: { before: 2 } }),
  coverage,
  'same-path': samePath,
  gzip,
  settings,
};

await runParts(
  PARTS,
  PART_NAMES.filter((name) => !Number(name)),
  ['cache', 'text', 'workers'],
);
