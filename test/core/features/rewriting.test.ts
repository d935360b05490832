import { describe, expect, test } from 'vitest';
import { mapSymmetric, rowSteps } from '../../../src/core/features/rescaling.js';
import { appending, blockWidening, widenMatrix, widenSymmetric } from '../../../src/core/features/widening.js';
import { GaussianSystem } from '../../../src/core/learners/evolving/rules/gaussian-system.js';
import { rescaleRuleBase } from '../../../src/core/learners/evolving/rules/rewriting.js';
import { newRuleBase } from '../../../src/core/learners/evolving/rules/rule-base.js';
import { evaluateInMemory } from '../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../src/core/schema.js';
import { Random } from '../../../src/core/support/random.js';
import { MemoryBatch } from '../../../src/core/task.js';
import { learnerFor } from '../../support/generated.js';

const near = (values, digits) => Array.from(values, (value) => expect.closeTo(value, digits));

test('new cells come at the end of each block', () => {
  const cells = blockWidening([1, 0, 1], [2, 1, 1]);
  expect([...widenMatrix(Int32Array.of(1, 2), appending(1, 2), cells, 9)]).toEqual([1, 9, 9, 2, 9, 9, 9, 9]);
  expect([...widenSymmetric(Float64Array.of(1, 2, 3), cells, 7)]).toEqual([1, 0, 7, 0, 0, 7, 2, 0, 0, 3]);
});

test("X'X under a move is that of the moved rows", () => {
  // The rows (x, 1) with x = 1, 2 become x = 5, 7.
  const steps = rowSteps({ input: 0, factor: 2, shift: 3 }, 1);
  expect([...mapSymmetric(Float64Array.of(5, 3, 2), 2, steps)]).toEqual([74, 12, 2]);
});

test('moved rules with Chebyshev terms predict and learn moved rows as they would have', () => {
  const random = new Random(1, 'rules');
  const rows = Float32Array.from({ length: 120 }, () => Math.round(16 * random.normal()) / 16);
  const options = { safetyWidth: 0.01, newRuleOmega: 0.01, decay: 0 };
  const train = (base, inputs, from, to) => {
    const system = new GaussianSystem(base, 2);
    for (let row = from; row < to; row++) {
      const label = +(rows[2 * row] ** 2 > rows[2 * row + 1]);
      system.infer(inputs, row);
      if (row < 2) system.grow(Float64Array.of(1, 2), label, undefined, options);
      else system.assign(system.rules[row % 2], label, options);
      system.fit(label, options);
    }
    return system.save();
  };
  const base = train(newRuleBase({ inputs: 2, curved: 2, classes: 2 }), rows, 0, 30);
  const movedRows = rows.map((value, at) => (at % 2 === 1 ? 0.5 * value - 2 : value));
  const moved = rescaleRuleBase(base, { moves: [{ input: 1, factor: 0.5, shift: -2 }], jumps: [] });
  const expected = new GaussianSystem(train(base, rows, 30, 60)).outputsFor(rows);
  expect([...new GaussianSystem(train(moved, movedRows, 30, 60)).outputsFor(movedRows)]).toEqual(near(expected, 4));
});

describe.each(['none', 'balanced'])('linear with classWeights=%s', (classWeights) => {
  const scoresAfter = async (stream, first, probe) => {
    const learner = await learnerFor({ schema: first }, 'linear', { classWeights });
    await evaluateInMemory({ ...stream, firstSchema: first }, learner, { batchSize: 1000 });
    return learner.predict(new MemoryBatch(0, probe.length / stream.schema.features.length, probe));
  };

  test('on a trend is the least squares fit to the rows as they are', async () => {
    const random = new Random(1, 'trend');
    const features = Float32Array.from({ length: 8000 }, (_, row) => row / 500 + 2 * random.uniform());
    const labels = Int16Array.from(features, (value) => +(value + 4 * random.normal() > 9));
    const schema = numericSchema(1, ['a', 'b']);
    const ones = labels.filter(Boolean).length;
    const weightOf = (label) => (classWeights === 'none' ? 1 : 1 / (label ? ones : labels.length - ones));
    const total = (term) => labels.reduce((all, label, row) => all + weightOf(label) * term(features[row], label), 0);
    const [n, x, y, xx, xy] = [() => 1, (u) => u, (_, v) => v, (u) => u * u, (u, v) => u * v].map(total);
    const slope = (n * xy - x * y) / (n * xx - x * x);
    const scores = await scoresAfter({ schema, features, labels }, schema, Float32Array.of(16, 17));
    expect([scores[1], scores[3]]).toEqual(
      near(
        [16, 17].map((value) => (y - slope * x) / n + slope * value),
        3,
      ),
    );
  });

  test('that has grown is the fit that knew every category and class', async () => {
    const schemaOf = (categories, classes) => ({
      features: [{ name: 'c', kind: 'nominal', categories }, ...numericSchema(1, []).features],
      classes,
    });
    const random = new Random(1, 'growth');
    const labels = Int16Array.from({ length: 3000 }, (_, row) => row % (row < 1000 ? 2 : 3));
    const features = Float32Array.from(
      [...labels].flatMap((label, row) => [row < 2000 ? 0 : row % 2, label + random.normal()]),
    );
    const stream = { schema: schemaOf(['p', 'q'], ['a', 'b', 'c']), features, labels };
    const probe = features.slice(-20);
    const expected = await scoresAfter(stream, stream.schema, probe);
    expect([...(await scoresAfter(stream, schemaOf(['p'], ['a', 'b']), probe))]).toEqual(near(expected, 4));
  });
});
