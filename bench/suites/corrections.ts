// npm run bench -- corrections [targets] [harm] [untouched]
// boost with and without its corrections.
import type { RunResult } from '../../src/core/result.js';
import { mean } from '../../src/core/support/arrays.js';
import { type BenchStream, meanPercent, REFERENCE_STREAMS, runsOn } from '../boost/streams.js';
import { dataFile, runParts, target } from '../measure.js';

const UNCORRECTED = '--set tokenModel=false --set changeModel=false';
const AMAZON =
  '--target ACTION --batch-size 200 --nominal ' +
  'RESOURCE,MGR_ID,ROLE_ROLLUP_1,ROLE_ROLLUP_2,ROLE_DEPTNAME,ROLE_TITLE,ROLE_FAMILY_DESC,ROLE_FAMILY,ROLE_CODE';
const FRAUD = '--time TX_DATETIME --id TRANSACTION_ID --batch-size 1d --warmup 19071 --delay 1 --labels 1';
const HOUSTON = '--limit 60000 --time scheduled --label-time landed --warmup 2000 --batch-size 1h --labels 1';

type Figure = 'rocAuc' | 'logLoss' | 'accuracy';
type Bounds = Partial<Record<Figure, number>>;

function stream(name: string, file: string, flags: string): BenchStream {
  return { name, source: () => dataFile(file), flags };
}

const TARGETS: [BenchStream, Bounds][] = [
  [stream('Amazon, all labels', 'amazon-access.csv.gz', `${AMAZON} --labels 1`), { rocAuc: 0.83 }],
  [stream('Amazon, 10%', 'amazon-access.csv.gz', `${AMAZON} --labels 0.1`), { rocAuc: 0.67 }],
  [stream('SMS, all labels', 'sms-spam.tsv.gz', '--target first --batch-size 50 --labels 1'), { rocAuc: 0.99 }],
  [stream('SMS, 10%', 'sms-spam.tsv.gz', '--target first --batch-size 50 --labels 0.1'), { rocAuc: 0.975 }],
  [stream('Spam', 'spam.libsvm.gz', '--batch-size 50 --labels 1'), { rocAuc: 0.985 }],
  [stream('Card fraud', 'card-fraud.simulated.csv.gz', FRAUD), { rocAuc: 0.92, logLoss: 0.025 }],
  [stream('Houston', 'houston-flights.csv.gz', HOUSTON), { rocAuc: 0.66 }],
  [stream('Electricity, single rows', 'electNormNew.arff.gz', '--batch-size 1 --labels 1'), { accuracy: 0.955 }],
  [stream('Electricity, 10%', 'electNormNew.arff.gz', '--batch-size 200 --labels 0.1'), { accuracy: 0.92 }],
];

/** These played no part in choosing the constants. Do not tune on them. */
const UNTOUCHED = [
  stream('Shuttle', 'shuttle.trn.gz', '--batch-size 200 --labels 0.02'),
  stream('Keystroke', 'keystroke.csv.gz', '--batch-size 20 --labels 0.25'),
  stream('KDD 10%, in order', 'kddcup.data_10_percent.gz', '--limit 100000 --batch-size 1000 --labels 0.02'),
  { name: 'Agrawal', source: () => 'agrawal:rows=20000', flags: '--batch-size 200 --labels 0.05' },
];

const threeSeeds = (one: BenchStream, flags = ''): RunResult[] => runsOn(one, 'run', 'boost', `--seeds 3 ${flags}`);
const meanOf = (runs: RunResult[], figure: Figure): number =>
  mean(runs.map(({ summary }) => summary[figure] ?? Number.NaN));

function targets(): void {
  for (const [one, bounds] of TARGETS) {
    const runs = threeSeeds(one);
    for (const [figure, bound] of Object.entries(bounds) as [Figure, number][]) {
      const percent = 100 * bound;
      target(
        `${one.name}, ${figure} x 100`,
        100 * meanOf(runs, figure),
        figure === 'logLoss' ? { atMost: percent } : { atLeast: percent },
      );
    }
  }
}

/** Prints each stream's accuracy and log loss without and with the corrections, and returns the largest loss in points. */
function compare(streams: BenchStream[]): number {
  const losses = streams.map((one) => {
    const sides = [threeSeeds(one, UNCORRECTED), threeSeeds(one)];
    const cells = sides.map((runs) => `${meanPercent(runs).toFixed(2)} / ${meanOf(runs, 'logLoss').toFixed(3)}`);
    console.log(`| ${one.name} | ${cells.join(' | ')} |`);
    return meanPercent(sides[0]) - meanPercent(sides[1]);
  });
  return Math.max(...losses);
}

const PARTS = {
  targets,
  harm: () => target('largest loss in points', compare(REFERENCE_STREAMS), { atMost: 0.5 }),
  untouched: () => compare(UNTOUCHED),
};

await runParts(PARTS, process.argv.slice(3), Object.keys(PARTS));
