import { readFileSync } from 'node:fs';
import { Random } from '../../src/core/support/random.js';
import { repeated } from '../files.js';
import { alternate, dataFile, type Run, target, wescatter } from '../measure.js';

/** The time with some options of boost over that without, on the HIGGS sample 24 times over, which is 2 million rows. */
export function printCost(what: string, options: string[]): void {
  const file = repeated('higgs-shaped.csv.gz', readFileSync(dataFile('HIGGS.sample.csv.gz')), 24);
  const run = (...flags: string[]): Run =>
    wescatter('run', file, '--target', 'first', '--setting', 'large', '--labels', '0.25', ...flags);
  run('--learner', 'majority');
  const side = (isUsed: boolean) => () =>
    run('--learner', 'boost', ...options.flatMap((option) => ['--set', `${option}=${isUsed}`]));
  const { used, unused } = alternate({ used: side(true), unused: side(false) });
  target(`time with ${what} over time without`, used.seconds / unused.seconds, { atMost: 1.15 });
}

/** 10,000 made-up rows of ten features, which scatter about one point for each class. */
function clusters(classes: number): string {
  const random = new Random(1, 'classes');
  const centres = Array.from({ length: classes }, () => Array.from({ length: 10 }, () => 2 * random.normal()));
  const lines = Array.from({ length: 10_000 }, () => {
    const label = random.below(classes);
    return [...centres[label].map((centre) => (centre + random.normal()).toFixed(3)), `c${label}`].join();
  });
  return repeated(`classes-${classes}.csv`, lines, 1);
}

export function manyClasses(): void {
  function side(classes: number): () => Run {
    const file = clusters(classes);
    return () => wescatter('run', file, '--no-header', '--learner', 'boost');
  }
  const { few, many } = alternate({ few: side(100), many: side(1000) }, 3);
  console.log(
    `100 classes: ${few.seconds.toFixed(1)} s. 1,000: ${many.seconds.toFixed(1)} s, ${many.peakMegabytes.toFixed(0)} MB`,
  );
  target('time with ten times the classes, over that without', many.seconds / few.seconds, { atMost: 10 });
}
