import { describe, expect, test } from 'vitest';
import { normalTable } from '../../../src/core/learners/wescatternet/training/train-pass.js';
import { dot, expectClose, problem, SHAPES, total } from '../../support/plain-linear.js';

const COUNT = 301;

function expanded({ heap, record, encoding }, row) {
  const address = heap.allocate(encoding.inputs * 8);
  heap.kernels.expandRow(record, row, address);
  return [...heap.f64(address, encoding.inputs)];
}

describe.each(SHAPES)('rows of $numeric numbers and the categories $categories', (shape) => {
  test('are standardised, clipped and one-hot, with gaps as zeros', () => {
    const { rows, inputs } = problem(shape, COUNT);
    for (const [row, input] of inputs.entries()) expectClose(expanded(rows, row), input, 1e-6);
  });

  test('can be read from a source, from any row on', () => {
    const { rows, inputs, source } = problem(shape, COUNT);
    rows.encodeFrom(source, 7, 200);
    for (const row of [0, 127, 128, 199]) expectClose(expanded(rows, row), inputs[7 + row], 1e-6);
  });

  test('are averaged with older rows counting less', () => {
    const { rows, inputs } = problem(shape, COUNT);
    const means = rows.heap.put(new Float64Array(inputs[0].length).fill(1));
    rows.heap.kernels.addDecayedSums(rows.record, 7, 200, 0.98, 3, 50, means);
    const part = inputs.slice(7, 207);
    const sums = inputs[0].map((_, at) => total(part.map((input, row) => input[at] * 0.98 ** (199 - row))));
    expectClose(
      rows.heap.f64(means, sums.length),
      sums.map((sum) => (3 + sum) / 50),
      1e-5,
    );
  });

  test('are counted into bins and categories', () => {
    const { rows, inputs } = problem(shape, COUNT);
    const counted = inputs.slice(1).filter((_, row) => row % 3 === 0);
    const expected = inputs[0].flatMap((_, at) => {
      const column = counted.map((input) => input[at]);
      if (at >= shape.numeric) return at === shape.numeric ? [] : [total(column)];
      const binOf = (value) => (value >= -1) + (value >= 0) + (value >= 1);
      return [0, 1, 2, 3].map((bin) => column.filter((value) => binOf(value) === bin).length);
    });
    expect([...rows.histograms(1, COUNT - 1, 3, 4, 2)]).toEqual(expected);
  });
});

test('noise has the given deviation, is independent between cells, and spares the 1 and the categories', () => {
  const { rows, inputs } = problem(SHAPES[2], 4000);
  rows.addNoise(4000, 0.1, normalTable(), 5);
  const noise = inputs.map((input, row) => expanded(rows, row).map((value, at) => value - input[at]));
  const columns = inputs[0].map((_, at) => noise.map((row) => row[at]));
  for (const [at, column] of columns.slice(0, 8).entries()) {
    expect(Math.abs(total(column) / 4000)).toBeLessThan(0.006);
    expectClose([dot(column, column) / 4000, dot(column, columns[(at + 1) % 8]) / 4000], [0.01, 0], 0.001);
  }
  expect(new Set(columns.slice(8).flat())).toEqual(new Set([0]));
});
