import { describe, expect, test } from 'vitest';
import { QUERY_STRATEGIES } from '../../../../src/core/protocol/queries/index.js';
import { Selection } from '../../../../src/core/protocol/queries/selection.js';
import { NO_LABEL, numericSchema } from '../../../../src/core/schema.js';
import { mean } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';

const ROWS = 6000;
const random = new Random(1, 'selection');
const VALUES = Float32Array.from({ length: ROWS }, () => random.uniform());

/** The one feature is the margin, unless `marginOf` says otherwise. */
function select(
  query,
  count,
  { size = 1000, seed = 1, values = VALUES, marginOf = (row) => values[row], hasLabel = (_row) => false } = {},
) {
  const selection = new Selection(numericSchema(1, ['a', 'b']), query, count, seed);
  for (let start = 0; start < ROWS; start += size) {
    const scores = new Float32Array(2 * size).map((_, at) => (at % 2) * marginOf(start + (at >> 1)));
    const labels = new Int16Array(size).map((_, at) => (hasLabel(start + at) ? 0 : NO_LABEL));
    selection.add(start, new MemoryBatch(0, size, values.subarray(start, start + size)), scores, labels);
  }
  return selection.finish();
}

test('margin gives the rows with the smallest margins, smallest first', () => {
  expect(select('margin', 50)).toEqual([...VALUES.keys()].sort((a, b) => VALUES[a] - VALUES[b]).slice(0, 50));
});

// The lower half of a uniform margin has mean 0.25, and an even mix of that and all 0.375.
test.each([
  ['random', 0.5],
  ['variable-uncertainty', 0.25],
  ['split', 0.375],
])('%s gives rows with a mean margin near %f', (query, expected) => {
  expect(mean(select(query, 500).map((row) => VALUES[row]))).toBeCloseTo(expected, 1);
});

test('coverage takes rows from every uncertain cluster, where margin takes all from one', () => {
  const values = VALUES.map((value, row) => (row % 8) + value / 100);
  const stream = { values, marginOf: (row) => (row % 8 < 4 ? (row % 8) / 100 : 1) };
  expect(
    select('coverage', 6, stream)
      .map((row) => row % 8)
      .sort(),
  ).toEqual([0, 0, 0, 1, 2, 3]);
  expect(select('margin', 4, stream).map((row) => row % 8)).toEqual([0, 0, 0, 0]);
});

test('coverage finds uncertain rows that are too rare for a sample', () => {
  const values = VALUES.map((value, row) => (row === 4321 ? 50 : value));
  const chosen = select('coverage', 5, { values, marginOf: (row) => +(row !== 4321) });
  expect(chosen).toContain(4321);
});

describe.each(['random', ...Object.keys(QUERY_STRATEGIES)])('%s', (query) => {
  test.each([1, 33, 700, 1999, 2000, 9000])(
    'gives %i different rows without a label, or all that there are',
    (count) => {
      const chosen = select(query, count, { hasLabel: (row) => row % 3 > 0 });
      expect(chosen).toHaveLength(Math.min(count, 2000));
      expect(new Set(chosen.filter((row) => row % 3 === 0)).size).toBe(chosen.length);
    },
  );

  test('breaks ties by the seed alone, over the whole stream', () => {
    const tied = { marginOf: () => 0 };
    const chosen = select(query, 200, tied);
    expect(select(query, 200, { ...tied, size: 30 })).toEqual(chosen);
    expect(select(query, 200, { ...tied, seed: 2 })).not.toEqual(chosen);
    expect(mean(chosen) / ROWS).toBeCloseTo(0.5, 1);
  });
});
