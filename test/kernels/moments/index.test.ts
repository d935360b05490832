import { expect, test } from 'vitest';
import { addToMoments, newMoments } from '../../../src/core/statistics/moments.js';
import { Random } from '../../../src/core/support/random.js';
import { columnMoments } from '../../../src/kernels/moments/index.js';

test.each([1, 4, 7])("the moments of %i columns are Welford's over the values inside the fences", (width) => {
  const random = new Random(width, 'moments');
  const odd = [Number.NaN, Infinity, -9999];
  const values = new Float32Array(9000 * width).map(
    (_, at) => odd[random.below(20)] ?? 1000 + (at % width) * random.normal(),
  );
  for (const low of [undefined, 0]) {
    const fences =
      low === undefined ? null : { lows: new Float64Array(width), highs: new Float64Array(width).fill(1e4) };
    const found = columnMoments(values, width, fences);
    for (let column = 0; column < width; column++) {
      const plain = newMoments();
      const inside = values.filter((value, at) => at % width === column && Number.isFinite(value) && !(value < low));
      for (const value of inside) addToMoments(plain, value);
      expect(found.counts[column]).toBe(plain.count);
      expect(found.means[column]).toBeCloseTo(plain.mean, 8);
      expect(Math.abs(found.squares[column] - plain.squares)).toBeLessThanOrEqual(1e-9 * plain.squares);
    }
  }
});
