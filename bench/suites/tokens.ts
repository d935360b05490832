// npm run bench -- tokens [SHARE] [fraud] [spam] [ids]. `hashed-linear` against Vowpal Wabbit with the same tokens and all
// labels. A SHARE such as 0.1 makes the files smaller.
import { mean, sampleDeviation } from '../../src/core/support/arrays.js';
import { PART_NAMES } from '../contest.js';
import { printSpeed } from '../describe.js';
import { linesOf, repeated } from '../files.js';
import { alternate, CURRENT, type Run, runParts, runUncached, target, wescatter } from '../measure.js';
import { vowpalWabbitOn } from '../peers/vowpal-wabbit.js';

const share = Number(PART_NAMES.find(Number) ?? 1);
const LEARNER = ['--learner', 'hashed-linear', '--labels', '1'];

interface Stream {
  file: string;
  copies: number;
  /** The same rows for each side. */
  ours: string[];
  theirs: string[];
  flags: string[];
  peerFlags: string[];
}

const signed = (label: string): number => (label === '1' ? 1 : -1);
const logLossOf = ({ result }: Run): number => Number(result.runs[0].summary.logLoss);

/** Customer, terminal and the amount's bin, and their three pairs. Vowpal Wabbit is given its bins ready-made. */
function fraud(): Stream {
  const rows = linesOf('card-fraud.simulated.csv.gz')
    .slice(1)
    .map((line) => line.split(',').slice(2));
  const amounts = rows.map((cells) => Number(cells[2]));
  const [centre, deviation] = [mean(amounts), sampleDeviation(amounts)];
  const bin = (row: number): number => Math.min(6, Math.floor((2 * (amounts[row] - centre)) / deviation));
  return {
    file: 'fraud.csv',
    copies: 8,
    ours: rows.map((cells) => cells.join()),
    theirs: rows.map(
      ([customer, terminal, , label], row) => `${signed(label)} |c ${customer} |t ${terminal} |a b${bin(row)}`,
    ),
    flags: ['--no-header'],
    peerFlags: ['-q', 'ct', '-q', 'ca', '-q', 'ta'],
  };
}

/** Every value in the file is 1, which Vowpal Wabbit's format leaves out. */
function spam(): Stream {
  const ours = linesOf('spam.libsvm.gz');
  const theirs = ours.map((line) => line.replaceAll(':1', '').replace(/^\S+/, (label) => `${signed(label)} |`));
  return { file: 'spam.libsvm', copies: 90, ours, theirs, flags: [], peerFlags: [] };
}

/** A repeated file can be learned by heart, so the log loss is that of one copy, with both sides going row by row. */
function compare({ file, ours, theirs, flags, peerFlags, ...stream }: Stream): void {
  const copies = Math.ceil(share * stream.copies);
  const options = ['-b', '20', ...peerFlags];
  console.log(`\n${file}, ${copies} times over: ${copies * ours.length} rows`);
  const own = logLossOf(wescatter('run', repeated(file, ours, 1), ...flags, ...LEARNER, '--batch-size', '1'));
  const peerLoss = vowpalWabbitOn(theirs, 1, options).text().logLoss;
  target(`log loss of one copy, ${own.toFixed(4)} over ${peerLoss.toFixed(4)}`, own / peerLoss, { atMost: 1 });

  const args = ['run', repeated(file, ours, copies), ...flags, ...LEARNER];
  const peer = vowpalWabbitOn(theirs, copies, options);
  const contests = {
    text: { now: () => runUncached(CURRENT, args), other: peer.text },
    cache: { now: () => wescatter(...args), other: peer.cached() },
  };
  for (const [source, sides] of Object.entries(contests)) {
    const { now, other } = alternate(sides);
    printSpeed(`from ${source}`, copies * ours.length, now.seconds, `  ${now.peakMegabytes.toFixed(0)} MB`);
    printSpeed('  Vowpal Wabbit', copies * ours.length, other.seconds);
    target(`from ${source}, speed over Vowpal Wabbit`, other.seconds / now.seconds, { atLeast: 2 });
  }
}

/** Made-up rows of one length, in which each id comes at least twice. */
function ids(): void {
  const rows = Math.ceil(share * 4_000_000);
  const [few, many] = [rows / 40, rows / 2].map(Math.ceil).map((count) => {
    const lines = Array.from({ length: count }, (_, id) => `u${String(id).padStart(8, '0')},${id % 7},${id % 2}`);
    const file = repeated('ids.csv', lines, Math.floor(rows / count));
    const { peakMegabytes } = runUncached(CURRENT, ['run', file, '--no-header', '--nominal', '1', ...LEARNER]);
    console.log(`${count} ids in ${rows} rows, from text: ${peakMegabytes.toFixed(0)} MB`);
    return peakMegabytes;
  });
  target('peak memory with 20 times the ids, over that without', many / few, { atMost: 1.1 });
}

await runParts(
  { fraud: () => compare(fraud()), spam: () => compare(spam()), ids },
  PART_NAMES.filter((name) => !Number(name)),
);
