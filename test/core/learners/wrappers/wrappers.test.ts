import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { GROWTH_CHECKS } from '../../../../src/core/contract/growth.js';
import { PROPERTIES, SNAPSHOT_PROPERTY } from '../../../../src/core/contract/properties.js';
import { DETECTORS } from '../../../../src/core/learners/parts/detectors/index.js';
import { builtInLearner } from '../../../../src/core/learners/registry.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { Random } from '../../../../src/core/support/random.js';
import { workspace } from '../../../support/cli.js';

/** The class is the sign of the only feature, with 5% noise. It is reversed from row 3,020 on. */
function reversal() {
  const random = new Random(1, 'reversal');
  const features = new Float32Array(6000).map(() => random.normal());
  const labels = Int16Array.from(features, (value, row) => (value > 0) ^ (row >= 3020) ^ (random.uniform() < 0.05));
  return { schema: numericSchema(1, ['a', 'b']), features, labels };
}

function subject(name, base, given = {}) {
  const definition = base ? builtInLearner(name).wrap(builtInLearner(base)) : builtInLearner(name);
  return { definition, options: resolveOptions(name, definition.options, given) };
}

async function evaluate({ definition, options }, protocol) {
  const stream = reversal();
  return evaluateInMemory(stream, await definition.create(stream.schema, options, 1), { batchSize: 100, ...protocol });
}

describe('reset-on-drift', () => {
  test.each(Object.keys(DETECTORS))('with %s, naive Bayes recovers from a reversal', async (detector) => {
    const alone = await evaluate(subject('naive-bayes'));
    const wrapped = await evaluate(subject('reset-on-drift', 'naive-bayes', { detector }));
    expect(alone.summary.accuracy).toBeLessThan(0.55);
    expect(wrapped.summary.accuracy).toBeGreaterThan(0.85);
  });

  test.each([{}, { batchSize: 1 }, { delay: 2, labels: 0.5 }])(
    'raises one alarm, and buys no extra label, with %o',
    async (protocol) => {
      const { summary, batches } = await evaluate(subject('reset-on-drift', 'naive-bayes'), protocol);
      expect(batches.reduce((alarms, { events }) => alarms + (events?.drifts ?? 0), 0)).toBe(1);
      expect(summary.labelsUsed).toBe((await evaluate(subject('naive-bayes'), protocol)).summary.labelsUsed);
    },
  );

  test("the base's own option `detector` is called `baseDetector`", async () => {
    const received = [];
    const pensemble = builtInLearner('pensemble');
    const create = (_schema, options) => received.push(options) && {};
    const given = { detector: 'ddm', baseDetector: 'first-cut', maxRules: 3 };
    await builtInLearner('reset-on-drift')
      .wrap({ ...pensemble, create })
      .create(reversal().schema, given, 1);
    expect(received).toEqual([resolveOptions('pensemble', pensemble.options, { detector: 'first-cut', maxRules: 3 })]);
  });
});

test('self-training without unlabelled rows equals its base', async () => {
  const wrapped = await evaluate(subject('self-training', 'knn', { unlabelled: false, k: 3 }), { labels: 0.05 });
  const alone = await evaluate(subject('knn', undefined, { k: 3 }), { labels: 0.05 });
  expect(wrapped.summary.accuracy).toBe(alone.summary.accuracy);
});

describe.each(['reset-on-drift', 'self-training'])('%s', (name) => {
  const hiddenLabels = PROPERTIES.find((property) => property.name.startsWith('hidden labels'));

  test.each(['dsesal', 'cluster-and-label', 'wescatternet'])(
    'around %s, it resumes exactly and sees no hidden label',
    async (base) => {
      expect(await SNAPSHOT_PROPERTY.check(subject(name, base))).toBeUndefined();
      expect(await hiddenLabels.check(subject(name, base))).toBeUndefined();
    },
  );

  test('it can grow, and chooses its rows, if and only if its base does', async () => {
    const around = (base) => builtInLearner(name).wrap(base);
    const fixed = around({ name: 'fixed', create: () => ({}) });
    const growing = around(builtInLearner('mv'));
    expect((await fixed.create(reversal().schema, {}, 1)).grow).toBeUndefined();
    expect([fixed.choosesRows, growing.choosesRows]).toEqual([undefined, true]);
    for (const check of Object.values(GROWTH_CHECKS)) expect(await check(subject(name, 'mv'))).toBeUndefined();
  });

  test("wraps a user's learner, which gets its own options and no others", async () => {
    const { json, folder } = workspace();
    writeFileSync(
      join(folder, 'mine.mjs'),
      `export const create = (schema, options) => ({
        predict: ({ rows }) => new Float32Array(2 * rows).map((_, at) => at % 2),
        learn: (batch, oracle) => oracle.draw() && { figures: { options: Object.keys(options).length, size: options.size } },
      });`,
    );
    const { runs } = await json([
      'run',
      'sea:rows=2000',
      '--learner',
      name,
      '--set',
      'base=./mine.mjs',
      '--set',
      'size=7',
    ]);
    expect(runs[0].batches.at(-1).figures).toEqual({ options: 1, size: 7 });
  });
});
