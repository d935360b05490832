import { expect, test } from 'vitest';
import { Random } from '../../../src/core/support/random.js';
import { partitionRanges } from '../../../src/core/task.js';
import { LabelDraw } from '../../../src/kernels/labels/draw.js';

test.each([
  { rows: 1, unlabelledEvery: 9, count: 1 },
  { rows: 64, unlabelledEvery: 99, count: 64 },
  { rows: 1001, unlabelledEvery: 20, count: 300 },
  { rows: 1001, unlabelledEvery: 2, count: 0 },
  { rows: 70_000, unlabelledEvery: 50_000, count: 17_500 },
])('a draw picks the first rows of a plain shuffle of the labelled rows: %j', ({ rows, unlabelledEvery, count }) => {
  const labels = Int16Array.from({ length: rows }, (_, row) => ((row + 1) % unlabelledEvery === 0 ? -1 : row % 5));
  const labelled = Uint32Array.from(labels.keys()).filter((row) => labels[row] >= 0);
  const expected = [...new Random(3, 'labels').shuffle(labelled).slice(0, count).sort()];

  const draw = new LabelDraw(rows, count);
  draw.labels.set(labels);
  draw.draw(new Random(3, 'labels'));
  const parts = partitionRanges(rows, 7).map((part) => ({ start: part.start, drawn: draw.drawnIn(part) }));
  expect(parts.flatMap(({ start, drawn }) => [...drawn.rows].map((row) => start + row))).toEqual(expected);
  expect(parts.flatMap(({ drawn }) => [...drawn.labels])).toEqual(expected.map((row) => labels[row]));
});
