import type { RunResult } from '../../src/core/result.js';
import { confidenceHalfWidth } from '../../src/core/statistics/student.js';
import { mean } from '../../src/core/support/arrays.js';
import { target } from '../measure.js';
import { meanPercent } from './streams.js';

/** One case, run with the same seeds by the current build and by the release. */
export interface Pair {
  name: string;
  now: RunResult[];
  earlier: RunResult[];
}

/** Prints what each case has gained in points. Seed noise is half the 95% interval of the seeds' gains. */
export function printKeptAccuracy(pairs: Pair[]): void {
  const gains = pairs.map(({ name, now, earlier }) => {
    const bySeed = now.map((run, at) => meanPercent([run]) - meanPercent([earlier[at]]));
    const [gain, noise] = [mean(bySeed), confidenceHalfWidth(bySeed) ?? 0];
    console.log(`${name}: ${meanPercent(now).toFixed(2)}, a gain of ${gain.toFixed(2)} ± ${noise.toFixed(2)}`);
    return { gain, noise };
  });
  target('mean gain in points', mean(gains.map(({ gain }) => gain)), { atLeast: -0.1 });
  target('largest loss beyond seed noise', Math.max(0, ...gains.map(({ gain, noise }) => -gain - noise)), {
    atMost: 0.5,
  });
}
