import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import {
  coverageGains,
  coverWith,
  lowerNearest,
  measurePool,
  pickByCoverage,
} from '../../../src/kernels/distances/coverage.js';
import { distance, total } from '../../core/distances/plain.js';

const random = new Random(1, 'pool');
const draw = (count) => Array.from({ length: count }, () => [0, 1, 2].map(() => Math.fround(random.normal())));
const embedded = (rows) => ({
  count: rows.length,
  dimensions: 3,
  values: Float32Array.from(rows.flatMap((row) => [...row, ...Array(13).fill(0)])),
});

const [rows, labelled, outside] = [draw(45), draw(3), draw(5)];
const uncertainties = Float32Array.from(rows, () => random.uniform());
const radius = (0.7 * total(rows.flatMap((a) => rows.map((b) => distance(a, b))))) / rows.length ** 2;
const similarity = (a, b) => Math.exp(-((distance(a, b) / radius) ** 2));

function plainGain(candidate, known) {
  const coveredAt = (row) => Math.max(...known.map((other) => similarity(row, other)));
  return total(rows.map((row, at) => uncertainties[at] * Math.max(0, similarity(row, candidate) - coveredAt(row))));
}

function measured() {
  const nearest = new Float32Array(rows.length).fill(Number.POSITIVE_INFINITY);
  lowerNearest(embedded(rows), embedded(labelled), nearest);
  return measurePool({ rows: embedded(rows), uncertainties, nearest, radiusShare: 0.7 });
}

test('the picks are those of a plain greedy search among the rows on offer', () => {
  const expected = [];
  while (expected.length < 12) {
    const known = [...labelled, ...expected.map((at) => rows[at])];
    const gains = rows.slice(0, 30).map((row) => plainGain(row, known));
    expected.push(gains.indexOf(Math.max(...gains)));
  }
  expect([...pickByCoverage(measured(), 12, 30)]).toEqual(expected);
});

test('a row from outside gains what the formula says, also once another has been bought', () => {
  const pool = coverWith(measured(), embedded(outside.slice(0, 1)));
  const expected = outside.map((row) => expect.closeTo(plainGain(row, [...labelled, outside[0]]), 3));
  expect(coverageGains(pool, embedded(outside))).toEqual(expected);
});
