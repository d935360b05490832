import { availableParallelism } from 'node:os';
import { mean, sum } from '../../src/core/support/arrays.js';
import { before } from '../before.js';
import { manyClasses, printCost } from '../boost/costs.js';
import { printKeptAccuracy } from '../boost/kept-accuracy.js';
import { lightgbmBeside } from '../boost/lightgbm.js';
import { manySeeds, moreLabels, printGains, scarce } from '../boost/scarce-labels.js';
import {
  type BenchStream,
  GENERATED_STREAMS,
  HELD_OUT_STREAMS,
  meanPercent,
  REFERENCE_STREAMS,
  runsOn,
  UNSEEN_STREAMS,
} from '../boost/streams.js';
import { CURRENT, runParts, target } from '../measure.js';

/** Seed 1 on the same labels and threads. Neither time includes start-up or reading the source. */
async function beside(streams: BenchStream[], threads: number): Promise<number> {
  const [ours, theirs]: number[][] = [[], []];
  console.log(`\nboost against LightGBM on ${threads} thread(s)`);
  for (const stream of streams) {
    const [run] = runsOn(stream, 'run', 'boost', `--workers ${threads}`);
    const peer = await lightgbmBeside(run, threads);
    ours.push(run.timing.seconds);
    theirs.push(peer.seconds);
    console.log(
      `${stream.name}: ${meanPercent([run]).toFixed(2)}% in ${run.timing.seconds.toFixed(2)} s against ` +
        `${(100 * peer.accuracy).toFixed(2)}% in ${peer.seconds.toFixed(2)} s`,
    );
  }
  console.log(`Together: ${sum(ours).toFixed(1)} s against ${sum(theirs).toFixed(1)} s`);
  return sum(theirs) / sum(ours);
}

function accuracy(): void {
  const leads: Record<'moa' | 'lightgbm', number[]> = { moa: [], lightgbm: [] };
  for (const stream of REFERENCE_STREAMS) {
    const { name, recorded } = stream;
    if (!recorded) continue;
    const percent = meanPercent(runsOn(stream, 'label-sweep', 'boost', '--seeds 3'));
    const atLeast = Number((Math.max(recorded.moa, recorded.lightgbm) - 0.5).toFixed(2));
    target(`boost on ${name}, mean of 3 seeds`, percent, { atLeast });
    leads.moa.push(percent - recorded.moa);
    leads.lightgbm.push(percent - recorded.lightgbm);
  }
  for (const [peer, points] of Object.entries(leads)) target(`mean lead over ${peer}`, mean(points), { atLeast: 0 });
}

function keptAccuracy(): void {
  printKeptAccuracy(
    REFERENCE_STREAMS.map((stream) => {
      const [now, earlier] = [CURRENT, before()].map((build) => runsOn(stream, 'run', 'boost', '--seeds 3', build));
      return { name: stream.name, now, earlier };
    }),
  );
}

async function speed(threads: number): Promise<void> {
  target(`times as fast as LightGBM on ${threads} thread(s)`, await beside(REFERENCE_STREAMS, threads), { atLeast: 2 });
}

function variants(): void {
  const real = REFERENCE_STREAMS.filter(({ name }) => /^(Adult|Cov|Elec|SEA)/.test(name));
  for (const stream of [...real, GENERATED_STREAMS[1], GENERATED_STREAMS[3]]) {
    const runs = runsOn(stream, 'ablate', 'boost', '');
    const cells = runs.map((run) => `${run.learner.variant} ${meanPercent([run]).toFixed(2)}`);
    console.log(`${stream.name}: ${cells.join(', ')}`);
  }
}

const PARTS: Record<string, () => unknown> = {
  accuracy,
  'kept-accuracy': keptAccuracy,
  speed: () => speed(availableParallelism()),
  'one-thread': () => speed(1),
  generated: () => beside(GENERATED_STREAMS, 1),
  variants,
  scarce,
  'held-out': () => printGains(HELD_OUT_STREAMS),
  unseen: () => printGains(UNSEEN_STREAMS),
  'many-seeds': manySeeds,
  'more-labels': moreLabels,
  'members-cost': () => printCost('the distance members', ['distanceMembers']),
  'corrections-cost': () => printCost('the corrections', ['tokenModel', 'changeModel']),
  'many-classes': manyClasses,
};

await runParts(PARTS, process.argv.slice(3), ['accuracy', 'speed']);
