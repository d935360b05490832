import { expect, test } from 'vitest';
import { AWKWARD_STREAMS, driftingStream } from '../../../../src/core/contract/streams.js';
import { evolvingLearners } from '../../../../src/core/learners/evolving/index.js';
import { Random } from '../../../../src/core/support/random.js';
import { run } from './support.js';

/** The values at the ends of an option's range, or all of its choices. */
function extremes({ expects }) {
  const range = /from (\S+) to (\S+)/.exec(expects);
  return range ? range.slice(1) : expects.replace('one of ', '').split(/, | or /);
}

const STREAMS = [(stream) => stream, ...Object.values(AWKWARD_STREAMS)].map((change) => change(driftingStream(600)));

// The protocol refuses a score that is not finite.
test.each(evolvingLearners)('$name runs with its options at their extremes', async ({ name, options }) => {
  const random = new Random(1, name);
  const pick = (values) => values[random.below(values.length)];
  for (let round = 0; round < 2 * STREAMS.length; round++) {
    const given = Object.fromEntries(
      Object.entries(options).map(([key, option]) => [
        key,
        key === 'candidates' ? 1 : pick([option.default, ...extremes(option)]),
      ]),
    );
    const settings = { batchSize: 120, partitions: pick([1, 4]) };
    await expect(
      run(name, STREAMS[round % STREAMS.length], given, settings),
      JSON.stringify(given),
    ).resolves.toBeDefined();
  }
});
