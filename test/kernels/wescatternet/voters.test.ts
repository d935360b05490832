import { describe, expect, test } from 'vitest';
import { newRuleHeap } from '../../../src/kernels/wescatternet/kernels.js';
import { Voters } from '../../../src/kernels/wescatternet/voters.js';
import { expectClose, infer, problem, SHAPES } from '../../support/plain-linear.js';

const COUNT = 125;
const best = (values) => values.indexOf(Math.max(...values));
const weightsOf = (planes) => planes.map((rule) => Float64Array.from(rule.flat()));

/** A function that votes on some of the rows, going on from the last vote. */
function votersOf({ encoding, source }, classes, members, { gamma = 0.7, votes = [1], confidence = 0 } = {}) {
  const voters = new Voters(
    newRuleHeap(),
    encoding,
    classes,
    members.map(({ length }) => length),
    gamma,
  );
  voters.load(members.map(weightsOf), votes, confidence);
  const vote = (start, count) => {
    voters.rows.encodeFrom(source, start, count);
    voters.vote(count);
    return [...voters.scores().subarray(0, count * classes)];
  };
  return { voters, vote };
}

/** Equations 1 to 3. Each row starts from the kernel's own previous output, so rounding does not pile up along the chain. */
function plainPass(data, classes, planes) {
  const scores = votersOf(data, classes, [planes]).vote(0, COUNT);
  const previous = [...Array(classes).fill(1 / classes), ...scores];
  const plain = data.inputs.map((input, row) =>
    infer(planes, input, previous.slice(row * classes, (row + 1) * classes), 0.7),
  );
  return { scores, plain };
}

describe.each(SHAPES)('$rules rules for $classes classes', (shape) => {
  const { classes } = shape;
  const data = problem(shape, COUNT);

  test('give the scores of equations 1 to 3', () => {
    const { scores, plain } = plainPass(data, classes, data.planes);
    expectClose(
      scores,
      plain.flatMap((row) => row.scores),
      1e-4,
    );
  });

  // With a large gamma an output hangs on the one before it, so the runs of rows are slow to forget their guessed start.
  test.each([0.7, 50])('give the same bits for rows in runs as one by one, with gamma %d', (gamma) => {
    const single = votersOf(data, classes, [data.planes], { gamma });
    const oneByOne = data.inputs.flatMap((_, row) => single.vote(row, 1));
    const { vote } = votersOf(data, classes, [data.planes], { gamma });
    const pieces = [
      [0, 2],
      [2, 5],
      [7, 9],
      [16, 3],
      [19, COUNT - 19],
    ];
    expect(pieces.flatMap(([start, count]) => vote(start, count))).toEqual(oneByOne);
  });

  test('vote with another member, and agree only where both are sure of one class', () => {
    const members = [data.planes, data.planes.slice(-2)];
    const [first, second] = members.map((planes) => plainPass(data, classes, planes));
    const { voters, vote } = votersOf(data, classes, members, { votes: [0.25, 0.75], confidence: 0.6 });
    const expected = first.scores.map((score, at) => 0.25 * score + 0.75 * second.scores[at]);
    expectClose(vote(0, COUNT), expected, 1e-5);
    const sureOf = ({ scores }) => {
      const [top, next] = scores.map((score) => Math.max(0, score)).sort((a, b) => b - a);
      return top / (top + next) >= 0.6 ? best(scores) : -1;
    };
    const agreed = first.plain.map((row, at) => (sureOf(row) === sureOf(second.plain[at]) ? sureOf(row) : -1));
    expect([...voters.agreed().subarray(0, COUNT)]).toEqual(agreed);
  });

  test.each([0.8, 0.001, 0.999])('are rewarded where a rule covers the row and else penalised, by %d', (fac) => {
    const { voters, vote } = votersOf(data, classes, [data.planes]);
    const weights = [0.5];
    vote(0, COUNT);
    voters.reward(COUNT, weights, { coverage: 0.72, fac, weightFloor: 0.001 });
    const step = (weight, row) =>
      Math.max(...row.firing) >= 0.72 ? Math.min(1, weight * (1 + fac)) : Math.max(0.001, weight * fac);
    expect(weights[0]).toBeCloseTo(plainPass(data, classes, data.planes).plain.reduce(step, 0.5), 4);
  });
});
