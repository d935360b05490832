import { expect, test } from 'vitest';
import { encodingOf } from '../../../src/core/features/encoding.js';
import { newScaler } from '../../../src/core/features/scaler.js';
import { CHUNK_ROWS, plainRows } from '../../../src/kernels/linear/encoded-rows.js';

const schema = {
  classes: ['a', 'b'],
  features: [
    { name: 'colour', kind: 'nominal', categories: ['red', 'green', 'blue'] },
    { name: 'size', kind: 'numeric', offset: 0 },
    { name: 'open', kind: 'nominal', categories: ['no', 'yes'] },
  ],
};
const scaler = { ...newScaler(schema), means: Float64Array.of(0, 10, 0), scales: Float64Array.of(1, 0.5, 1) };

test('rows come out standardised, clipped and one-hot, with zeros for what is missing', () => {
  const rows = [2, 14, 0, Number.NaN, 1000, 1, 0, Number.NaN, Number.NaN];
  const encoded = [2, 0, 0, 1, 1, 0, 5, 0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0];
  const overSeveralChunks = (values) =>
    Float32Array.from(
      Array(CHUNK_ROWS + 1)
        .fill(values)
        .flat(),
    );
  expect(plainRows(encodingOf(schema, scaler), overSeveralChunks(rows))).toEqual(overSeveralChunks(encoded));
});
