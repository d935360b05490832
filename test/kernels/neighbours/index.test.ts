import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import {
  FEATURE_KINDS,
  nearestRows,
  neighbourVotes,
  newStoredRows,
  storeRow,
} from '../../../src/kernels/neighbours/index.js';

const { nominal, scaledByRange, unscaled } = FEATURE_KINDS;

function store(kinds, rows) {
  const stored = { ...newStoredRows(Uint8Array.from(kinds), rows.length + 3), rows: rows.length };
  for (const [at, row] of rows.entries()) storeRow(stored, at, Float32Array.from(row), 0);
  return stored;
}

function plainDistances(kinds, rows, query) {
  const distances = rows.map(() => 0);
  kinds.forEach((kind, feature) => {
    const known = rows.map((row) => row[feature]).filter(Number.isFinite);
    const [low, range] = [Math.min(...known), Math.max(...known) - Math.min(...known)];
    const scaled = (value) =>
      kind === unscaled || Number.isNaN(value) ? value : range > 0 ? (value - low) / range : 0;
    rows.forEach((row, at) => {
      const present = [row[feature], query[feature]].map(scaled).filter(Number.isFinite);
      const gaps = [1, Math.max(present[0], 1 - present[0]), present[0] - present[1]];
      distances[at] += kind === nominal ? +(row[feature] !== query[feature]) : gaps[present.length] ** 2;
    });
  });
  return distances;
}

function plainVotes(distances, labels, k) {
  const limit = distances.toSorted((a, b) => a - b)[Math.min(k, labels.length) - 1];
  const voters = labels.filter((_, at) => distances[at] <= limit);
  return [0, 1, 2].map((label) => Math.fround(voters.filter((voter) => voter === label).length / voters.length));
}

// Whole numbers in a range of 8 keep float32 exact, so the many ties are the same in both versions.
test.each([
  [1, 3, 0],
  [2, 1, 0],
  [31, 10, 0.2],
  [33, 32, 0],
  [200, 10, 0],
  [200, 40, 0.2],
  [300, 300, 0.1],
])('votes among %i rows with k = %i and a fraction %f missing equal a plain search', (count, k, missing) => {
  const random = new Random(count, 'neighbours', k);
  const kinds = [scaledByRange, nominal, scaledByRange, scaledByRange, nominal];
  const draw = (values) =>
    [0, 1, 2, 3, 4].map((at) => (random.uniform() < missing ? Number.NaN : at === 3 ? 5 : random.below(values)));
  const rows = [[0, 0, 0, 5, 0], [8, 1, 8, 5, 1], ...Array.from({ length: count }, () => draw(9))].slice(0, count);
  const labels = rows.map(() => random.below(3));
  const queries = Array.from({ length: 40 }, () => draw(12));
  const votes = neighbourVotes(store(kinds, rows), Uint16Array.from(labels), 3, k, Float32Array.from(queries.flat()));
  expect([...votes]).toEqual(queries.flatMap((query) => plainVotes(plainDistances(kinds, rows, query), labels, k)));
});

test('the nearest row is that of a plain search, over more queries than fit in one piece', () => {
  const random = new Random(1, 'nearest');
  const kinds = Array(5).fill(unscaled);
  const [rows, queries] = [70, 1700].map((length) =>
    Array.from({ length }, () => kinds.map(() => random.below(7) - 3)),
  );
  const found = nearestRows(store(kinds, rows), Float32Array.from(queries.flat()));
  const all = queries.map((query) => plainDistances(kinds, rows, query));
  expect([...found.distances]).toEqual(all.map((distances) => Math.min(...distances)));
  expect([...found.rows]).toEqual(all.map((distances) => distances.indexOf(Math.min(...distances))));
});
