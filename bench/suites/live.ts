// npm run bench -- live [speed] [memory]
import { join } from 'node:path';
import { linesOf, repeated } from '../files.js';
import { alternate, CURRENT, type Measured, measure, PYTHON, runParts, SCRATCH, target } from '../measure.js';

const rows = linesOf('elec.csv.gz').slice(1);
const COPIES = 22;
const file = repeated('electricity-shaped.csv', rows, COPIES);
console.log(
  `Electricity ${COPIES} times over through a pipe, 25% labels, batches of 500. River's time leaves out reading.`,
);

/** Pipes the file in `times` times, and counts the lines that come out. The peak is that of the pipeline's largest process. */
function live(times: number): Measured {
  const script = 'n=$1 file=$2; shift 2; for i in $(seq "$n"); do cat "$file"; done | "$@" | wc -l';
  const command = [
    process.execPath,
    join(CURRENT.root, 'bin', 'wescatter.js'),
    'live',
    '--labels',
    '0.25',
    '--warmup',
    '1000',
  ];
  const run = measure('sh', ['-c', script, 'sh', String(times), file, ...command, '--out', join(SCRATCH, 'out')]);
  if (Number(run.stdout) !== times * COPIES * rows.length - 999) throw new Error(`live wrote ${run.stdout} lines.`);
  return run;
}

function speed(): void {
  const { ours, river } = alternate({
    ours: () => live(1),
    river: () => ({ seconds: Number(measure(PYTHON, ['bench/peers/river_progressive.py', file]).stdout) }),
  });
  console.log(`live ${ours.seconds.toFixed(2)} s, River's Hoeffding tree ${river.seconds.toFixed(2)} s`);
  target('Rows a second over River', river.seconds / ours.seconds, { atLeast: 10 });
}

function memory(): void {
  const [short, long] = [live(1), live(10)];
  console.log(
    `1M rows: ${short.peakMegabytes.toFixed(0)} MB; 10M rows: ${long.peakMegabytes.toFixed(0)} MB in ${long.seconds.toFixed(1)} s`,
  );
  target('Peak memory at 10M rows over that at 1M', long.peakMegabytes / short.peakMegabytes, { atMost: 1.25 });
}

await runParts({ speed, memory }, process.argv.slice(3));
