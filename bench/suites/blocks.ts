import { mean, sampleDeviation } from '../../src/core/support/arrays.js';
import { dataFile, target, wescatter } from '../measure.js';

/** Accuracy with block updates against the row-by-row form. Streams that drift vary most, so they get most seeds. */
const STREAMS: [file: string, seeds: number, ...flags: string[]][] = [
  ['HIGGS.sample.csv.gz', 10, '--target', 'first', '--batch-size', '10000'],
  ['SUSY.head1000.csv.gz', 200, '--target', 'first', '--batch-size', '100'],
  ['kddcup.data_10_percent.gz', 3, '--negative', 'normal.', '--shuffle', '--setting', 'small'],
  ['kddcup.data_10_percent.gz', 3, '--negative', 'normal.', '--setting', 'small'],
  ['poker-hand-testing.head.data.gz', 10, '--batch-size', '10000'],
  ['adult.parquet', 10, '--batch-size', '500'],
  ['magic04.data.gz', 20, '--shuffle', '--batch-size', '500'],
  ['covtype.head20k.data.gz', 400, '--batch-size', '500'],
  ['shuttle.trn.gz', 20, '--batch-size', '500'],
  ['letter-recognition.data.gz', 20, '--target', 'first', '--batch-size', '500'],
  ['elec.csv.gz', 100, '--batch-size', '1000'],
  ['sea_big.csv.gz', 10, '--batch-size', '500'],
];
const FORMS = [
  '--learners',
  'blocks=wescatternet,rows=wescatternet',
  '--set',
  'rows.block=1',
  '--set',
  'scaling=frozen',
];

for (const [file, seeds, ...flags] of STREAMS) {
  const { runs } = wescatter('compare', dataFile(file), ...flags, ...FORMS, '--seeds', `${seeds}`).result;
  const [blocks, rows] = ['blocks', 'rows'].map((alias) =>
    runs.filter(({ learner }) => learner.alias === alias).map(({ summary }) => 100 * Number(summary.accuracy)),
  );
  const gaps = blocks.map((accuracy, seed) => accuracy - rows[seed]);
  const error = (sampleDeviation(gaps) / Math.sqrt(seeds)).toFixed(2);
  const figures = `blocks ${mean(blocks).toFixed(2)}, rows ${mean(rows).toFixed(2)}, ${seeds} seeds, standard error ${error}`;
  target(`${file}${flags.includes('--shuffle') ? ' shuffled' : ''} (${figures}), gap`, Math.abs(mean(gaps)), {
    atMost: 0.1,
  });
}
