import { describe, expect, test } from 'vitest';
import { WAITING_BYTES, WaitingRows } from '../../../../src/core/learners/boost/corrections/waiting-rows.js';
import { builtInLearner } from '../../../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { workspace } from '../../../support/cli.js';

const SMALL = { rounds: 10, windows: 0, distanceMembers: false };

/** A price that is drawn afresh for each row, on a level that wanders. `labelOf` gets it and the one before. */
function prices(rows, labelOf) {
  const random = new Random(1, 'prices');
  let level = 0;
  const features = new Float32Array(rows).map(() => {
    level += random.normal();
    return level + 0.3 * random.normal();
  });
  const labels = Int16Array.from(features, (price, row) => +labelOf(price, features[row - 1], random));
  return { schema: numericSchema(1, ['down', 'up']), features, labels };
}

const rising = (rows) => prices(rows, (price, previous) => price > previous);

async function run(stream, options, protocol) {
  const boost = builtInLearner('boost');
  const learner = await boost.create(
    stream.schema,
    resolveOptions('boost', boost.options, { ...SMALL, ...options }),
    1,
  );
  return { learner, ...(await evaluateInMemory(stream, learner, { batchSize: 200, ...protocol })) };
}

describe('the change model', () => {
  test.each([{}, { delay: 3 }, { delayRows: 450, labels: 0.3 }, { query: 'margin', labels: 0.2 }])(
    'learns that the label is whether the price rose, with %o',
    async (protocol) => {
      const accuracy = async (options) => (await run(rising(4000), options, protocol)).batches.at(-1).accuracy;
      expect(await accuracy({})).toBeGreaterThan(0.9);
      expect(await accuracy({ changeModel: false })).toBeLessThan(0.75);
    },
  );

  test('is left out for rows that are not the next of the stream, so their order does not matter', async () => {
    const { learner } = await run(rising(2000));
    const values = rising(50).features;
    const scoresOf = async (features, places) => [
      ...(await learner.predict(Object.assign(new MemoryBatch(10, 50, features), { places }))),
    ];
    const ofUp = (scores) => scores.filter((_, at) => at % 2 === 1);
    expect(ofUp(await scoresOf(values.toReversed())).reverse()).toEqual(ofUp(await scoresOf(values)));
    expect(ofUp(await scoresOf(values.toReversed(), 2000)).reverse()).not.toEqual(ofUp(await scoresOf(values, 2000)));
  });

  test('rests in large batches where it gains nothing, and wakes where it does', async () => {
    const protocol = { batchSize: 8192, labels: 0.2 };
    const unrelated = prices(5 * 8192, (_price, _previous, random) => random.uniform() < 0.3);
    const [resting, without] = [
      await run(unrelated, {}, protocol),
      await run(unrelated, { changeModel: false }, protocol),
    ];
    expect(resting.learner.scoresOnHosts).toBe(true);
    expect(resting.summary.logLoss).toBe(without.summary.logLoss);
    const awake = await run(rising(5 * 8192), {}, protocol);
    expect(awake.learner.scoresOnHosts).toBe(false);
    expect(awake.batches.at(-1).accuracy).toBeGreaterThan(0.9);
  });

  test('keeps the balance of classWeights=balanced', async () => {
    const stream = prices(8000, (price, previous, random) => price - previous + random.normal() > 2.2);
    const recall = async (classWeights) => (await run(stream, { classWeights })).summary.recall[1];
    expect(await recall('none')).toBeLessThan(0.4);
    expect(await recall('balanced')).toBeGreaterThan(0.7);
  });
});

test('the token model finds the few bad ones among 2,000 shops', async () => {
  const { json, write } = workspace();
  const random = new Random(1, 'shops');
  const rows = Array.from({ length: 16_000 }, () => {
    const shop = random.below(2000);
    return `s${shop},${random.uniform().toFixed(2)},${random.uniform() < (shop % 10 === 0 ? 0.9 : 0.01) ? 'fraud' : 'legit'}\n`;
  });
  const file = write('shops.csv', `shop,amount,label\n${rows.join('')}`);
  const flags = ['--learner', 'boost', '--labels', 1, '--batch-size', 1000, '--set', 'rounds=10', '--set', 'windows=0'];
  const auc = async (tokenModel) =>
    (await json(['run', file, ...flags, '--window', 5000, '--set', `tokenModel=${tokenModel}`])).runs[0].windows.at(-1)
      .rocAuc;
  const [withTokens, without] = [await auc(true), await auc(false)];
  expect(withTokens).toBeGreaterThan(0.94);
  expect(withTokens).toBeGreaterThan(without);
});

test('under a delay too long for its memory, rows are still kept until their labels come', () => {
  const length = 2 ** 14;
  const [waiting, record] = [new WaitingRows(length), new Float32Array(length)];
  const room = WAITING_BYTES / (4 * length);
  let found = 0;
  for (let place = 0; place < 9 * room; place++) {
    waiting.add(place, place, record.fill(place, 0, 1), 0);
    const due = place - 3 * room;
    const start = due >= 0 ? waiting.release(due, 3 * room) : -1;
    if (start < 0) continue;
    expect(waiting.records[start]).toBe(due);
    found++;
  }
  expect(waiting.records.byteLength).toBe(WAITING_BYTES);
  expect(found).toBe(2 * room);
});
