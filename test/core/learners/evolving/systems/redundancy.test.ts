import { covariance, EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { assess } from '../../../../../src/core/learners/evolving/chunks/chunk.js';
import { mici, redundantModel } from '../../../../../src/core/learners/evolving/systems/redundancy.js';
import { Random } from '../../../../../src/core/support/random.js';

const ROWS = 200;
const random = new Random(1, 'outputs');
const draw = () => Float32Array.from({ length: ROWS }, () => random.uniform());
const [first, second] = [draw(), draw()];
const labels = Uint16Array.from(first, (value) => Number(value > 0.5));
const model = (values, truth = labels) => assess(Float32Array.from([...values].flatMap((v) => [1 - v, v])), truth);

test('MICI is the smaller eigenvalue of the covariance matrix', () => {
  const mixed = first.map((value, at) => value + second[at] / 2);
  const { realEigenvalues } = new EigenvalueDecomposition(covariance(new Matrix([[...first], [...mixed]]).transpose()));
  expect(mici(first, mixed, 0, 1)).toBeCloseTo((Math.min(...realEigenvalues) * (ROWS - 1)) / ROWS, 9);
});

test('of two models that are linear functions of each other, the less accurate is redundant', () => {
  const [good, poor, other] = [first, first.map((value) => 0.4 + value / 5), second].map((values) => model(values));
  expect(redundantModel([good, other, poor], labels, 0.005)).toBe(2);
  expect(redundantModel([poor, other, good], labels, 0.005)).toBe(0);
  expect(redundantModel([good, other], labels, 0.005)).toBeUndefined();
});

test('rows of one class make no model redundant', () => {
  const same = new Uint16Array(ROWS);
  const flat = [first, second].map((values) => values.map((value) => value / 100));
  expect(redundantModel([model(flat[0], same), model(flat[1], same)], same, 0.005)).toBeUndefined();
});
