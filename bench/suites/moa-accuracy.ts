// npm run bench -- moa-accuracy [LEARNER...] [OPTION=VALUE...]
// Our accuracy beside MOA's recorded one, line by line.
import { mean } from '../../src/core/support/arrays.js';
import { runExperiment } from '../../src/index.js';
import { dataFile, HOME, target } from '../measure.js';
import { type RecordedLine, recordedLines, targetOf } from '../moa/recorded.js';

process.env.WESCATTER_HOME = HOME;

/** They have no randomness, so they are compared line by line on the very labels that MOA had. */
const DETERMINISTIC = ['naive-bayes', 'knn'];
const SEEDS = 3;

const lines = recordedLines(dataFile('../methods/moa-results.csv'));
const words = process.argv.slice(3);
const options = Object.fromEntries(words.filter((word) => word.includes('=')).map((word) => word.split('=')));
const named = words.filter((word) => !word.includes('='));

async function accuracies({ file, batchSize, labels, learner, members }: RecordedLine): Promise<number[]> {
  const { runs } = await runExperiment(
    {
      streams: { source: dataFile(file), target: targetOf(file) },
      learners: { name: learner, set: { ...(members ? { members } : {}), ...options } },
      'batch-size': batchSize,
      labels,
      seed: 1,
      seeds: DETERMINISTIC.includes(learner) ? 1 : SEEDS,
    },
    { workers: 1 },
  );
  return runs.map(({ summary }) => 100 * (summary.accuracy ?? Number.NaN));
}

for (const learner of named.length > 0 ? named : new Set(lines.map((line) => line.learner))) {
  console.log(`\n${learner}: stream, labels, members, MOA, ours, difference, each seed`);
  const differences: number[] = [];
  for (const line of lines.filter((each) => each.learner === learner)) {
    const ours = await accuracies(line);
    differences.push(mean(ours) - line.accuracy);
    const figures = [line.accuracy, mean(ours), mean(ours) - line.accuracy].map((figure) =>
      figure.toFixed(2).padStart(7),
    );
    const setting = `${line.file.padEnd(27)}${`${100 * line.labels}%`.padStart(5)}${String(line.members ?? '').padStart(4)}`;
    console.log(`  ${setting}${figures.join('')}   ${ours.map((figure) => figure.toFixed(2)).join(' ')}`);
  }
  if (differences.length === 0) throw new Error(`MOA has no recorded figure for "${learner}".`);
  if (DETERMINISTIC.includes(learner))
    target(`${learner}, largest difference`, Math.max(...differences.map(Math.abs)), { atMost: 0.3 });
  else target(`${learner}, size of the mean difference`, Math.abs(mean(differences)), { atMost: 1 });
}
