import { confidenceHalfWidth } from '../../src/core/statistics/student.js';
import { mean } from '../../src/core/support/arrays.js';
import { target } from '../measure.js';
import { type BenchStream, meanPercent, REFERENCE_STREAMS, runsOn, SCARCE_STREAMS } from './streams.js';

const BUDGETS = [0.005, 0.01, 0.05];
/** The forests and linear members alone. */
const PLAIN_BOOST = '--set distanceMembers=false --set discountRuns=false';

/** Points over plain boost with random labels, at each budget. */
interface Gains {
  random: number[];
  coverage: number[];
}

function percents(stream: BenchStream, flags: string): number[] {
  const runs = runsOn(stream, 'label-sweep', 'boost', `--labels ${BUDGETS} --seeds 3 ${flags}`);
  return BUDGETS.map((budget) => meanPercent(runs.filter(({ protocol }) => protocol.labels === budget)));
}

/** Prints the accuracy of plain boost, of boost, and of boost with the coverage query. */
export function printGains(streams: BenchStream[]): Gains[] {
  console.log(`| Stream | ${BUDGETS.map((budget) => `${100 * budget}%`).join(' | ')} |`);
  return streams.map((stream) => {
    const sides = [PLAIN_BOOST, '', '--query coverage'].map((flags) => percents(stream, flags));
    const cells = BUDGETS.map((_, at) => sides.map((side) => side[at].toFixed(1)).join(' / '));
    console.log(`| ${stream.name} | ${cells.join(' | ')} |`);
    const [, random, coverage] = sides.map((side) => side.map((percent, at) => percent - sides[0][at]));
    return { random, coverage };
  });
}

export function scarce(): void {
  const gains = printGains(SCARCE_STREAMS);
  for (const [query, atLeast] of [
    ['random', 1.4],
    ['coverage', 3.1],
  ] as const) {
    const real = gains.slice(0, 6).flatMap((stream) => stream[query].slice(1));
    target(`mean gain with ${query} labels on the first six streams at 1% and 5%`, mean(real), { atLeast });
    target(`largest loss with ${query} labels`, -Math.min(...gains.flatMap((stream) => stream[query])), {
      atMost: 1.5,
    });
  }
}

/** Three seeds say little about 100 or 200 labels. This repeats two cases in which the query loses, over 30 seeds. */
export function manySeeds(): void {
  const budgets: Record<string, number> = { Agrawal: 0.005, HIGGS: 0.01 };
  for (const stream of SCARCE_STREAMS.filter(({ name }) => name in budgets)) {
    const budget = budgets[stream.name];
    const [plain, ...sides] = [PLAIN_BOOST, '', '--query coverage'].map((flags) =>
      runsOn(stream, 'label-sweep', 'boost', `--labels ${budget} --seeds 30 ${flags}`).map((run) => meanPercent([run])),
    );
    const [random, coverage] = sides.map((side) => {
      const gains = side.map((percent, seed) => percent - plain[seed]);
      return `${mean(gains).toFixed(1)} ± ${confidenceHalfWidth(gains)?.toFixed(1)}`;
    });
    console.log(`${stream.name} at ${100 * budget}%: ${random} with random labels, ${coverage} with coverage`);
  }
}

/** Electricity from few labels to all, with and without the discount for errors that come in runs. */
export function moreLabels(): void {
  const budgets = [0.01, 0.1, 0.3, 1];
  for (const stream of REFERENCE_STREAMS.filter(({ name }) => name === 'Electricity')) {
    for (const discount of [false, true]) {
      const runs = runsOn(
        stream,
        'label-sweep',
        'boost',
        `--labels ${budgets} --seeds 3 --set discountRuns=${discount}`,
      );
      const cells = budgets.map((budget) => {
        const own = runs.filter(({ protocol }) => protocol.labels === budget);
        const alarms = mean(own.map(({ batches }) => batches.filter(({ events }) => events?.drifts).length));
        return `${100 * budget}%: ${meanPercent(own).toFixed(2)} with ${alarms.toFixed(0)} alarms`;
      });
      console.log(`discountRuns=${discount}: ${cells.join(', ')}`);
    }
  }
}
