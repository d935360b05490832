import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { CorrectionKernels } from '../../../src/kernels/corrections/index.js';
import { plainCorrections } from './plain.js';

const START = { base: 0.7, tokens: 0.3, gate: 1 };

/** The label mostly follows the first number's step or the first category. Numbers and categories have gaps. */
function randomRows(random, count, classes, numbers) {
  let previous = 0;
  return Array.from({ length: count }, () => {
    const sometimes = (value, gap) => (random.uniform() < 0.1 ? gap : value);
    const values = Array.from({ length: numbers }, (_, at) => Math.fround(10 ** (2 * at - 4) * random.normal()));
    const cells = [sometimes(100 * random.below(5), null), 1000 + 100 * random.below(30)];
    const label = [+(values[0] > previous), (cells[0] / 100) % classes, random.below(classes)][random.below(3)];
    previous = values[0];
    const raw = Array.from({ length: classes }, () => 0.2 + random.uniform());
    const base = raw.map((value) => value / raw.reduce((sum, one) => sum + one));
    const tokenScores = base.map((_, k) => random.normal() + +(k === label));
    return { base, tokenScores, values: values.map((value) => sometimes(value, Number.NaN)), cells, label };
  });
}

function inputsOf(rows) {
  const flat = (field) => Float32Array.from(rows.flatMap((row) => row[field]));
  const cells = rows.flatMap((row) => row.cells);
  const tokens = {
    ends: Uint32Array.from(rows, (_, at) => 2 * at + 2),
    hashes: Uint32Array.from(cells),
    values: Float32Array.from(cells, (cell) => +(cell !== null)),
  };
  return { rows: rows.length, features: flat('values'), base: flat('base'), tokenScores: flat('tokenScores'), tokens };
}

test.each([
  [2, 1],
  [3, 5],
  [6, 4],
])('with %i classes, %i numbers and weighted labels, the kernels equal the plain version', (classes, numbers) => {
  const random = new Random(classes, 'corrections');
  const shape = { classes, width: numbers, numeric: [...Array(numbers).keys()], counted: 2, usesOrder: true };
  let kernels = new CorrectionKernels(shape, START);
  const plain = plainCorrections(classes, numbers, 2, START);
  for (let batch = 0; batch < 40; batch++) {
    const rows = randomRows(random, 1 + random.below(20), classes, numbers);
    const expected = rows.map(plain.arrive);
    const scores = expected.flatMap((row) => row.scores).map((score) => expect.closeTo(score, 3));
    expect([...kernels.correct(inputsOf(rows), 'next')]).toEqual(scores);
    const records = [];
    kernels.arrive(inputsOf(rows), (_, values, start) =>
      records.push(values.slice(start, start + kernels.recordLength)),
    );
    for (const [row, { label }] of rows.entries()) {
      const [weight, age] = [0.5 + label / 2, rows.length - 1 - row];
      kernels.addLabel(records[row], 0, label, weight, age);
      plain.learn(expected[row], label, weight, age);
    }
    kernels.learn();
    if (batch === 20) kernels = new CorrectionKernels(shape, START, kernels.save());
  }
});
