// npm run bench -- higgs [MILLIONS] [PART...] [--no-peer]. 11 million rows are the whole set's size, and need 20 GB of disk.
import { readFileSync } from 'node:fs';
import { type Contest, contest, fromCache, PART_NAMES, printRatio, WITH_PEER } from '../contest.js';
import { printRun, printSpeed } from '../describe.js';
import { linesOf, repeated } from '../files.js';
import {
  alternate,
  CURRENT,
  dataFile,
  measure,
  ONE_CORE,
  runBuild,
  runParts,
  runUncached,
  target,
} from '../measure.js';
import { vowpalWabbit } from '../peers/vowpal-wabbit.js';

const SAMPLE = 'HIGGS.sample.csv.gz';
const millions = Number(PART_NAMES.find(Number) ?? 2);
const isWhole = millions >= 10;
const lines = linesOf(SAMPLE);
const copies = Math.round((millions * 1e6) / lines.length);
console.log(`The HIGGS sample ${copies} times over: ${copies * lines.length} rows, 25% labels`);

const text = repeated('higgs-shaped.csv', lines, copies);
const command = (file: string): string[] => ['run', file, '--target', 'first', '--labels', '0.25'];
const large = (file: string, ...flags: string[]): string[] => [...command(file), '--setting', 'large', ...flags];

function peerSide(source: 'text' | 'cache', written: string[] = lines): Contest['peer'] {
  if (!WITH_PEER) return undefined;
  const rows = written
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
  });
}

/** The serial share is the time of a two-worker run outside the hosts' rounds, over the time of a run on one core. */
function workers(): void {
  runBuild(CURRENT, large(text));
  const { one, two } = alternate({
    one: () => runBuild(CURRENT, large(text, '--workers', '1'), ONE_CORE),
    two: () => runBuild(CURRENT, large(text, '--workers', '2')),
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
  runBuild(CURRENT, large(text));
  const runs = alternate({
    'from cache': () => runBuild(CURRENT, large(text)),
    'from cache, batches of 500': () => runBuild(CURRENT, [...command(text), '--batch-size', '500']),
    'from cache, no-reg': () => runBuild(CURRENT, large(text, '--set', 'regulariser=none')),
  });
  for (const [what, run] of Object.entries(runs)) printRun(what, run);
}

const PARTS = {
  cache: () =>
    contest({
      what: 'from cache',
      ...fromCache(large(text)),
      peer: peerSide('cache'),
      targets: { peer: isWhole ? 5 : 2 },
    }),
  text: () =>
    contest({
      what: 'from text',
      run: (build) => runUncached(build, large(text)),
      cached: false,
      peer: peerSide('text'),
      targets: isWhole ? { peer: 7 } : {},
    }),
  'short-text': shortText,
  workers,
  boost: () => contest({ what: 'boost', ...fromCache(large(text, '--learner', 'boost')) }),
  gzip,
  settings,
};

await runParts(
  PARTS,
  PART_NAMES.filter((name) => !Number(name)),
  ['cache', 'text', 'workers'],
);
