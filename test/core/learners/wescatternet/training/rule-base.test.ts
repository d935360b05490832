import { Matrix, solve } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { mergeRules } from '../../../../../src/core/learners/wescatternet/fusion/merging.js';
import { newRule } from '../../../../../src/core/learners/wescatternet/model.js';
import { OPTIONS } from '../../../../../src/core/learners/wescatternet/options.js';
import { RuleBase } from '../../../../../src/core/learners/wescatternet/training/rule-base.js';
import { resolveOptions } from '../../../../../src/core/settings/options.js';
import { LeastSquares } from '../../../../../src/kernels/linear/least-squares.js';
import { Trainer } from '../../../../../src/kernels/wescatternet/trainer.js';
import { expectClose, infer, oneHot, problem, SHAPES, textbookStep, total } from '../../../../support/plain-linear.js';

const COUNT = 400;

function setUp(shape, given = {}) {
  const options = resolveOptions('wescatternet', OPTIONS, { decay: 0, omega: 1, ...given });
  const { rows, encoding, source, inputs, labels, planes } = problem(shape, COUNT);
  const blank = newRule(inputs[0].length, shape.classes, options);
  const rules = planes.map((rule) => ({ ...blank, weights: Float64Array.from(rule.flat()) }));
  const targets = [...labels].map((label) => oneHot(label, shape.classes));
  const size = { classes: shape.classes, rules: 12, rows: COUNT, blockRows: COUNT };
  const trainer = new Trainer(rows.heap, encoding, size, options.gamma);
  trainer.encode(source, labels);
  const base = new RuleBase(trainer, rules, options);
  const weights = (rule = 0) => [...base.rules()[rule].weights];
  return { trainer, encoding, source, inputs, labels, targets, planes, rules, options, base, weights };
}

/** The W that minimises the weighted squared error plus `ridge` times the squared distance from `start`. */
function closedForm(inputs, targets, weights, start, ridge = 1) {
  const weighted = new Matrix(inputs).transpose().mulRowVector(weights);
  const left = weighted.mmul(new Matrix(inputs)).add(Matrix.eye(inputs[0].length).mul(ridge));
  const right = weighted.mmul(new Matrix(targets)).add(new Matrix(start).transpose().mul(ridge));
  return solve(left, right).transpose().to1DArray();
}

describe.each(SHAPES)('with $numeric numbers, the categories $categories and $classes classes', (shape) => {
  const single = { ...shape, rules: 1 };

  test.each([1, 7, COUNT])('one rule learning blocks of %i rows is ridge regression', (block) => {
    const { base, inputs, targets, planes, weights } = setUp(single);
    for (let from = 0; from < COUNT; from += block) base.learn(from, Math.min(block, COUNT - from));
    expectClose(weights(), closedForm(inputs, targets, Array(COUNT).fill(1), planes[0]), 2e-3);
  });

  test.each([0, 1])(
    'each of several rules is least squares weighted by its share of the firing, from row %i',
    (from) => {
      const { base, inputs, targets, planes, weights } = setUp(shape);
      let previous = Array(shape.classes).fill(1 / shape.classes);
      const firings = inputs.slice(from).map((input, at) => {
        const { scores, firing } = infer(planes, input, (from + at) % 2 === 0 ? targets[from + at] : previous, 0.7);
        previous = scores;
        return firing;
      });
      base.learn(from, COUNT - from);
      for (const [rule, start] of planes.entries()) {
        const shares = firings.map((firing) => firing[rule] / total(firing));
        const wins = firings.filter((firing) => firing[rule] === Math.max(...firing)).length;
        expectClose(weights(rule), closedForm(inputs.slice(from), targets.slice(from), shares, start), 2e-3);
        expect(base.histories[rule].firing).toBeCloseTo(total(firings.map((firing) => firing[rule])), 2);
        expect(base.histories[rule].support).toBe(1 + wins);
      }
    },
  );

  test('weight decay pulls the fit towards zero as a second ridge does', () => {
    const { base, inputs, targets, planes, weights } = setUp(single, { decay: 1e-3 });
    base.learn(0, COUNT);
    const decayed = planes[0].map((plane) => plane.map((weight) => weight * (1 - 1e-3 * COUNT)));
    expectClose(weights(), closedForm(inputs, targets, Array(COUNT).fill(1), decayed), 2e-3);
  });

  test('a pseudo-labelled row is a step that keeps Omega, and then a pull back', () => {
    const { base, inputs, targets, planes, weights } = setUp(single, { strength: 0.4 });
    const omega = Matrix.eye(inputs[0].length);
    let expected = planes[0];
    for (let row = 0; row < 5; row++) {
      const stepped = textbookStep({ planes: expected, omega }, inputs[row], targets[row], 1).planes;
      expected = stepped.map((plane, label) =>
        plane.map((weight, at) => weight - 0.4 * (weight - planes[0][label][at])),
      );
    }
    base.learnPseudoLabels(5);
    expectClose(weights(), expected.flat(), 1e-4);
  });

  test('two rules that learned half the rows each merge into the fit to all of them', () => {
    const halves = [0, 1].map((half) => {
      const { base } = setUp(single);
      base.learn((half * COUNT) / 2, COUNT / 2);
      return base.rules()[0];
    });
    const { trainer, encoding, inputs, targets, planes } = setUp(single);
    const merged = mergeRules(halves, new LeastSquares(trainer.heap, encoding, shape.classes));
    expectClose(merged.weights, closedForm(inputs, targets, Array(COUNT).fill(1), planes[0], 2), 2e-3);
  });
});

