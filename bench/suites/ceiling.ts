import { execFile } from 'node:child_process';
import { openSync, readSync } from 'node:fs';
import { promisify } from 'node:util';
import { sum } from '../../src/core/support/arrays.js';
import { repeated } from '../files.js';

/** What this machine can do at best, to set the other figures against. */
function billionsPerSecond(amount: number, work: () => void): string {
  const rates = Array.from({ length: 5 }, () => {
    const started = performance.now();
    work();
    return amount / (performance.now() - started) / 1e6;
  });
  return Math.max(...rates).toFixed(1);
}

const piece = Buffer.alloc(2 ** 21, 1);
const PIECES = 512;
const file = openSync(repeated('pages', piece, PIECES), 'r');
const reading = billionsPerSecond(PIECES * piece.length, () => {
  for (let at = 0; at < PIECES; at++) readSync(file, piece, 0, piece.length, at * piece.length);
});
console.log(`Reading a file from the page cache: ${reading} GB/s`);

const [source, copy] = [Buffer.alloc(2 ** 29, 1), Buffer.alloc(2 ** 29, 2)];
console.log(`Copying memory: ${billionsPerSecond(source.length, () => copy.set(source))} GB/s`);

async function productsOn(cores: number): Promise<number> {
  const start = (): Promise<{ stdout: string }> =>
    promisify(execFile)(process.execPath, ['--import', 'tsx', 'bench/products.ts']);
  return sum((await Promise.all(Array.from({ length: cores }, start))).map(({ stdout }) => Number(stdout)));
}

for (let repeat = 0; repeat < 5; repeat++) {
  const [one, two] = [await productsOn(1), await productsOn(2)];
  console.log(`Float32 matrix products: ${one.toFixed(1)} GFLOP/s on one core, ${two.toFixed(1)} on two`);
}
