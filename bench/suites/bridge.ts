/** What it costs a Python learner to be run through `exec:`, against a plain Python loop and against the first release. */
import { join, resolve } from 'node:path';
import { before } from '../before.js';
import { PART_NAMES, printRatio } from '../contest.js';
import { alternate, type Build, CURRENT, measure, PYTHON, runBuild, runParts, SCRATCH, target } from '../measure.js';

const LARGE = { rows: 1_000_000, batchSize: '166667', budget: '0.25' };
const SINGLE = { rows: 5000, batchSize: '1', budget: '1' };

/** In a process of its own: the heap that parsing leaves behind would speed the learner up. */
const CSV_TO_ARRAYS = `import sys, numpy as np
rows = np.loadtxt(sys.argv[1], np.float32, delimiter=",", skiprows=1)
np.savez(sys.argv[2], features=rows[:, :-1], labels=rows[:, -1].astype(int))`;

Object.assign(process.env, { OMP_NUM_THREADS: '1', OPENBLAS_NUM_THREADS: '1' });

/** Each side is timed from its first batch to its last, without starting Python. */
function compare(title: string, script: string, name: string, { rows, batchSize, budget }: typeof LARGE): number {
  const [file, arrays] = ['rows.csv', 'rows.npz'].map((base) => join(SCRATCH, base));
  measure(process.execPath, ['bin/wescatter.js', 'generate', `hyperplane:features=28,rows=${rows}`, '--out', file]);
  measure(PYTHON, ['-c', CSV_TO_ARRAYS, file, arrays]);
  const args = ['run', file, '--learner', `exec:"${PYTHON}" ${script}`, '--batch-size', batchSize, '--labels', budget];
  const bridged = (build: Build): { seconds: number } => runBuild(build, args).result.runs[0].timing;
  const loop = [`PYTHONPATH=${resolve('python')}`, PYTHON, 'bench/peers/sklearn_alone.py', script, name, arrays];
  const { alone, now, earlier } = alternate({
    alone: (): { seconds: number } => JSON.parse(measure('env', [...loop, batchSize, budget]).stdout),
    now: () => bridged(CURRENT),
    earlier: () => bridged(before()),
  });
  const [plain, current, released] = [alone, now, earlier].map(({ seconds }) => `${seconds.toFixed(2)} s`);
  console.log(`${title} on ${rows} rows: ${plain} alone, ${current} through the bridge, ${released} before`);
  printRatio(`${title}, speed over before`, earlier.seconds / now.seconds);
  printRatio(`${title}, microseconds added to a row`, (1e6 * (now.seconds - alone.seconds)) / rows);
  return 100 * (now.seconds / alone.seconds - 1);
}

function largeBatches(title: string, script: string, name: string): void {
  target(`percent added to ${title}`, compare(title, script, name, LARGE), { atMost: 10 });
}

await runParts(
  {
    network: () => largeBatches('MLPClassifier', 'examples/sklearn_network.py', 'Network'),
    linear: () => largeBatches('SGDClassifier', 'bench/peers/sklearn_linear.py', 'Linear'),
    'single-rows': () => compare('Class frequencies', 'bench/peers/class_frequencies.py', 'Frequencies', SINGLE),
  },
  PART_NAMES,
);
