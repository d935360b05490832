// npm run bench -- scaling [CASE]
// What robust scaling costs WeScatterNet in time and accuracy, beside frozen scaling.
import { alternate, dataFile, target, wescatter } from '../measure.js';

const REPEATS = 5;
const KDD = ['kddcup.data_10_percent.gz', '--negative', 'normal.', '--batch-size', '10000'];
const CASES: Record<string, string[]> = {
  higgs: ['HIGGS.sample.csv.gz', '--target', 'first', '--batch-size', '10000'],
  'single-rows': ['HIGGS.sample.csv.gz', '--target', 'first', '--batch-size', '1'],
  kdd: KDD,
  'kdd-shuffled': [...KDD, '--shuffle'],
};

function runWith(scaling: string, [file, ...flags]: string[]): { seconds: number; accuracy: string } {
  const [run] = wescatter('run', dataFile(file), ...flags, '--set', `scaling=${scaling}`).result.runs;
  return { seconds: run.timing.seconds, accuracy: (100 * (run.summary.accuracy ?? 0)).toFixed(2) };
}

for (const name of process.argv[3] ? process.argv.slice(3) : Object.keys(CASES)) {
  const { frozen, robust } = alternate(
    { frozen: () => runWith('frozen', CASES[name]), robust: () => runWith('robust', CASES[name]) },
    REPEATS,
  );
  const times = `${frozen.seconds.toFixed(3)} s frozen and ${robust.seconds.toFixed(3)} s robust`;
  console.log(`${name}: ${times}, accuracy ${frozen.accuracy} and ${robust.accuracy}`);
  target('time of robust over frozen', robust.seconds / frozen.seconds, { atMost: 1.1 });
}
