import { EncodedRows } from '../src/kernels/linear/encoded-rows.js';
import { newLinearHeap } from '../src/kernels/linear/kernels.js';
import { Projection, stepsFor } from '../src/kernels/linear/projection.js';

/** A program that multiplies float32 matrices within the first-level cache for two seconds, and prints its GFLOP/s. */
const SIDE = 48;
const MILLISECONDS = 2000;

/** The constant is the last input. */
const numeric = SIDE - 1;
const encoding = {
  numeric,
  nominal: 0,
  inputs: SIDE,
  columns: Int32Array.from({ length: numeric }, (_, column) => column),
  firstInputs: Int32Array.of(SIDE),
  means: new Float32Array(numeric),
  scales: new Float32Array(numeric).fill(1),
  clip: 1,
};
const rows = new EncodedRows(newLinearHeap(), encoding, SIDE);
rows.encode(new Float32Array(SIDE * numeric).fill(1), 0, SIDE);
const projection = new Projection(rows, SIDE, stepsFor(SIDE));
const started = performance.now();
let products = 0;
for (; performance.now() - started < MILLISECONDS; products++) projection.apply(0, SIDE);
console.log((2 * SIDE ** 3 * products) / MILLISECONDS / 1e6);
