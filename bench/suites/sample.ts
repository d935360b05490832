// npm run bench -- sample. A short run on the real HIGGS sample, in which fixed costs count, must not get slower.
import { contest, fromCache } from '../contest.js';
import { dataFile, runUncached } from '../measure.js';

const args = ['run', dataFile('HIGGS.sample.csv.gz'), '--target', 'first', '--labels', '0.25', '--batch-size', '10000'];

contest({ what: 'from gzip', run: (build) => runUncached(build, args), cached: false, repeats: 21 });
contest({ what: 'from cache', ...fromCache(args), repeats: 21 });
