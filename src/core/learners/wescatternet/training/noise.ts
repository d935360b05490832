import { NORMAL_TABLE_SIZE } from '../../../../kernels/linear/encoded-rows.js';
import { mean } from '../../../support/arrays.js';
import { Random } from '../../../support/random.js';

let table: Float32Array | undefined;

/** A fixed sample of normal deviates with mean 0 and variance 1. Picking from it is far cheaper than making each anew. */
export function normalTable(): Float32Array {
  if (!table) {
    const random = new Random(0, 'normal table');
    const half = Array.from({ length: NORMAL_TABLE_SIZE / 2 }, () => random.normal());
    const deviation = Math.sqrt(mean(half.map((value) => value * value)));
    table = Float32Array.from([...half, ...half.map((value) => -value)], (value) => value / deviation);
  }
  return table;
}
