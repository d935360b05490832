import { availableParallelism } from 'node:os';
import { linesOf, repeated } from '../files.js';
import { alternate, CURRENT, runUncached, target, wescatter } from '../measure.js';

/** Of the HIGGS sample, which makes a million rows in the notation of the whole set. */
const COPIES = 12;

const file = repeated('higgs-shaped.csv', linesOf('HIGGS.sample.csv.gz'), COPIES);
const stream = [file, '--target', 'first', '--setting', 'large'];
const shown = ({ seconds }: { seconds: number }): string => `${seconds.toFixed(2)} s`;

const { one, sweep } = alternate({
  one: () => runUncached(CURRENT, ['run', ...stream]),
  sweep: () => runUncached(CURRENT, ['label-sweep', ...stream]),
});
console.log(`From text: run ${shown(one)}, label-sweep over four budgets ${shown(sweep)}`);
target('label-sweep over one run', sweep.seconds / one.seconds, { atMost: 2.5 });

const workers = Math.min(4, availableParallelism());
const { alone, together } = alternate({
  alone: () => wescatter('label-sweep', ...stream, '--workers', '1'),
  together: () => wescatter('label-sweep', ...stream, '--workers', String(workers)),
});
console.log(`From the cache: label-sweep ${shown(alone)} on 1 worker, ${shown(together)} on ${workers}`);
