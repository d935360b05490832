// The corrections of rows in order, in plain float64, as docs/methods/corrections.md states them.
import { Matrix, solve } from 'ml-matrix';

const dot = (first, second) => first.reduce((sum, value, at) => sum + value * second[at], 0);
const zeros = (length) => Array(length).fill(0);

function softmax(scores) {
  const powers = scores.map((score) => Math.exp(score - Math.max(...scores)));
  return powers.map((power) => power / powers.reduce((sum, value) => sum + value));
}

export function plainCorrections(classes, numbers, counted, start) {
  const inputs = 6 + counted;
  let weights = [start.base, start.tokens, ...zeros(inputs - 2)];
  let curvature = Matrix.zeros(inputs, inputs);
  let gate = start.gate;
  const columns = Array.from({ length: numbers }, () => ({ total: 0, rows: 0, sizes: [0, 0], sizeRows: 0 }));
  const [changes, squares] = [0, 0].map(() => Array.from({ length: classes }, () => zeros(2 * numbers)));
  const residuals = [1, 8, 64].map((rows) => ({ kept: 2 ** (-1 / rows), count: 0, sums: zeros(classes) }));
  const counts = new Map();
  const countsOf = (cell) => counts.get(cell) ?? { observed: zeros(classes), expected: zeros(classes) };
  const stacked = (lines) =>
    softmax(
      lines[0].map((_, k) =>
        dot(
          weights,
          lines.map((line) => line[k]),
        ),
      ),
    );

  function differencesOf(column, value) {
    if (Number.isNaN(value)) return [0, 0];
    const both = column.rows > 0 ? [value - column.previous, value - column.total / column.rows] : [0, 0];
    column.sizes = column.sizes.map((size, at) => 0.995 * size + Math.abs(both[at]));
    column.sizeRows = 0.995 * column.sizeRows + 1;
    Object.assign(column, {
      previous: value,
      total: (31 / 32) * column.total + value,
      rows: (31 / 32) * column.rows + 1,
    });
    return both.map((difference, at) => Math.asinh(difference / (column.sizes[at] / column.sizeRows)) || 0);
  }

  function arrive({ base, tokenScores, values, cells }) {
    const differences = columns.flatMap((column, at) => differencesOf(column, values[at]));
    for (const one of residuals)
      Object.assign(one, { count: one.count * one.kept, sums: one.sums.map((sum) => sum * one.kept) });
    const lines = [
      base.map((probability) => Math.log(probability + 0.002 / classes)),
      tokenScores,
      ...cells
        .map(countsOf)
        .map(({ observed, expected }) => observed.map((seen, k) => Math.log((seen + 0.5) / (expected[k] + 0.5)))),
      changes.map((line) => dot(line, differences)),
      ...residuals.map(({ count, sums }) => sums.map((sum) => (2 * sum) / (count + 1))),
    ];
    const first = stacked(lines);
    const share = 1 / (1 + Math.exp(-gate));
    return { base, cells, differences, lines, first, scores: base.map((p, k) => (1 - share) * p + share * first[k]) };
  }

  function learn({ base, cells, differences, lines, first }, label, weight, age) {
    const hot = base.map((_, k) => +(k === label));
    gate = Math.max(-5, Math.min(5, gate + 0.1 * weight * Math.log((first[label] + 0.001) / (base[label] + 0.001))));
    const now = stacked(lines);
    const centred = lines.map((line) => line.map((value) => value - dot(now, line)));
    const slopes = centred.map((line) => line[label]);
    const added = centred.map((one, a) =>
      centred.map(
        (other, b) =>
          dot(
            now,
            one.map((value, k) => value * other[k]),
          ) +
          slopes[a] * slopes[b],
      ),
    );
    curvature = curvature.mul(0.9999).add(new Matrix(added).mul(weight / 2));
    const step = solve(Matrix.eye(inputs).mul(30).add(curvature), Matrix.columnVector(slopes));
    weights = weights.map((value, at) => value + weight * step.get(at, 0));

    for (const cell of cells.filter((one) => one !== null)) {
      const { observed, expected } = countsOf(cell);
      const add = (old, further) => old.map((count, k) => 0.995 * count + weight * further[k]);
      counts.set(cell, { observed: add(observed, hot), expected: add(expected, base) });
    }
    softmax(changes.map((line, k) => lines[0][k] + dot(line, differences))).forEach((probability, k) => {
      differences.forEach((difference, at) => {
        const gradient = weight * (probability - hot[k]) * difference;
        squares[k][at] += gradient ** 2;
        changes[k][at] -= ((0.6 / Math.sqrt(2 * numbers)) * gradient) / Math.sqrt(1 + squares[k][at]);
      });
    });
    for (const one of residuals) {
      one.count += weight * one.kept ** age;
      one.sums = one.sums.map((sum, k) => sum + weight * one.kept ** age * (hot[k] - base[k]));
    }
  }

  return { arrive, learn };
}
