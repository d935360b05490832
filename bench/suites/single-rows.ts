// npm run bench -- single-rows [wescatternet] [hoeffding-tree] [--no-peer]
import { type Contest, contest, fromCache, PART_NAMES, WITH_PEER } from '../contest.js';
import { linesOf, repeated } from '../files.js';
import { measure, PYTHON, runParts } from '../measure.js';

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

await runParts(
  {
    wescatternet: () => time('wescatternet', { peer: 6 }),
    'hoeffding-tree': () => time('hoeffding-tree', { peer: 6 }),
  },
  PART_NAMES,
);
