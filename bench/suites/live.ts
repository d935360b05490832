// npm run bench -- live [speed] [memory]
import { join } from 'node:path';
import { before } from '../before.js';
import { linesOf, repeated } from '../files.js';
import {
  alternate,
  type Build,
  CURRENT,
  type Measured,
  measure,
  PYTHON,
  runParts,
  SCRATCH,
  target,
} from '../measure.js';

const rows = linesOf('elec.csv.gz').slice(1);
const COPIES = 22;
const file = repeated('electricity-shaped.csv', rows, COPIES);
console.log(
  `Electricity ${COPIES} times over through a pipe, 25% labels, batches of 500. River's time leaves out reading.`,
);

/** Pipes the file in `times` times, and counts the lines that come out. The peak is that of the pipeline's largest process. */
function live(times: number, { root }: Build = CURRENT): Measured {
  const script = 'n=$1 file=$2; shift 2; for i in $(seq "$n"); do cat "$file"; done | "$@" | wc -l';
  const command = [process.execPath, join(root, 'bin', 'wescatter.js'), 'live', '--labels', '0.25', '--warmup', '1000'];
  const run = measure('sh', ['-c', script, 'sh', String(times), file, ...command, '--out', join(SCRATCH, 'out')]);
  if (Number(run.stdout) !== times * COPIES * rows.length - 999) throw new Error(`live wrote ${run.stdout} lines.`);
  return run;
}

function speed(): void {
  const { ours, earlier, river } = alternate({
    ours: () => live(1),
    earlier: () => live(1, before()),
    river: () => ({ seconds: Number(measure(PYTHON, ['bench/peers/river_progressive.py', file]).stdout) }),
  });
  console.log(`live ${ours.seconds.toFixed(2)} s, River's Hoeffding tree ${river.seconds.toFixed(2)} s`);
  target('Speed over before', earlier.seconds / ours.seconds, { atLeast: 0.9 });
  target('Rows a second over River', river.seconds / ours.seconds, { atLeast: 10 });
}

/** Generated rows with ever new ids. Nine labels in ten come 50 rows later, and the rest never. The state is saved too. */
function withIds(count: number): Measured {
  const lines = `BEGIN {
    print "id,x,y,label"
    for (row = 0; row < ${count}; row++) {
      x = rand(); y = rand(); label[row % 64] = x > y ? "a" : "b"
      print "order-" row "," x "," y "," (row < 1000 ? label[row % 64] : "")
      if (row >= 1050 && row % 10) print "order-" (row - 50) "," label[(row - 50) % 64]
    }
  }`;
  const command = [
    process.execPath,
    join(CURRENT.root, 'bin', 'wescatter.js'),
    'live',
    '--id',
    'id',
    '--warmup',
    '1000',
  ];
  const files = ['--save-model', join(SCRATCH, `${count}.model`), '--out', join(SCRATCH, 'out')];
  const run = measure('sh', ['-c', 'lines=$1; shift; awk "$lines" | "$@" | wc -l', 'sh', lines, ...command, ...files]);
  if (Number(run.stdout) !== count - 999) throw new Error(`live wrote ${run.stdout} lines.`);
  return run;
}

function memory(): void {
  const [short, long] = [withIds(1e6), withIds(1e7)];
  console.log(
    `1M rows: ${short.peakMegabytes.toFixed(0)} MB; 10M rows: ${long.peakMegabytes.toFixed(0)} MB in ${long.seconds.toFixed(1)} s`,
  );
  target('Peak memory at 10M rows over that at 1M', long.peakMegabytes / short.peakMegabytes, { atMost: 1.25 });
}

await runParts({ speed, memory }, process.argv.slice(3));
