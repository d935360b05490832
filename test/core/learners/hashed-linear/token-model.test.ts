import { expect, test } from 'vitest';
import { hashedLinear } from '../../../../src/core/learners/hashed-linear/index.js';
import { TokenModel } from '../../../../src/core/learners/hashed-linear/token-model.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { indices } from '../../../../src/core/support/arrays.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { finalise } from '../../../../src/core/tokens.js';
import { hashOfIndex } from '../../../../src/data/formats/text/sparse/tokens.js';

const SETTINGS = { bits: 24, rate: 0.15, firstSquares: 0.3, mostColumns: 12 };

/** The method in plain words, with a map in place of a table. A row is a list of [name, value]. */
function plainModel(classes) {
  const cells = new Map();
  const cellOf = (name, label) =>
    cells.get(`${name} ${label}`) ?? cells.set(`${name} ${label}`, { weight: 0, squares: 0 }).get(`${name} ${label}`);
  const labels = [...indices(classes)];
  const scores = (row) =>
    labels.map((label) => row.reduce((total, [name, value]) => total + value * cellOf(name, label).weight, 0));
  const learn = (row, truth) => {
    const powers = scores(row).map(Math.exp);
    const total = powers.reduce((a, b) => a + b);
    for (const [name, value] of row) {
      for (const label of labels) {
        const cell = cellOf(name, label);
        const gradient = (powers[label] / total - +(label === truth)) * value;
        cell.squares += gradient ** 2;
        cell.weight -= (0.15 * gradient) / Math.sqrt(0.3 + cell.squares);
      }
    }
  };
  return { scores, learn };
}

test.each([2, 5])('with %i classes, it is AdaGrad on a constant, categories, their pair and words', (classes) => {
  const random = new Random(classes, 'tokens');
  const rows = Array.from({ length: 3000 }, () => [
    [1 + random.below(4), 1],
    [11 + random.below(4), +(random.uniform() < 0.8)],
    ...Array.from({ length: random.below(20) }, () => [100 + random.below(30), random.uniform()]),
  ]);
  let end = 0;
  const tokens = {
    ends: Uint32Array.from(rows, (row) => (end += row.length)),
    hashes: Uint32Array.from(rows.flat(), ([name]) => (name < 100 ? finalise(name) : hashOfIndex(name))),
    values: Float32Array.from(rows.flat(), ([, value]) => value),
  };
  const batch = new MemoryBatch(0, rows.length, new Float32Array(0), 1, tokens);
  const schema = { features: [], classes: [...'abcde'].slice(0, classes), categoryTokens: 2 };
  const bought = indices(rows.length).filter((row) => row % 3 > 0);
  const labels = Uint16Array.from(bought, (row) => (rows[row][0][0] + random.below(2)) % classes);
  const model = new TokenModel(schema, SETTINGS);
  model.learn(batch, { rows: bought, labels });

  const whole = (row) => [['constant', 1], [`${row[0][0]} and ${row[1][0]}`, row[1][1] / 2], ...row];
  const plain = plainModel(classes);
  for (const [at, row] of bought.entries()) plain.learn(whole(rows[row]), labels[at]);
  const scores = model.scores(batch);
  const gaps = rows.flatMap((row) => plain.scores(whole(row))).map((score, at) => Math.abs(score - scores[at]));
  expect(Math.max(...gaps)).toBeLessThan(1e-4);
  expect(new TokenModel(schema, SETTINGS, model.save()).scores(batch)).toEqual(scores);
});

test('pairs of bins learn a pattern that no line can, despite an early outlier and missing values', async () => {
  const random = new Random(1, 'corners');
  const labels = Int16Array.from({ length: 4000 }, () => random.below(2));
  const features = Float32Array.from(
    [...labels].flatMap((label) => {
      const side = random.below(2);
      return [side + 0.1 * random.normal(), side === label ? Number.NaN : random.normal()];
    }),
  ).with(4, 1e30);
  const stream = { schema: numericSchema(2, ['a', 'b']), features, labels };
  const { batches } = await evaluateInMemory(
    stream,
    await hashedLinear.create(stream.schema, { bits: 20, rate: 0.15 }, 1),
  );
  expect(batches.at(-1).accuracy).toBeGreaterThan(0.97);
});

test('among many columns that are mostly 0, each set cell is learned as a word is', async () => {
  const random = new Random(1, 'flags');
  const users = Array.from({ length: 2000 }, () => random.below(200));
  const features = new Float32Array(200 * users.length);
  for (const [row, user] of users.entries()) features[200 * row + user] = 1;
  const stream = {
    schema: numericSchema(200, ['a', 'b']),
    features,
    labels: Int16Array.from(users, (user) => user % 2),
  };
  const { batches } = await evaluateInMemory(
    stream,
    await hashedLinear.create(stream.schema, { bits: 20, rate: 0.15 }, 1),
  );
  expect(batches.at(-1).accuracy).toBeGreaterThan(0.95);
});
