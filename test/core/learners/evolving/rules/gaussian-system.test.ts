import { determinant, inverse, Matrix, solve } from 'ml-matrix';
import { describe, expect, test } from 'vitest';
import { GaussianSystem } from '../../../../../src/core/learners/evolving/rules/gaussian-system.js';
import { newRuleBase } from '../../../../../src/core/learners/evolving/rules/rule-base.js';
import { Random } from '../../../../../src/core/support/random.js';
import { flatRule, lineBase, near, OPTIONS } from '../support.js';

const random = new Random(1, 'rows');
const rows = Array.from({ length: 400 }, () => {
  const shared = random.normal();
  return [shared, shared + random.normal(), 2 + random.normal()].map(Math.fround);
});
const labels = rows.map(([x, y]) => Number(x * x + y + random.normal() > 1));
const lowerTriangle = (matrix) => matrix.to2DArray().flatMap((row, at) => row.slice(0, at + 1));

/** One rule with widths of 1 that wins every row. */
function loneRule(table, curved = 0, options = OPTIONS) {
  const system = new GaussianSystem(newRuleBase({ inputs: 3, curved, classes: 2 }), 1);
  table.forEach((row, at) => {
    const label = labels[at % labels.length];
    system.infer(Float32Array.from(row), 0);
    if (at === 0) system.grow(Float64Array.of(1, 1, 1), label, undefined, options);
    else system.assign(system.rules[0], label, options);
    system.fit(label, options);
  });
  return system.save().rules[0];
}

/** Classes x terms weights of ridge regression on one-hot targets, with each row weighted. */
function ridge(terms, penalty, strengths = terms.map(() => 1)) {
  const design = new Matrix(terms);
  const weighted = design.transpose().mulRowVector(strengths);
  const gram = weighted.mmul(design).add(Matrix.eye(design.columns).mul(penalty));
  const targets = new Matrix(labels.map((label) => [1 - label, label]));
  return solve(gram, weighted.mmul(targets)).transpose().to1DArray();
}

describe('inference', () => {
  const base = lineBase(flatRule(0, 1), flatRule(3, 0, { precision: [0.25] }));

  test('rules answer in proportion to their Gaussians', () => {
    const share = Math.exp(-2) / (Math.exp(-2) + Math.exp(-0.125));
    expect([...new GaussianSystem(base).outputsFor(Float32Array.of(2))]).toEqual(near([share, 1 - share]));
  });

  test('the nearest rule answers where every Gaussian has vanished', () => {
    expect([...new GaussianSystem(base).outputsFor(Float32Array.of(1e4))]).toEqual([0, 1]);
  });
});

describe('premises', () => {
  test('a rule has the mean and the covariance of the rows that it won, its first widths counting as one row', () => {
    const won = new Matrix(rows.slice(0, 40));
    const centred = won.clone().center('column');
    const covariance = centred.transpose().mmul(centred).add(Matrix.eye(3)).div(40);
    const { centre, precision, logVolume } = loneRule(rows.slice(0, 40));
    expect([...centre]).toEqual(near(won.mean('column')));
    expect([...precision]).toEqual(near(lowerTriangle(inverse(covariance))));
    expect(logVolume).toBeCloseTo(Math.log(determinant(covariance)) / 2, 6);
  });

  test('along a constant input a rule shrinks to the safety width and no further', () => {
    const constant = Array.from({ length: 20_000 }, (_, at) => [...rows[at % rows.length].slice(0, 2), 7]);
    const { precision } = loneRule(constant, 0, { ...OPTIONS, safetyWidth: 0.2 });
    expect(1 / Math.sqrt(precision[5])).toBeCloseTo(0.2, 2);
  });
});

describe('consequents', () => {
  test('one linear rule is ridge regression', () => {
    const terms = rows.map((row) => [1, ...row]);
    expect([...loneRule(rows).weights]).toEqual(near(ridge(terms, 0.01)));
  });

  test("one curved rule is ridge regression on Chebyshev's terms", () => {
    const terms = rows.map((row) => [1, ...row, ...row.slice(0, 2).map((x) => 2 * x * x - 1)]);
    expect([...loneRule(rows, 2).weights]).toEqual(near(ridge(terms, 0.01)));
  });

  test('each of two rules is ridge regression weighted by its share of the firing', () => {
    const system = new GaussianSystem(lineBase(...[-1, 1].map((at) => flatRule(at, 0, { weights: [0, 0, 0, 0] }))));
    rows.forEach(([x], at) => {
      system.infer(Float32Array.of(x), 0);
      system.fit(labels[at], OPTIONS);
    });
    const terms = rows.map(([x]) => [1, x]);
    for (const { centre, weights } of system.save().rules) {
      const shares = rows.map(([x]) => 1 / (1 + Math.exp(-2 * x * centre[0])));
      expect([...weights]).toEqual(near(ridge(terms, 1, shares)));
    }
  });

  test('weight decay takes decay times Omega times the weights, for each of the steps that it waited', () => {
    const [plain, decayed] = [0, 1e-4].map((decay) => loneRule(rows.slice(0, 64), 0, { ...OPTIONS, decay }));
    const design = new Matrix(rows.slice(0, 64).map((row) => [1, ...row]));
    const omega = inverse(design.transpose().mmul(design).add(Matrix.eye(4).mul(0.01)));
    const weights = Matrix.from1DArray(2, 4, [...plain.weights]);
    expect([...decayed.weights]).toEqual(near(Matrix.sub(weights, weights.mmul(omega).mul(64e-4)).to1DArray(), 9));
  });

  test("a new rule takes over its parent's consequent, and is no surer of it", () => {
    const system = new GaussianSystem(lineBase(flatRule(0, 0.8, { omega: [50, 10, 100] })), 2);
    system.infer(Float32Array.of(4), 0);
    system.grow(Float64Array.of(2), 1, system.rules[0], { ...OPTIONS, newRuleOmega: 1 });
    const [parent, child] = system.save().rules;
    expect(child.weights).toEqual(parent.weights);
    expect([...child.omega]).toEqual(near([50.5, 9.9, 100]));
    expect([...child.centre, ...child.precision, ...child.classCounts]).toEqual([4, 0.25, 0, 1]);
  });
});
