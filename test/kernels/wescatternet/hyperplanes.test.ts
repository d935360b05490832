import { describe, expect, test } from 'vitest';
import { Ballot } from '../../../src/kernels/wescatternet/ballot.js';
import { Hyperplanes } from '../../../src/kernels/wescatternet/hyperplanes.js';
import { dot, expectClose, infer, oneHot, problem, SHAPES, total } from '../../support/plain-linear.js';

const COUNT = 61;
const GAMMA = 0.7;
const best = (values) => values.indexOf(Math.max(...values));

/** The rules after a pass over the rows, and what the equations give for each row. */
function applied(shape, forced = false) {
  const { rows, inputs, labels, planes } = problem(shape, COUNT);
  const kernel = new Hyperplanes(rows, shape.classes, shape.rules, COUNT);
  kernel.load(planes.map((rule) => Float64Array.from(rule.flat())));
  if (forced) kernel.force(0, COUNT, GAMMA, labels);
  else kernel.test(0, COUNT, GAMMA);
  // Each row starts from the kernel's own previous output, so rounding does not pile up along the chain.
  const previous = [...Array(shape.classes).fill(1 / shape.classes), ...kernel.readScores(COUNT)];
  const plain = inputs.map((input, row) => {
    const output = previous.slice(row * shape.classes, (row + 1) * shape.classes);
    return infer(planes, input, forced && row % 2 === 0 ? oneHot(labels[row], shape.classes) : output, GAMMA);
  });
  return { kernel, plain, inputs, labels, planes };
}

describe.each(SHAPES)('$rules rules for $classes classes', (shape) => {
  test.each([false, true])('give the scores and firing of equations 1 to 3 (teacher forced: %s)', (forced) => {
    const { kernel, plain, planes } = applied(shape, forced);
    expectClose(
      kernel.readScores(COUNT),
      plain.flatMap(({ scores }) => scores),
      1e-4,
    );
    const { firing, wins } = kernel.tallyFiring(COUNT);
    expectClose(
      firing,
      planes.map((_, rule) => total(plain.map((row) => row.firing[rule]))),
      1e-3,
    );
    expect([...wins]).toEqual(planes.map((_, rule) => plain.filter((row) => best(row.firing) === rule).length));
  });

  test('are each tried by themselves', () => {
    const { kernel, inputs, labels, planes } = applied(shape);
    const hits = (rule) => inputs.filter((input, row) => best(rule.map((plane) => dot(plane, input))) === labels[row]);
    expect([...kernel.countHits(labels)]).toEqual(planes.map((rule) => hits(rule).length));
  });

  test('vote, are sure only above the confidence, and are rewarded where a rule covers the row', () => {
    const { kernel, plain } = applied(shape);
    const ballot = new Ballot(kernel.rows.heap, shape.classes, COUNT);
    const [scores, agreed] = [new Float32Array(COUNT * shape.classes), new Int16Array(COUNT)];
    ballot.open(COUNT);
    ballot.add(kernel, 0.25, 0.7);
    ballot.add(kernel, 0.5, 0.6);
    ballot.copyTo(scores, agreed, 0);
    expectClose(
      scores,
      plain.flatMap((row) => row.scores.map((score) => 0.75 * score)),
      1e-4,
    );
    const sureOf = (row) => {
      const [top, second] = row.scores.map((score) => Math.max(0, score)).sort((a, b) => b - a);
      return top / (top + second) >= 0.7 ? best(row.scores) : -1;
    };
    expect([...agreed]).toEqual(plain.map(sureOf));
    const step = (weight, row) =>
      Math.max(...row.firing) >= 0.72 ? Math.min(1, weight * 1.8) : Math.max(0.001, weight * 0.8);
    expect(ballot.reward(kernel, 0.5, 0.72, 0.8, 0.001)).toBeCloseTo(plain.reduce(step, 0.5), 5);
  });
});
