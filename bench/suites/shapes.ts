// npm run bench -- shapes [kdd] [kdd-text] [letter] [letter-text] [--no-peer]
import { type Contest, contest, fromCache, PART_NAMES, WITH_PEER } from '../contest.js';
import { linesOf, repeated } from '../files.js';
import { type Build, runParts, runUncached } from '../measure.js';
import { type LabelledRow, vowpalWabbit } from '../peers/vowpal-wabbit.js';

interface Shape {
  name: string;
  file: string;
  copies: number;
  classes: number;
  flags: string[];
  rowOf(cells: string[]): LabelledRow;
}

const KDD: Shape = {
  name: 'KDD 10%, wide and mixed',
  file: 'kddcup.data_10_percent.gz',
  copies: 10,
  classes: 2,
  flags: ['--negative', 'normal.'],
  rowOf: (cells) => ({ label: cells.at(-1) === 'normal.' ? -1 : 1, cells: cells.slice(0, -1) }),
};

const LETTER: Shape = {
  name: 'Letter, 26 classes',
  file: 'letter-recognition.data.gz',
  copies: 100,
  classes: 26,
  flags: ['--target', 'first'],
  rowOf: ([letter, ...cells]) => ({ label: letter.charCodeAt(0) - 64, cells }),
};

function time(shape: Shape, source: 'text' | 'cache', targets?: Contest['targets']): void {
  const { name, file, copies, classes, flags, rowOf } = shape;
  const lines = linesOf(file);
  console.log(`${name}, ${copies} times over: ${copies * lines.length} rows, large setting, 25% labels`);
  const args = ['run', repeated(`${copies}.csv`, lines, copies), ...flags, '--setting', 'large', '--labels', '0.25'];
  const rows = WITH_PEER ? lines.map((line) => rowOf(line.split(','))) : undefined;
  const peer = rows && vowpalWabbit(rows, copies, classes);
  contest({
    what: `from ${source}`,
    ...(source === 'cache' ? fromCache(args) : { run: (build: Build) => runUncached(build, args), cached: false }),
    peer: peer && { name: 'Vowpal Wabbit', side: source === 'cache' ? peer.cached() : peer.text },
    targets,
  });
}

await runParts(
  {
    kdd: () => time(KDD, 'cache', { before: 1.6, peer: 2 }),
    'kdd-text': () => time(KDD, 'text'),
    letter: () => time(LETTER, 'cache'),
    'letter-text': () => time(LETTER, 'text'),
  },
  PART_NAMES,
);
