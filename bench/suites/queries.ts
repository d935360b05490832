import { QUERY_STRATEGIES } from '../../src/core/protocol/queries/index.js';
import { mean, sampleDeviation } from '../../src/core/support/arrays.js';
import { GENERATED_STREAMS, meanPercent, REFERENCE_STREAMS, runsOn } from '../boost/streams.js';

/** Prints, for the learner named after the suite, each strategy's gain over random labels with the same seed. */
const learner = process.argv[3] ?? 'boost';
const strategies = Object.keys(QUERY_STRATEGIES);
const real = REFERENCE_STREAMS.filter(({ name }) => /^(Adult|MAGIC|Letter|Cov|Elec)/.test(name));
const streams = [...real, GENERATED_STREAMS[1]];

console.log(`| Stream | random | ${strategies.join(' | ')} |`);
for (const stream of streams) {
  const runs = runsOn(stream, 'label-sweep', learner, `--seeds 3 --sweep query=random,${strategies}`);
  const percents = (query: string): number[] =>
    runs.filter(({ protocol }) => protocol.query === query).map((run) => meanPercent([run]));
  const random = percents('random');
  const cells = strategies.map((query) => {
    const gains = percents(query).map((percent, seed) => percent - random[seed]);
    return `${mean(gains) > 0 ? '+' : ''}${mean(gains).toFixed(2)} ± ${sampleDeviation(gains).toFixed(2)}`;
  });
  console.log(`| ${stream.name} | ${mean(random).toFixed(2)} | ${cells.join(' | ')} |`);
}
