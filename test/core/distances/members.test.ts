import { expect, test } from 'vitest';
import { chooseInputs } from '../../../src/core/distances/inputs.js';
import { DistanceMembers } from '../../../src/core/distances/members.js';
import { MOST_RECENT_LABELS, NO_RECENT_LABELS, withLabels } from '../../../src/core/distances/recent-labels.js';
import { numericSchema } from '../../../src/core/schema.js';
import { Random } from '../../../src/core/support/random.js';
import { predictMembers } from '../../../src/kernels/distances/members.js';
import { plainMembers, plainMetric } from './plain.js';

/** Correlated clouds. The last class never occurs. */
function clouds(count, width, classes) {
  const random = new Random(width, 'clouds');
  const labels = Array.from({ length: count }, () => random.below(classes - 1));
  const rows = labels.map((label) => {
    const common = random.normal();
    return Array.from({ length: width }, (_, at) =>
      Math.fround((at + 1) * (common + random.normal() + +(at % classes === label))),
    );
  });
  const numbers = [...Array(classes).keys()];
  return { rows, labels, numbers, schema: numericSchema(width, numbers.map(String)) };
}

const adding = (recent, { rows, labels }, from, to) =>
  withLabels(recent, Uint16Array.from(labels.slice(from, to)), (at) => Float32Array.from(rows[from + at]));

test.each([
  [3, 3],
  [19, 6],
  [33, 18],
])('with %i features and %i classes, the members equal their equations in float64', (width, classes) => {
  const data = clouds(80, width, classes);
  const { rows, labels, numbers, schema } = data;
  const recent = adding(adding(NO_RECENT_LABELS, data, 0, 61), data, 61, 66);
  const tested = [...rows.slice(64), rows[70].with(1, Number.NaN), rows[71].with(0, 1e4)];
  const toPoint = plainMetric(rows.slice(0, 61), labels.slice(0, 61), numbers);
  const expected = tested
    .map(toPoint)
    .map(plainMembers(rows.slice(0, 66).map(toPoint), labels.slice(0, 66), numbers, 61));
  const found = predictMembers(new DistanceMembers(schema).modelFor(recent), Float32Array.from(tested.flat()));
  for (const [member, probabilities] of found.probabilities.entries()) {
    const errors = expected.flatMap((row) => row[member]).map((value, at) => Math.abs(value - probabilities[at]));
    expect(Math.max(...errors)).toBeLessThan(3e-4);
  }
});

test('a model that grew label by label has the bits of one computed at once, and its rows stay bounded', () => {
  const data = clouds(400, 4, 4);
  const growing = new DistanceMembers(data.schema);
  for (let row = 0, recent = NO_RECENT_LABELS; row < 400; row++) {
    recent = adding(recent, data, row, row + 1);
    const model = growing.modelFor(recent);
    expect(recent.rows.length).toBeLessThanOrEqual(MOST_RECENT_LABELS);
    if (row % 57 === 0) expect(model).toEqual(new DistanceMembers(data.schema).modelFor(structuredClone(recent)));
  }
});

test('of many features the 128 most relevant are kept, and the one that decides comes first', () => {
  const random = new Random(1, 'wide');
  const features = Float32Array.from({ length: 60 * 500 }, () => random.uniform());
  const labels = Uint16Array.from({ length: 60 }, (_, row) => +(features[row * 500 + 333] > 0.5));
  const inputs = chooseInputs(numericSchema(500, ['a', 'b']), features, labels);
  expect([inputs.length, inputs[0].feature]).toEqual([128, 333]);
});

test('a nominal feature gives an input for each category that occurs, and a missing value is left out of its mean', () => {
  const schema = { classes: ['a', 'b'], features: [{ name: 'kind', kind: 'nominal', categories: [...'wxyz'] }] };
  const inputs = chooseInputs(schema, Float32Array.of(3, 1, 1, 1, Number.NaN), Uint16Array.of(0, 1, 1, 1, 0));
  expect(inputs).toMatchObject([
    { category: 3, mean: 0.25, deviation: 0.7 },
    { category: 1, mean: 0.75, deviation: 0.7 },
  ]);
});

test('a row that is stored unsolved moves the ridge member towards its label, and is its own nearest neighbour', () => {
  const data = clouds(256, 4, 4);
  const members = new DistanceMembers(data.schema);
  let recent = adding(NO_RECENT_LABELS, data, 0, 256);
  const random = new Random(1, 'unsolved');
  for (let count = 0; count < 40; count++) {
    const row = Float32Array.from({ length: 4 }, () => 3 * random.normal());
    const label = random.below(3);
    const [ridge] = predictMembers(members.modelFor(recent), row).probabilities;
    recent = withLabels(recent, Uint16Array.of(label), () => row, { known: 5000, ridge });
    const [after, , neighbours] = predictMembers(members.modelFor(recent), row).probabilities;
    expect(after[label]).toBeGreaterThan(ridge[label]);
    expect(neighbours[label]).toBeCloseTo(0.9 + 0.1 / 4, 3);
  }
  expect(recent.unsolved).toHaveLength(40);
  expect(members.modelFor(recent)).toEqual(new DistanceMembers(data.schema).modelFor(structuredClone(recent)));
});
