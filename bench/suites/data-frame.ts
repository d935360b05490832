/** What it adds to a run that its rows come from a DataFrame, and not from the cache. */
import { join, resolve } from 'node:path';
import { measure, PYTHON, SCRATCH, target } from '../measure.js';

const ROWS = 1_000_000;

const environment = [`PYTHONPATH=${resolve('python')}`, `WESCATTER_BIN=${resolve('bin/wescatter.js')}`];
const script = [PYTHON, 'bench/peers/data_frame.py', String(ROWS), join(SCRATCH, 'frame')];
const { passed, cached } = JSON.parse(measure('env', [...environment, ...script]).stdout);
console.log(
  `${ROWS} rows of 28 columns: ${passed.toFixed(2)} s from a DataFrame, ${cached.toFixed(2)} s from the cache`,
);
target('seconds added by passing a DataFrame', passed - cached, { atMost: 1 });
