import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { toStream } from '../../../../bench/c45/text-table.js';
import { GROWTH_CHECKS } from '../../../../src/core/contract/growth.js';
import { SNAPSHOT_PROPERTY } from '../../../../src/core/contract/properties.js';
import { ksEvidence } from '../../../../src/core/learners/parts/detectors/label-free/kolmogorov-smirnov.js';
import { builtInLearner } from '../../../../src/core/learners/registry.js';
import { BATCH_DETECTOR_OPTIONS, builtInDetector } from '../../../../src/core/learners/wrappers/detectors.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { Random } from '../../../../src/core/support/random.js';
import { MemoryBatch } from '../../../../src/core/task.js';
import { describeWith, PYTHON, shared } from '../../../support/available.js';
import { workspace } from '../../../support/cli.js';
import { errorSeries } from './error-series.js';

/** Each alarm, with its row in the stream. */
async function alarmsOn({ schema, features }, options) {
  const detector = await builtInDetector(schema, resolveOptions('test', BATCH_DETECTOR_OPTIONS, options));
  const width = schema.features.length;
  const alarms = [];
  for (let start = 0; start * width < features.length; start += 50) {
    const values = features.subarray(start * width, (start + 50) * width);
    const alarm = detector.observe(new MemoryBatch(0, values.length / width, values));
    if (alarm) alarms.push({ row: start + alarm.at, columns: alarm.columns });
  }
  return alarms;
}

/** Two numbers decide the class. From row 3,000 on, the second is raised by `shift`. The third column has ever rarer ids. */
function shifted(rows, shift) {
  const random = new Random(1, 'shifted');
  const codes = new Map();
  const features = new Float32Array(3 * rows);
  const labels = new Int16Array(rows).map((_, row) => {
    const [first, second, id] = [random.normal(), random.normal(), Math.floor(random.uniform() ** -2)];
    if (!codes.has(id)) codes.set(id, codes.size);
    features.set([first, second + (row >= 3000 ? shift : 0), codes.get(id)], 3 * row);
    return +(first > second);
  });
  const ids = { name: 'id', kind: 'nominal', categories: [...codes.keys()].map(String) };
  return { schema: { features: [...numericSchema(2, []).features, ids], classes: ['a', 'b'] }, features, labels };
}

function subject(given, base = 'naive-bayes') {
  const definition = builtInLearner('reset-on-drift').wrap(builtInLearner(base));
  return { definition, options: resolveOptions('reset-on-drift', definition.options, given) };
}

async function evaluate(stream, { definition, options }, protocol) {
  return evaluateInMemory(stream, await definition.create(stream.schema, options, 1), { batchSize: 50, ...protocol });
}

const alarmBatches = ({ batches }) => batches.flatMap(({ events }, at) => (events?.drifts ? [at] : []));

test('the evidence of the Kolmogorov-Smirnov test is that of the widest gap, with ties and without a left-out value', () => {
  const [first, second] = [Float32Array.of(0, 0, 1, 2, 3), Float32Array.of(0, 3, 4, 5)];
  // After the 2, the distribution functions are 4/5 and 1/4. Without the zeros they are 2/3 and 0.
  expect(ksEvidence(first, second)).toBeCloseTo(2 * 0.55 ** 2 * (20 / 9) - Math.LN2, 9);
  expect(ksEvidence(first, second, 0)).toBeCloseTo(2 * (2 / 3) ** 2 * (9 / 6) - Math.LN2, 9);
});

describe.each(['ks', 'd3'])('%s', (detector) => {
  test('names the column that has moved, once, and is quiet on ever new ids', async () => {
    const [alarm, ...others] = await alarmsOn(shifted(12_000, 2), { detector });
    expect([alarm.columns, others]).toEqual([['x2'], []]);
    expect(alarm.row - 3000).toSatisfy((delay) => delay > 0 && delay < 250);
  });

  test('raises its alarm before the labels come, and the learner then recovers', async () => {
    const stream = shifted(6000, 2);
    const delayed = await evaluate(stream, subject({ detector }), { delay: 20 });
    expect(alarmBatches(delayed)).toEqual(alarmBatches(await evaluate(stream, subject({ detector }))));
    const never = await evaluate(stream, subject({ detector: 'ks', ksReference: 10_000 }), { delay: 20 });
    expect(delayed.batches[75].accuracy).toBe(never.batches[75].accuracy);
    expect(delayed.windows.at(-1).accuracy).toBeGreaterThan(never.windows.at(-1).accuracy);
  });
});