test('pseudo-labelled rows before the last that count change no weight by more than float32 rounding', () => {
  const weightsAfter = (skipping) => {
    const { base, trainer, source, labels, weights } = setUp({ ...SHAPES[1], rules: 1 });
    base.learn(0, COUNT);
    const from = skipping ? COUNT - base.pseudoRowsThatCount() : 0;
    trainer.encode(source, labels, from);
    base.learnPseudoLabels(COUNT - from);
    return { from, weights: weights() };
  };
  expect(weightsAfter(true).from).toBeGreaterThan(COUNT - 40);
  expectClose(weightsAfter(true).weights, weightsAfter(false).weights, 2 ** -24);
});

test('collinear one-hot inputs stay solvable over 20 million rows', () => {
  const { base, inputs, targets, planes, weights } = setUp({ ...SHAPES[3], classes: 2, rules: 1 }, { omega: 1e6 });
  for (let pass = 0; pass < 50_000; pass++) base.learn(0, COUNT);
  const fitted = (values) => new Matrix(inputs).mmul(Matrix.from1DArray(2, 8, values).transpose()).to1DArray();
  expectClose(fitted(weights()), fitted(closedForm(inputs, targets, Array(COUNT).fill(1), planes[0], 1e-6)), 1e-3);
});

test.each([
  { ages: [0, 9000], block: 512, rows: 8 },
  { ages: [9000, 403], block: 512, rows: 100 },
  { ages: [9000, 9000], block: 512, rows: 512 },
  { ages: [9000, 0], block: 1, rows: 1 },
])('rules of ages $ages learn $rows rows at once when block is $block', ({ ages, block, rows: expected }) => {
  const [shape] = SHAPES;
  const { trainer, rules, options } = setUp(shape, { block });
  const aged = ages.map((age) => ({ ...rules[0], age }));
  expect(new RuleBase(trainer, aged, options).pieceRows()).toBe(expected);
});

test('an old rule waits for its own block while a young one takes steps, and ends at the same fit', () => {
  const shape = { ...SHAPES[0], rules: 2 };
  const { trainer, rules, options, inputs, targets, planes } = setUp(shape, { gamma: 0 });
  const base = new RuleBase(trainer, [{ ...rules[0], age: 9000 }, rules[1]], options);
  for (let from = 0; from < COUNT; from += 8) base.learn(from, Math.min(8, COUNT - from));
  expect(trainer.solvers[0].weights()).toEqual(rules[0].weights);
  expect(trainer.solvers[1].weights()).not.toEqual(rules[1].weights);
  expectClose(base.rules()[0].weights, closedForm(inputs, targets, Array(COUNT).fill(0.5), planes[0]), 2e-3);
});
