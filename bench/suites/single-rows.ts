// npm run bench -- single-rows [wescatternet] [hoeffding-tree] [boost] [--no-peer]
import { type Contest, contest, fromCache, PART_NAMES, WITH_PEER } from '../contest.js';
import { linesOf, repeated } from '../files.js';
import { dataFile, measure, PYTHON, runParts, wescatter } from '../measure.js';

const COPIES = 22;
const file = repeated('electricity-shaped.csv', linesOf('elec.csv.gz').slice(1), COPIES);
console.log(`Electricity ${COPIES} times over, one row at a time, 25% labels. River's time leaves out reading.`);

const river = {
  name: "River's Hoeffding tree",
  side: () => ({ seconds: Number(measure(PYTHON, ['bench/peers/river_progressive.py', file]).stdout) }),
};

function time(learner: string, targets: Contest['targets']): void {
  const args = ['run', file, '--learner', learner, '--batch-size', '1', '--labels', '0.25'];
  contest({ what: learner, ...fromCache(args), peer: WITH_PEER ? river : undefined, targets });
}

/** On Electricity itself, with its eight features and all labels. */
function boost(): void {
  const run = (...learner: string[]): string[] => [
    'run',
    dataFile('electNormNew.arff.gz'),
    '--batch-size',
    '1',
    '--labels',
    '1',
    '--learner',
    ...learner,
  ];
  const forest = { name: 'arf with 100 trees', side: () => wescatter(...run('arf', '--set', 'members=100')) };
  const peer = WITH_PEER ? forest : undefined;
  contest({ what: 'boost, Electricity once', ...fromCache(run('boost')), peer, targets: { before: 6, peer: 1 } });
}

await runParts(
  {
    wescatternet: () => time('wescatternet', { peer: 6 }),
    'hoeffding-tree': () => time('hoeffding-tree', { peer: 6 }),
    boost,
  },
  PART_NAMES,
);
