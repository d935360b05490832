import { describe, expect, test } from 'vitest';
import { newRuleHeap } from '../../../src/kernels/wescatternet/kernels.js';
import { ValidationSet } from '../../../src/kernels/wescatternet/validation-set.js';
import { dot, infer, problem, SHAPES, total } from '../../support/plain-linear.js';

const best = (values) => values.indexOf(Math.max(...values));

function setUp(shape, mostRules) {
  const data = problem(shape, 61);
  const validation = new ValidationSet(newRuleHeap(), data.encoding, shape.classes, 80, mostRules, 0.7).load(data);
  return { ...data, validation, rules: data.planes.map((rule) => Float64Array.from(rule.flat())) };
}

describe.each(SHAPES)('$rules rules for $classes classes', (shape) => {
  test('are each tried by themselves, a few at a time', () => {
    const { validation, rules, inputs, labels, planes } = setUp(shape, 2);
    const hits = (rule) => inputs.filter((input, row) => best(rule.map((plane) => dot(plane, input))) === labels[row]);
    expect(validation.hits(rules)).toEqual(planes.map((rule) => hits(rule).length));
  });

  test('make the mistakes of equation 3 together, at the cost of equation 28', () => {
    const { validation, rules, inputs, labels, planes } = setUp(shape, 10);
    let scores = Array(shape.classes).fill(1 / shape.classes);
    let [hits, bias, variance] = [0, 0, 0];
    for (const [row, input] of inputs.entries()) {
      ({ scores } = infer(planes, input, scores, 0.7));
      hits += +(best(scores) === labels[row]);
      bias += total(scores.map((score, label) => (+(label === labels[row]) - score) ** 2));
      variance += total(planes.flatMap((rule) => rule.map((plane, label) => (dot(plane, input) - scores[label]) ** 2)));
    }
    const cost = (bias * variance) / (planes.length * hits);
    expect(validation.mistakes(rules)).toBe(inputs.length - hits);
    expect(Math.abs(validation.cost(rules) - cost)).toBeLessThan(1e-3 * (1 + cost));
  });
});

test('the distance between two rules, by hand', () => {
  const { validation } = setUp(SHAPES[0], 1);
  const rising = Float64Array.of(1, 2);
  expect(validation.distance(rising, Float64Array.of(-1, 2))).toBe(0.5);
  expect(validation.distance(rising, rising)).toBe(0);
});