test('studd raises an alarm when the rows move to where its student cannot imitate the model', async () => {
  const random = new Random(1, 'studd');
  // At first the rows lie far from the boundary, and from row 3,000 on they hug it.
  const features = new Float32Array(2 * 5000);
  const labels = new Int16Array(5000).map((_, row) => {
    const [along, label] = [random.normal(), random.below(2)];
    const across = (2 * label - 1) * (row < 3000 ? 6 : 0.3 * random.uniform());
    features.set([along + across, along - across], 2 * row);
    return label;
  });
  const stream = { schema: numericSchema(2, ['a', 'b']), features, labels };
  const [first] = alarmBatches(await evaluate(stream, subject({ detector: 'studd', k: 1 }, 'knn'), { labels: 0.5 }));
  expect(first).toSatisfy((batch) => batch >= 60 && batch < 80);
});

test.each([{ detector: 'ks', ksReference: 100 }, { detector: 'd3' }, { detector: 'studd', pageHinkleyThreshold: 3 }])(
  'with %o, reset-on-drift resumes exactly and grows',
  async (given) => {
    for (const check of [SNAPSHOT_PROPERTY.check, ...Object.values(GROWTH_CHECKS).slice(2)])
      expect(await check(subject(given))).toBeUndefined();
  },
);

test("a detector's parameter is an option", async () => {
  const stream = shifted(6000, 2);
  const first = async (pageHinkleyThreshold) =>
    alarmBatches(await evaluate(stream, subject({ detector: 'page-hinkley', pageHinkleyThreshold })))[0];
  expect(await first(20)).toBeLessThan(await first(50));
});

describeWith(shared('data'), 'ks on Adult', () => {
  const adult = () => {
    const lines = String(gunzipSync(readFileSync(shared('data', 'adult.data.gz'))))
      .trim()
      .split('\n');
    return toStream(lines.map((line) => line.split(', ')));
  };

  test('names any numeric column within 500 rows of its being multiplied by 12', async () => {
    const { schema, features } = adult();
    for (const [column, { name, kind }] of schema.features.entries()) {
      if (kind !== 'numeric') continue;
      const changed = features
        .slice(0, 14 * 5000)
        .map((value, at) => (at % 14 === column && at >= 14 * 4000 ? 12 * value : value));
      const [{ row, columns }] = await alarmsOn({ schema, features: changed }, { detector: 'ks' });
      expect({ columns, isSoon: row >= 4000 && row < 4500 }).toEqual({ columns: [name], isSoon: true });
    }
  });

  test('raises at most one alarm in 100,000 rows that are drawn at random', async () => {
    const { schema, features, labels } = adult();
    const random = new Random(1, 'draw');
    const drawn = new Float32Array(14 * 100_000);
    for (let to = 0; to < drawn.length; to += 14) {
      const from = 14 * random.below(labels.length);
      drawn.set(features.subarray(from, from + 14), to);
    }
    expect((await alarmsOn({ schema, features: drawn }, { detector: 'ks' })).length).toBeLessThanOrEqual(1);
  });
});

describeWith(PYTHON, 'through py:', () => {
  test("River's ADWIN raises its alarms on the rows where it does in River", async () => {
    const errors = errorSeries(4, [0.1, 0.6, 0.2], 500);
    const { json, write } = workspace({ WESCATTER_PYTHON: PYTHON });
    // It always predicts the first class, so a row's label is its error. The first row only trains.
    write(
      'first.mjs',
      'export const create = () => ({ predict: ({ rows }) => new Float32Array(2 * rows), learn: (_, oracle) => oracle.draw() && {} });',
    );
    const file = write(
      'errors.csv',
      `x,label\n${[0, ...errors].map((error, row) => `${row % 7},${'ab'[error]}\n`).join('')}`,
    );
    const flags = [
      '--set',
      'base=./first.mjs',
      '--set',
      `detector=py:river.drift.ADWIN`,
      '--batch-size',
      1,
      '--labels',
      1,
    ];
    const { runs } = await json(['run', file, '--learner', 'reset-on-drift', ...flags]);
    const script = `import json, sys\nfrom river import drift\nd = drift.ADWIN()\nfound = []\nfor at, error in enumerate(json.load(sys.stdin)):\n    d.update(error)\n    if d.drift_detected: found.append(at + 1)\nprint(found)`;
    const inRiver = JSON.parse(execFileSync(PYTHON, ['-c', script], { input: JSON.stringify(errors) }));
    expect(inRiver.length).toBeGreaterThan(1);
    expect(alarmBatches(runs[0])).toEqual(inRiver);
  });
});
