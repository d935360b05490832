// npm run bench -- moa [LEARNER,... [STREAM]] [--repeats N] [--members N] [--labels FRACTION]
// Our speed beside MOA's, if MOA_CLASSPATH names a copy of MOA. Both sides read the same cached table.
import { join } from 'node:path';
import { parseArgs } from 'node:util';
import { printRatio } from '../contest.js';
import { linesOf, repeated } from '../files.js';
import { alternate, dataFile, type Run, SCRATCH, target, wescatter } from '../measure.js';
import { MOA_LEARNERS, moaBeside } from '../moa/peer.js';
import { targetOf } from '../moa/recorded.js';

const HIGGS = 'HIGGS.sample.csv.gz';

function repeatedHiggs(copies: number): string[] {
  // Eight digits are enough for float32, and halve the file.
  const lines = linesOf(HIGGS).map((line) => line.replace(/(\.\d{7})\d+/g, '$1'));
  return [repeated(`higgs-shaped-${copies}.csv`, lines, copies), '--target', 'first', '--batch-size', '10000'];
}

/** `million` and `two-million` repeat the HIGGS sample, so their accuracies say nothing about HIGGS. */
const STREAMS: Record<string, () => string[]> = {
  higgs: () => [dataFile(HIGGS), '--target', 'first', '--batch-size', '10000'],
  electricity: () => [dataFile('elec.csv.gz'), '--batch-size', '500'],
  million: () => repeatedHiggs(12),
  'two-million': () => repeatedHiggs(24),
};

/** For each learner: its streams, the least speed over MOA's that is aimed at, its members and its labels. */
const CASES: Record<string, { streams: string[]; atLeast?: number; members?: number; labels?: number }> = {
  arf: { streams: ['higgs', 'electricity'], atLeast: 10, members: 30 },
  srp: { streams: ['higgs', 'electricity'], atLeast: 10, members: 30 },
  knn: { streams: ['higgs', 'electricity'], atLeast: 20 },
  'naive-bayes': { streams: ['million'], atLeast: 3 },
  'hoeffding-tree': { streams: ['million'], atLeast: 6 },
  'hoeffding-adaptive-tree': { streams: ['million'], atLeast: 3 },
  efdt: { streams: ['million'], atLeast: 3 },
  'leveraging-bagging': { streams: ['million'], atLeast: 3, members: 10 },
  sleade: { streams: ['million'], atLeast: 3, members: 10, labels: 0.05 },
};

const { values, positionals } = parseArgs({
  args: process.argv.slice(3),
  allowPositionals: true,
  options: { repeats: { type: 'string', default: '3' }, members: { type: 'string' }, labels: { type: 'string' } },
});
const classPath = process.env.MOA_CLASSPATH;
const prepared = new Map<string, string[]>();

/** A name of `STREAMS`, or else a file of real data. */
function streamArguments(name: string): string[] {
  if (!prepared.has(name))
    prepared.set(name, STREAMS[name]?.() ?? [dataFile(name), '--target', targetOf(name), '--batch-size', '500']);
  return prepared.get(name) as string[];
}

function printSide(
  name: string,
  side: { seconds: number; loopSeconds: number; peakMegabytes: number; accuracy: number },
): void {
  const times = `${side.loopSeconds.toFixed(2)} s predicting and training, ${side.seconds.toFixed(2)} s in all`;
  console.log(
    `  ${name.padEnd(12)}${times}, ${side.peakMegabytes.toFixed(0)} MB, accuracy ${(100 * side.accuracy).toFixed(2)}%`,
  );
}

function figuresOf(run: Run): Run & { loopSeconds: number; accuracy: number } {
  const [{ timing, summary }] = run.result.runs;
  return { ...run, loopSeconds: timing.seconds, accuracy: summary.accuracy ?? Number.NaN };
}

async function compare(learner: string, stream: string): Promise<void> {
  const { atLeast } = CASES[learner];
  const members = Number(values.members ?? CASES[learner].members ?? 0);
  const labels = values.labels ?? String(CASES[learner].labels ?? 1);
  console.log(`\n${learner}${members ? ` with ${members} members` : ''} on ${stream}, labels ${labels}`);
  const common = ['run', ...streamArguments(stream), '--labels', labels];
  const predictions = join(SCRATCH, `${learner}-${stream}.csv`);
  // This fills the cache. Random labels are the same for every learner.
  const [first] = wescatter(...common, '--learner', 'majority', '--predictions', predictions).result.runs;
  const ours = [...common, '--learner', learner, ...(members ? ['--set', `members=${members}`] : [])];
  const moa = classPath ? await moaBeside(classPath, MOA_LEARNERS[learner](members), first, predictions) : undefined;
  const sides = alternate(
    {
      all: () => figuresOf(wescatter(...ours)),
      one: () => figuresOf(wescatter(...ours, '--workers', '1')),
      moa: moa ?? (() => ({ seconds: 0, loopSeconds: 0, peakMegabytes: 0, accuracy: 0 })),
    },
    Number(values.repeats),
  );
  printSide('all workers', sides.all);
  printSide('one worker', sides.one);
  if (stream === 'two-million') target(`${learner}, peak megabytes`, sides.all.peakMegabytes, { atMost: 1000 });
  if (!moa) return;
  printSide('MOA', sides.moa);
  printRatio('speed over MOA, predicting and training', sides.moa.loopSeconds / sides.all.loopSeconds, atLeast);
  printRatio('speed over MOA, whole process', sides.moa.seconds / sides.all.seconds, atLeast);
  printRatio('one worker over MOA, predicting and training', sides.moa.loopSeconds / sides.one.loopSeconds);
  printRatio('one worker over MOA, whole process', sides.moa.seconds / sides.one.seconds);
}

const [list, stream] = positionals;
const learners = list?.split(',') ?? Object.keys(CASES);
if (!learners.every((name) => name in CASES)) throw new Error(`The learners are ${Object.keys(CASES).join(', ')}.`);
if (!classPath) console.log('MOA_CLASSPATH is not set, so MOA is left out.');
for (const name of learners) {
  for (const each of stream ? [stream] : CASES[name].streams) await compare(name, each);
}
