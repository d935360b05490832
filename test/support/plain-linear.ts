import { Matrix } from 'ml-matrix';
import { expect } from 'vitest';
import { encodingOf } from '../../src/core/features/encoding.js';
import { Random } from '../../src/core/support/random.js';
import { EncodedRows } from '../../src/kernels/linear/encoded-rows.js';
import { newRuleHeap } from '../../src/kernels/wescatternet/kernels.js';

export const dot = (left, right) => left.reduce((total, value, at) => total + value * right[at], 0);
export const total = (values) => values.reduce((sum, value) => sum + value, 0);

export function expectClose(actual, expected, tolerance) {
  expect(actual).toHaveLength(expected.length);
  expect(Math.max(0, ...expected.map((value, at) => Math.abs(actual[at] - value)))).toBeLessThan(tolerance);
}

/** Sizes on both sides of each vector width, with and without nominal features. */
export const SHAPES = [
  { numeric: 1, categories: [], classes: 2, rules: 1 },
  { numeric: 7, categories: [], classes: 3, rules: 4 },
  { numeric: 8, categories: [3], classes: 2, rules: 5 },
  { numeric: 0, categories: [2, 5], classes: 5, rules: 3 },
  { numeric: 13, categories: [4, 2], classes: 3, rules: 9 },
  { numeric: 4, categories: [45, 3], classes: 2, rules: 2 },
];

export const sourceOf = (values, width) => ({
  read: (target, start, count) => target.set(values.subarray(start * width, (start + count) * width)),
});

/** Random rows with gaps and outliers, encoded by the kernel (`rows`) and by hand (`inputs`), with labels and rules. */
export function problem({ numeric, categories, classes, rules }, count) {
  const random = new Random(1, 'problem');
  const features = [
    ...categories.map((size) => ({ kind: 'nominal', categories: Array(size).fill('') })),
    ...Array(numeric).fill({ kind: 'numeric' }),
  ];
  const cell = (feature) => {
    if (random.below(30) === 0) return Number.NaN;
    if (feature.kind === 'nominal') return random.below(feature.categories.length);
    return Math.fround(3 + random.normal() * (random.below(30) === 0 ? 40 : 2));
  };
  const raw = Array.from({ length: count }, () => features.map(cell));
  const inputs = raw.map((row) => [
    ...row.slice(categories.length).map((value) => Math.max(-5, Math.min(5, (value - 3) / 2 || 0))),
    1,
    ...categories.flatMap((size, column) => Array.from({ length: size }, (_, category) => +(row[column] === category))),
  ]);
  const encoding = encodingOf({ features }, { means: features.map(() => 3), scales: features.map(() => 0.5) });
  const rows = new EncodedRows(newRuleHeap(), encoding, count);
  const values = Float32Array.from(raw.flat());
  rows.encode(values, 0, count);
  const plane = () => inputs[0].map(() => random.normal() / 4);
  return {
    rows,
    encoding,
    features: values,
    source: sourceOf(values, features.length),
    inputs,
    labels: Uint16Array.from(inputs, () => random.below(classes)),
    planes: Array.from({ length: rules }, () => Array.from({ length: classes }, plane)),
  };
}

/** Equations 1 to 3 for one row. `planes` is rules x classes x inputs. */
export function infer(planes, input, signals, gamma) {
  const memberships = signals.map((signal, label) => {
    const distances = planes.map(
      (rule) => Math.abs(signal - dot(rule[label], input)) / Math.sqrt(1 + dot(rule[label], rule[label])),
    );
    return distances.map((distance) => Math.exp((-gamma * distance) / Math.max(1e-30, ...distances)));
  });
  return {
    scores: memberships.map(
      (own, label) =>
        dot(
          own,
          planes.map((rule) => dot(rule[label], input)),
        ) / total(own),
    ),
    firing: planes.map((_, rule) => total(memberships.map((own) => own[rule])) / signals.length),
  };
}

export const oneHot = (label, classes) => Array.from({ length: classes }, (_, other) => +(other === label));

/** One step of weighted recursive least squares as textbooks give it. */
export function textbookStep({ planes, omega }, input, target, weight) {
  const direction = omega.mmul(Matrix.columnVector(input));
  const gain = Matrix.div(direction, 1 / weight + dot(input, direction.to1DArray()));
  return {
    planes: planes.map((plane, label) =>
      plane.map((value, at) => value + gain.get(at, 0) * (target[label] - dot(plane, input))),
    ),
    omega: Matrix.sub(omega, gain.mmul(direction.transpose())),
  };
}
