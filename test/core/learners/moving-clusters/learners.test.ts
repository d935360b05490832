import { expect, test } from 'vitest';
import { coreRows, spreadLabels } from '../../../../src/core/learners/moving-clusters/baselines/amanda.js';
import { movingClusterLearners } from '../../../../src/core/learners/moving-clusters/index.js';
import { RowFit } from '../../../../src/core/learners/moving-clusters/tracking/mixture.js';
import {
  addNote,
  forgetBefore,
  newNotes,
  noteOf,
} from '../../../../src/core/learners/moving-clusters/tracking/notes.js';
import { builtInLearner } from '../../../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { concatenate } from '../../../../src/core/support/arrays.js';
import { findGenerator } from '../../../../src/data/generators/index.js';

function streamOf(name) {
  const { schema, blocks } = findGenerator(name);
  const all = [...blocks(1)];
  return {
    schema,
    features: concatenate(all.map(({ features }) => features)),
    labels: concatenate(all.map(({ labels }) => labels)),
  };
}

/** The wrapper is around naive Bayes, which is quick and forgets nothing. */
async function accuracy(name, stream, request = {}) {
  const found = movingClusterLearners.find((learner) => learner.name === name) ?? builtInLearner(name);
  const definition = found.wrap?.(builtInLearner('naive-bayes')) ?? found;
  const learner = await definition.create(stream.schema, resolveOptions(name, definition.options), 1);
  const settings = { warmup: 400, batchSize: 100, labels: 0, ...request };
  return (await evaluateInMemory(stream, learner, settings)).summary.accuracy;
}

// Centres that are 6 deviations apart allow 99.7% or more.
test.each(['translate', 'rotate'].flatMap((motion) => movingClusterLearners.map(({ name }) => [name, motion])))(
  '%s follows clusters that %s after the labels have stopped',
  async (name, motion) => {
    const stream = streamOf(`clusters:rows=8000,gap=6,classes=3,motion=${motion}`);
    expect(await accuracy('naive-bayes', stream)).toBeLessThan(0.55);
    expect(await accuracy(name, stream)).toBeGreaterThan(0.95);
  },
);

test.each([{ batchSize: 1 }, { labels: 0.05, delayRows: 2500 }, { labels: 0.002 }])(
  'the tracker follows them with %j too',
  async (request) => {
    expect(
      await accuracy('cluster-tracking', streamOf('clusters:rows=8000,gap=6,motion=rotate'), request),
    ).toBeGreaterThan(0.9);
  },
);

test('the tracker skips missing values', async () => {
  const stream = streamOf('clusters:rows=8000,gap=8');
  const features = stream.features.map((value, at) => (at % 7 === 0 ? Number.NaN : value));
  expect(await accuracy('cluster-tracking', { ...stream, features })).toBeGreaterThan(0.95);
});

test('labels put the tracker right when the clusters swap their classes', async () => {
  const stream = streamOf('clusters:rows=8000,gap=6,drift=abrupt,drifts=1');
  expect(await accuracy('cluster-tracking', stream, { labels: 0.1 })).toBeGreaterThan(0.9);
});

test.each(['sea:rows=8000', 'agrawal:rows=8000', 'stagger:rows=3000'])(
  'on %s, whose classes are no clusters, the wrapper scores as its base does',
  async (name) => {
    for (const labels of [0, 0.05]) {
      const [own, base] = [
        await accuracy('cluster-tracking', streamOf(name), { labels }),
        await accuracy('naive-bayes', streamOf(name), { labels }),
      ];
      expect(own).toBeGreaterThan(base - 0.01);
    }
  },
);

test.each([2, 20])("a row's fit is that of Student's t, over those of %i inputs that it has", (size) => {
  const firstOf = (a, b, rest) =>
    Float64Array.from({ length: 2 * size }, (_, cell) => (cell === 0 ? a : cell === size ? b : rest));
  const [shares, weights] = [Float64Array.of(0.25, 0.75), Float64Array.of(1, 1)];
  const fit = new RowFit({ size, shares, weights, means: firstOf(0, 3, 0), variances: firstOf(1, 4, 9) });
  const row = new Float32Array(size).fill(Number.NaN).with(0, 1);
  fit.fit(row, 0);
  expect(fit.gainOver(firstOf(1, 1, 0), row, 0)).toBeCloseTo(-3 * Math.log(1.2), 12);
  expect(fit.likelihood()).toBeCloseTo(Math.log((0.25 + 0.75 / 2) * 1.2 ** -3), 12);
  expect([...fit.chances, ...fit.pulls, fit.misfit()]).toEqual(
    [0.4, 0.6, 1, 1, 0].map((value) => expect.closeTo(value, 12)),
  );
});

test('notes are found by their row, however the ring has grown', () => {
  const notes = newNotes(5);
  for (let row = 5; row < 300; row++) {
    addNote(notes, row, 1, 2);
    forgetBefore(notes, row >> 1);
  }
  expect([148, 149, 222, 299, 300].map((row) => noteOf(notes, row)?.group)).toEqual([
    undefined,
    149,
    222,
    299,
    undefined,
  ]);
});

test("AMANDA keeps each class's densest rows, and a stray label takes the class of its cluster", () => {
  const values = Float32Array.of(0, 0.1, 0.25, 0.3, 3, 10, 10.1, 10.2, 10.3, 14);
  const pool = { values, size: 1, labels: Int16Array.of(0, 0, 0, 0, 0, 1, 1, 1, 1, 1) };
  expect(coreRows(pool, 0.6, 0.5).toSorted()).toEqual([0, 1, 2, 3, 5, 6, 7, 8]);
  expect(spreadLabels({ ...pool, labels: pool.labels.with(2, 1) }, [...values.keys()], 4)).toEqual(pool.labels);
});
