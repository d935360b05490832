import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sortFloats } from '../../src/kernels/sorting/index.js';

test('floats come in the order of the built-in sort, with both zeros and infinities', () => {
  const values = fc.float32Array({ noNaN: true, maxLength: 700, size: 'max' });
  fc.assert(
    fc.property(values, (given) => {
      expect([...sortFloats(given.slice())]).toEqual([...given.toSorted()]);
    }),
    { seed: 1 },
  );
});
