import { describe, expect, test } from 'vitest';
import { newScaler } from '../../../src/core/features/scaler.js';
import { StandardisedView } from '../../../src/core/features/standardised.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../src/core/schema.js';
import { mean } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';
import { pack, unpack } from '../../../src/core/support/snapshot.js';
import { MemoryBatch } from '../../../src/core/task.js';
import { describeWith, shared } from '../../support/available.js';
import { workspace } from '../../support/cli.js';
import { learnerFor } from '../../support/generated.js';

const SCHEMA = numericSchema(1, ['a', 'b']);

/** One column, from each row's number and a standard normal value. */
function column(rows, valueAt) {
  const random = new Random(1, 'column');
  return Float32Array.from({ length: rows }, (_, row) => valueAt(row, random.normal()));
}

async function scale(values, batchSize, { method = 'robust', restores = false } = {}) {
  let scaler = newScaler(SCHEMA);
  let scaling = new StandardisedView(SCHEMA, method, scaler);
  const rescalings = [];
  for (let start = 0; start < values.length; start += batchSize) {
    const rows = values.subarray(start, start + batchSize);
    const rescaling = await scaling.update(new MemoryBatch(start / batchSize, rows.length, rows));
    if (rescaling && start >= 1000) rescalings.push(rescaling);
    if (!restores) continue;
    scaler = unpack(1, pack(1, scaler));
    scaling = new StandardisedView(SCHEMA, method, scaler);
  }
  return { mean: scaling.encoding.means[0], deviation: 1 / scaling.encoding.scales[0], rescalings };
}

function expectScaling(found, mean, deviation, rescalings = []) {
  expect(Math.abs(found.mean - mean) / deviation).toBeLessThan(0.2);
  expect(Math.abs(found.deviation / deviation - 1)).toBeLessThan(0.2);
  expect(found.rescalings).toEqual(rescalings);
}

describe.each([1, 50, 3000])('in batches of %i', (batchSize) => {
  test('clean data is scaled as by its plain mean and deviation', async () => {
    const values = column(9000, (_, normal) => 20 + 3 * normal);
    expect(await scale(values, batchSize)).toEqual(await scale(values, batchSize, { method: 'frozen' }));
  });

  test.each([
    ['in the first row', { 0: -9999 }],
    ['of many sizes', { 3: 99, 5: 999, 40: 9999, 700: 1e30, 701: -1e6 }],
    ['after the warm-up', { 4000: 1e9, 4001: 1e9, 8000: -1e9 }],
  ])('outliers %s are left out', async (_where, outliers) => {
    expectScaling(
      await scale(
        column(9000, (row, normal) => outliers[row] ?? 20 + 3 * normal),
        batchSize,
      ),
      20,
      3,
    );
  });

  test.each([
    ['0', () => 0, 0, 1e-4],
    ['0', () => 0, 5000, 10],
    ['missing', () => Number.NaN, 70, 0.01],
    ['7 but for one outlier', (row) => (row === 9 ? -9999 : 7), 7, 0.1],
  ])('a column that was %s is scaled once it varies', async (_what, early, mean, deviation) => {
    const values = column(15_000, (row, normal) => (row < 3500 ? early(row) : mean + deviation * normal));
    expectScaling(await scale(values, batchSize), mean, deviation);
  });

  test('a rare flag in a tiny unit is scaled once it appears', async () => {
    const found = await scale(
      column(15_000, (row, normal) => (row > 3500 && normal > 1 ? 1e-6 : 0)),
      batchSize,
    );
    expect(found.mean).toBe(0);
    expect(1e-6 / found.deviation).toBeCloseTo(1);
  });

  test.each([
    ['grows', 0, 10],
    ['shrinks', 0, 0.05],
    ['moves far', 100, 1],
    ['changes its unit', 5000, 1000],
  ])('a column that %s for good is scaled anew, once', async (_how, mean, deviation) => {
    const values = column(18_000, (row, normal) => (row < 6000 ? normal : mean + deviation * normal));
    expectScaling(await scale(values, batchSize), mean, deviation, [{ moves: [], jumps: [0] }]);
  });

  test('a steady trend is followed without a jump', async () => {
    const { mean, deviation, rescalings } = await scale(
      column(18_000, (row, normal) => row / 200 + normal),
      batchSize,
    );
    expect(Math.abs(90 - mean) / deviation).toBeLessThan(3);
    expect(rescalings.flatMap(({ jumps }) => jumps)).toEqual([]);
  });

  test('a short flood does not move the scaling', async () => {
    const values = column(12_000, (row, normal) => (row >= 6020 && row < 6400 ? 3000 + 1000 * normal : normal));
    expectScaling(await scale(values, batchSize), 0, 1);
  });
});

