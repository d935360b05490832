// npm run bench -- moving-clusters [followed] [published] [real] [speed]
// What following clusters gains where labels stop, what it loses where the classes are no clusters, and what it costs.
import { builtInLearner } from '../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../src/core/protocol/memory-source.js';
import { resolveOptions } from '../../src/core/settings/options.js';
import { concatenate, mean } from '../../src/core/support/arrays.js';
import { requireDataset } from '../../src/data/datasets/definitions.js';
import { chooseGenerator } from '../../src/data/generators/index.js';
import { type BenchStream, meanPercent, REFERENCE_STREAMS, runsOn } from '../boost/streams.js';
import { dataFile, runParts, target } from '../measure.js';

const SYNTHETIC = ['1CHT', '1CSurr', '2CDT', '4CR', '4CRE-V1', 'GEARS_2C_2D', 'MG_2C_2D'];

/** The stream, the learner, its options, and the accuracy among the outputs that AMANDA's authors stored. */
const PUBLISHED: [string, string, string, number][] = [
  ['2CDT', 'scargc', 'pool=150', 94.2],
  ['4CR', 'scargc', 'pool=300', 99.9],
  ['GEARS_2C_2D', 'scargc', 'pool=300', 98.0],
  ['MG_2C_2D', 'scargc', 'clusters=4', 92.6],
  ['keystroke', 'scargc', 'pool=150 clusters=16', 87.0],
  ['4CR', 'amanda', 'cut=0.65', 100.0],
  ['GEARS_2C_2D', 'amanda', 'cut=0.55 k=12', 99.2],
  ['MG_2C_2D', 'amanda', 'cut=0.7', 91.3],
];

/** Souza's protocol: labels for the first twentieth, and then a hundred batches without any. */
function withoutLabels(name: string): BenchStream {
  const { rows, batchSizes } = requireDataset(name.replaceAll('_', '-'));
  const file = `${SYNTHETIC.includes(name) ? 'moving-clusters/' : ''}${name}.csv.gz`;
  return {
    name,
    source: () => dataFile(file),
    flags: `--warmup ${Math.floor(rows / 20)} --batch-size ${batchSizes.default} --labels 0`,
  };
}

const accuracy = (stream: BenchStream, learner: string, more = ''): number =>
  meanPercent(runsOn(stream, 'run', learner, more));

function followed(): void {
  const tracked = [...SYNTHETIC, 'keystroke'].map(withoutLabels).map((stream) => {
    const scores = ['boost', 'cluster-tracking', 'scargc', 'amanda'].map((learner) => accuracy(stream, learner));
    console.log(
      `${stream.name}: boost, cluster-tracking, scargc, amanda ${scores.map((score) => score.toFixed(1)).join(', ')}`,
    );
    return scores[1];
  });
  target('cluster-tracking, mean of the synthetic streams', mean(tracked.slice(0, -1)), { atLeast: 96 });
  target('cluster-tracking, Keystroke', tracked[SYNTHETIC.length], { atLeast: 86 });
}

function published(): void {
  for (const [name, learner, options, theirs] of PUBLISHED) {
    const ours = accuracy(withoutLabels(name), learner, options.replace(/\S+/g, '--set $&'));
    console.log(`${learner} on ${name} with ${options}: ${ours.toFixed(1)}, stored ${theirs.toFixed(1)}`);
  }
}

/** On the first 20,000 rows, or of a shuffled stream on all. */
function real(): void {
  const insects = { name: 'INSECTS', source: () => dataFile('insects-gradual-balanced.csv.zip'), flags: '' };
  for (const stream of [...REFERENCE_STREAMS, insects]) {
    const own = stream.flags.replace(/--(batch-size|labels) \S+/g, '');
    const isLong = stream.name.startsWith('KDD');
    const size = isLong ? '--batch-size 20000' : `--batch-size 200${own.includes('--shuffle') ? '' : ' --limit 20000'}`;
    const losses = ['--labels 0', '--labels 1%', '--labels 5% --delay 10'].map((labels) => {
      const run = { ...stream, flags: `${own} ${size} --warmup 1000 ${labels}` };
      return accuracy(run, 'boost') - accuracy(run, 'cluster-tracking');
    });
    console.log(
      `${stream.name}: loss with no labels, 1% and late ones ${losses.map((loss) => loss.toFixed(2)).join(', ')}`,
    );
    target(`${stream.name}, largest loss to boost`, Math.max(...losses), { atMost: 1 });
  }
}

/** Around the cheapest base, so that the difference is not lost in the base's own time. */
async function speed(): Promise<void> {
  for (const classes of [2, 4]) {
    const { schema, rows, blocks } = chooseGenerator('clusters', {
      rows: 1_000_000,
      motion: 'rotate',
      gap: 6,
      classes,
    });
    const all = [...blocks(1)];
    const stream = {
      schema,
      features: concatenate(all.map(({ features }) => features)),
      labels: concatenate(all.map(({ labels }) => labels)),
    };
    const base = builtInLearner('majority');
    const times: number[] = [];
    for (const definition of [base, builtInLearner('cluster-tracking').wrap?.(base) ?? base]) {
      const learner = await definition.create(schema, resolveOptions(definition.name, definition.options ?? {}), 1);
      const started = process.cpuUsage();
      await evaluateInMemory(stream, learner, { batchSize: 500, warmup: 1000, labels: 0.01 });
      times.push(process.cpuUsage(started).user / rows);
    }
    target(`microseconds added to a row of two features, ${classes} classes`, times[1] - times[0], { atMost: 2 });
  }
}

await runParts({ followed, published, real, speed }, process.argv.slice(3));
