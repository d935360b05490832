import { Matrix, solve } from 'ml-matrix';
import { describe, test } from 'vitest';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { learnerFor } from '../../../support/generated.js';
import { expectClose, oneHot } from '../../../support/plain-linear.js';

const ROWS = 2400;
const RIDGE = 1e-3;
const schema = {
  features: [
    { name: 'x', kind: 'numeric', offset: 0 },
    { name: 'colour', kind: 'nominal', categories: ['r', 'g', 'b'] },
  ],
  classes: ['common', 'rare', 'other', 'absent'],
};
const random = new Random(1, 'rows');
const labels = Uint16Array.from({ length: ROWS }, () => (random.below(30) === 0 ? 1 : 2 * +(random.below(4) === 0)));
const rows = [...labels].map((label) => [
  Math.fround(2 * +(label === 1) + random.normal()),
  random.below(2) + +(label === 2),
]);
const features = Float32Array.from(rows.flat());

/** The scores for all rows, after learning them in batches of the given sizes. */
async function scoresAfter(sizes, options, partitions) {
  const learner = learnerFor({ schema }, 'linear', { ridge: RIDGE, ...options });
  let start = 0;
  for (const [index, count] of sizes.entries()) {
    const revealed = {
      rows: Uint32Array.from({ length: count }, (_, row) => row),
      labels: labels.slice(start, start + count),
    };
    await learner.learn(new MemoryBatch(index, count, features.subarray(2 * start, 2 * (start + count)), partitions), {
      draw: () => revealed,
    });
    start += count;
  }
  return learner.predict(new MemoryBatch(sizes.length, ROWS, features));
}

/** Weighted least squares. With so small a ridge, its fitted values do not depend on how the inputs are scaled. */
function closedForm(weightOf) {
  const inputs = new Matrix(rows.map(([x, colour]) => [x, ...oneHot(colour, 3)]));
  const weighted = inputs.transpose().mulRowVector([...labels].map(weightOf));
  const targets = new Matrix([...labels].map((label) => oneHot(label, 4)));
  return inputs.mmul(solve(weighted.mmul(inputs), weighted.mmul(targets))).to1DArray();
}

describe.each([
  { sizes: [ROWS], partitions: 1 },
  { sizes: [1500, 1, 1, 598, 300], partitions: 3 },
])('in batches of $sizes rows and $partitions partitions', ({ sizes, partitions }) => {
  test('linear is the least squares fit to all labelled rows', async () => {
    expectClose(
      await scoresAfter(sizes, {}, partitions),
      closedForm(() => 1),
      1e-3,
    );
  });

  test('balanced class weights give the fit in which each class that was seen has the same total weight', async () => {
    const counts = [0, 1, 2].map((label) => labels.filter((other) => other === label).length);
    const expected = closedForm((label) => ROWS / (3 * counts[label]));
    expectClose(await scoresAfter(sizes, { classWeights: 'balanced' }, partitions), expected, 1e-3);
  });
});