test('a flood of nearly equal rows moves no column, however long it lasts', async () => {
  const schema = numericSchema(4, ['a', 'b']);
  const view = new StandardisedView(schema, 'robust', newScaler(schema));
  const feed = (valueAt) =>
    view.update(
      new MemoryBatch(
        0,
        1000,
        column(4000, (cell, normal) => valueAt(cell % 4, normal)),
      ),
    );
  await feed((_, normal) => normal);
  const { encoding } = view;
  for (let batch = 0; batch < 10; batch++) await feed((at, normal) => (at < 2 ? 0 : 50 + normal));
  expect(view.encoding).toBe(encoding);
});

test('a column that has been constant gives the same input in any unit', async () => {
  const view = new StandardisedView(SCHEMA, 'robust', newScaler(SCHEMA));
  await view.update(new MemoryBatch(0, 1000, new Float32Array(1000)));
  expect([...view.rows(Float32Array.of(0, 1e-6, 1e6, -3, Number.NaN))]).toEqual([0, 1, 1, -1, 0]);
});

test('frozen scaling never moves', async () => {
  const values = column(9000, (row, normal) => (row < 1000 ? normal : 100 + normal));
  expectScaling(await scale(values, 100, { method: 'frozen' }), 0, 1);
});

test('frozen scaling takes an outlier as it is', async () => {
  const { mean } = await scale(
    column(2000, (row) => (row === 5 ? 1000 : 0)),
    500,
    { method: 'frozen' },
  );
  expect(mean).toBe(1);
});

test('going on from a snapshot after every batch changes nothing', async () => {
  const values = column(9000, (row, normal) => (row < 1500 ? 0 : normal * (row < 5000 ? 1 : 100)));
  const unbroken = await scale(values, 30);
  expect(unbroken.rescalings).toHaveLength(1);
  expect(await scale(values, 30, { restores: true })).toEqual(unbroken);
});

test('after the warm-up, a large batch is sampled without a task or a whole read', async () => {
  const scaling = new StandardisedView(SCHEMA, 'robust', newScaler(SCHEMA));
  await scaling.update(
    new MemoryBatch(
      0,
      1000,
      column(1000, (_, normal) => normal),
    ),
  );
  let rowsRead = 0;
  const readRows = (_start, rows) => {
    rowsRead += rows;
    return new Float32Array(rows);
  };
  expect(scaling.update({ index: 1, rows: 100_000, readRows })).toBeUndefined();
  expect(rowsRead).toBe(128);
});

const STANDARDISED = LEARNERS.filter(({ view, wrap }) => view === 'standardised' && !wrap).map(({ name }) => name);

describe.each(STANDARDISED)('%s learns a threshold', (name) => {
  const clean = column(4000, (_, normal) => 5 + normal);
  const labels = Int16Array.from(clean, (value) => +(value > 5));
  const lastAccuracy = async (features) => {
    const stream = { schema: SCHEMA, features, labels };
    const { batches } = await evaluateInMemory(stream, await learnerFor(stream, name), { batchSize: 100 });
    return mean(batches.slice(-10).map(({ accuracy }) => accuracy));
  };

  test('despite an early outlier', async () => {
    expect(await lastAccuracy(clean.with(5, -9999))).toBeGreaterThan(0.95);
  });

  test('after a change of unit', async () => {
    expect(await lastAccuracy(clean.map((value, row) => (row < 1500 ? value : 1000 * value)))).toBeGreaterThan(0.9);
  });
});

describeWith(shared('inputs'), 'on the awkward inputs', () => {
  test.each([
    ['early-outlier.csv', 50, 0.97],
    ['wakes-late.csv', 100, 0.925],
    ['moving-scale.csv', 200, 0.93],
  ])('wescatternet scores %s in batches of %i above %f', async (file, batchSize, least) => {
    const { runs } = await workspace().json(['run', shared('inputs', file), '--labels', 1, '--batch-size', batchSize]);
    expect(runs[0].summary.accuracy).toBeGreaterThanOrEqual(least);
  });
});

test('a column that was learned as a rare flag keeps its scaling through a run of that flag', async () => {
  const values = column(9000, (row, normal) =>
    row % 300 === 7 || (row > 4000 && row < 4600) ? 0.1 + 0.02 * normal : 1,
  );
  expect(await scale(values, 100)).toEqual(await scale(values, 100, { method: 'frozen' }));
});
