import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { labelsAllowed, newBudget } from '../../../src/core/protocol/labels/budget.js';
import { LabelSale } from '../../../src/core/protocol/labels/sale.js';
import { evaluateInMemory, plainSettings } from '../../../src/core/protocol/memory-source.js';
import { QUERY_STRATEGIES } from '../../../src/core/protocol/queries/index.js';
import { numericSchema } from '../../../src/core/schema.js';
import { mean, sampleDeviation } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';
import { MemoryBatch } from '../../../src/core/task.js';
import { numberedStream, purchasesOf, spy } from '../../support/spy.js';

const SCHEMA = numericSchema(1, ['a', 'b']);
const random = new Random(1, 'draw');
const FEATURES = Float32Array.from({ length: 20_000 }, () => random.uniform());
const takeFirstRows = (oracle) => oracle.ask(oracle.available().slice(0, oracle.remaining));

/** The rows that are bought, and by how many labels the purchases were ever ahead of the budget and behind it. */
function sell(request, { rows = 6000, scoreOf = (row) => FEATURES[row], buy = (oracle) => oracle.draw() } = {}) {
  const settings = plainSettings({ labels: new Int16Array(rows) }, request);
  const sale = new LabelSale(SCHEMA, settings, newBudget(), {});
  const sold = { bought: [], allowances: [], foretold: [], ahead: 0, behind: 0 };
  for (let start = 0, index = 0; start < rows; start += settings.batchSize, index++) {
    const size = Math.min(settings.batchSize, rows - start);
    const batch = new MemoryBatch(index, size, FEATURES.subarray(start, start + size));
    const due = { batch, labels: new Int16Array(size), places: start, recordIndex: index };
    const scores = new Float32Array(2 * size).map((_, at) => (at % 2) * scoreOf(start + (at >> 1)));
    sold.foretold.push(sale.nextAllowance(due.labels));
    const oracle = sale.open(due, scores);
    sold.allowances.push(oracle.remaining);
    for (const row of buy(oracle).rows) sold.bought.push(start + row);
    sale.close(due, oracle);
    const lead = sold.bought.length - labelsAllowed(settings.labels, start + size);
    sold.ahead = Math.max(sold.ahead, lead);
    sold.behind = Math.max(sold.behind, -lead);
  }
  return sold;
}

/** Over all periods up to 20 and all places in them: the largest distance from an even share, in standard deviations. */
function unevenness(rows) {
  let largest = 0;
  for (let period = 2; period <= 20; period++) {
    const counts = new Array(period).fill(0);
    for (const row of rows) counts[row % period]++;
    const even = rows.length / period;
    for (const count of counts) largest = Math.max(largest, Math.abs(count - even) / Math.sqrt(even));
  }
  return largest;
}

const requests = fc.record({
  batchSize: fc.oneof(fc.integer({ min: 1, max: 5 }), fc.integer({ min: 6, max: 300 })),
  labels: fc.oneof(
    fc.constantFrom(0.05, 0.1, 0.2, 0.25, 1 / 3, 0.5, 0.75, 0.9),
    fc.double({ min: 0.05, max: 1, noNaN: true }),
  ),
  seed: fc.nat(1000),
});

describe('the random draw', () => {
  test('is uniform over positions modulo any small period, and within one label under the budget', () => {
    const property = fc.property(requests, (request) => {
      const { bought, allowances, foretold, ahead, behind } = sell(request);
      expect(unevenness(bought)).toBeLessThan(4.5);
      expect(ahead).toBe(0);
      expect(behind).toBeLessThanOrEqual(1);
      expect(foretold).toEqual(allowances);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  test.each([
    [0.3, 1],
    [0.85, 1],
    [0.25, 3],
  ])(
    'gives each single row the chance %f in batches of %i, once a few labels have been earned',
    (labels, batchSize) => {
      const [seeds, counts] = [1000, new Array(42).fill(0)];
      for (let seed = 0; seed < seeds; seed++) {
        for (const row of sell({ labels, batchSize, seed }, { rows: counts.length }).bought) counts[row]++;
      }
      const deviation = Math.sqrt((labels * (1 - labels)) / seeds);
      for (const count of counts.slice(21)) expect(Math.abs(count / seeds - labels)).toBeLessThan(3.5 * deviation);
    },
  );

  test('has irregular gaps', () => {
    const { bought } = sell({ labels: 0.1, batchSize: 1 });
    const gaps = bought.slice(1).map((row, at) => row - bought[at]);
    // The difference of two uniform places in neighbouring tens has the variance 2 x 99 / 12.
    expect(mean(gaps)).toBeCloseTo(10, 1);
    expect(sampleDeviation(gaps)).toBeCloseTo(Math.sqrt(16.5), 0);
  });

  test('holds nothing back from batches that earn whole labels, or many', () => {
    expect(sell({ labels: 0.29, batchSize: 100 }, { rows: 450 }).allowances).toEqual([29, 29, 29, 29, 14]);
    expect(sell({ labels: 0.25, batchSize: 1001 }, { rows: 4004 }).allowances).toEqual([250, 250, 250, 251]);
  });

  test('gives a learner that chooses its own rows no periodic allowance either', () => {
    expect(unevenness(sell({ labels: 0.1, batchSize: 1 }, { buy: takeFirstRows }).bought)).toBeLessThan(4.5);
  });

  test.each([
    { labels: 0.1, batchSize: 1, delayRows: 7 },
    { labels: 0.1, batchSize: 2, delay: 3, warmup: 5 },
    { labelsPerBatch: 1, batchSize: 10 },
  ])('is uniform with %o', async (request) => {
    const learner = spy();
    await evaluateInMemory(numberedStream(Array(4000).fill(0)), learner, request);
    expect(unevenness(purchasesOf(learner).flat())).toBeLessThan(4.5);
  });
});

describe.each(Object.keys(QUERY_STRATEGIES))('%s', (query) => {
  const SCORES = {
    varied: undefined,
    tied: () => 0,
    rising: (row) => 1.01 ** row,
    'rising in steps': (row) => row >> 6,
  };

  test.each(Object.keys(SCORES))('favours no position, and spends nearly all of the budget, on %s margins', (name) => {
    for (const batchSize of [1, 5, 100]) {
      const { bought, ahead } = sell({ query, labels: 0.1, batchSize }, { rows: 3000, scoreOf: SCORES[name] });
      // Where margins rise, the first rows of a batch really are the least certain.
      if (batchSize === 1 || !name.startsWith('rising')) expect(unevenness(bought)).toBeLessThan(4.5);
      expect(ahead).toBe(0);
      expect(bought.length).toBeGreaterThanOrEqual(0.95 * 300);
    }
  });
});
