import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { splitList } from '../../../src/plugins/names.js';
import { readConfig, shippedConfigs } from '../../../src/run/grid/config.js';
import { describeCell, expandGrid } from '../../../src/run/grid/expand.js';
import { parseLearnerList } from '../../../src/run/grid/learner-list.js';
import { narrowAll } from '../../../src/run/grid/narrow.js';
import { scratchFolder } from '../../support/cli.js';

const grid = (request) => expandGrid({ streams: [{ source: 'sea' }], protocol: { seed: 1 }, ...request });

test.each([
  ['linear, b=boost,', [{ name: 'linear' }, { name: 'boost', alias: 'b' }]],
  ['=SUM(1)=linear', [{ name: 'linear', alias: '=SUM(1)' }]],
  ['m=exec:python m.py --k=1,2,linear', [{ name: 'exec:python m.py --k=1,2', alias: 'm' }, { name: 'linear' }]],
  ['d.mjs(a=1,b=2),py:m.D(c=3)', [{ name: 'd.mjs(a=1,b=2)' }, { name: 'py:m.D(c=3)' }]],
  ['./a,b.mjs,boost', [{ name: './a,b.mjs' }, { name: 'boost' }]],
])('the list %s is read as meant', (text, learners) => {
  expect(parseLearnerList(text)).toEqual(learners);
});

test.each([
  ['(5,5),(10,)', ['(5,5)', '(10,)']],
  ["None,{'a)': 1, 'b': [2,3]}", ['None', "{'a)': 1, 'b': [2,3]}"]],
  ["it's,a(,b", ["it's", 'a(', 'b']],
])('the swept values %s are split as meant', (text, values) => {
  expect(splitList(text)).toEqual(values);
});

test("a config takes every option of a stream, with paths beside it, and YAML's infinity", () => {
  const folder = scratchFolder();
  mkdirSync(join(folder, 'sea'));
  for (const name of ['rows.zip', 'answers']) writeFileSync(join(folder, name), '');
  const streams = "streams: [sea, {source: 'rows.zip#a.csv', labels-from: answers, sort: true}]";
  const rest = 'learners: linear\nclasses: a, b\ntime-format: excel\ntune-labels: all\nsweep: {C: [1, .inf]}';
  writeFileSync(join(folder, 'c.yaml'), `${streams}\n${rest}`);
  const shared = { classes: ['a', 'b'], timeFormat: 'excel' };
  expect(readConfig(join(folder, 'c.yaml'))).toMatchObject({
    streams: [
      { source: 'sea', ...shared },
      { source: join(folder, 'rows.zip#a.csv'), labelsFrom: join(folder, 'answers'), sort: true, ...shared },
    ],
    protocol: { tuneLabels: 'all' },
    sweep: { C: [1, 'inf'] },
  });
});

test('any setting may be a list in a config, and its flag replaces the list', async () => {
  const path = join(scratchFolder(), 'c.yaml');
  writeFileSync(path, 'streams: sea\nlearners: linear\ndelay: [0, 50rows]\nwarmup: [10, 20]\nx: delay');
  const settings = async (request) =>
    (await expandGrid(request)).map(({ protocol }) => [protocol.delayRows, protocol.warmup]);
  expect(await settings(readConfig(path))).toEqual(
    [
      [undefined, 10],
      [undefined, 20],
      [50, 10],
      [50, 20],
    ].sort((a, b) => a[1] - b[1]),
  );
  expect(await settings(narrowAll([readConfig(path)], { set: {}, protocol: { warmup: 5 } })[0])).toEqual([
    [undefined, 5],
    [50, 5],
  ]);
});

test('a study of detectors runs row by row, unless it is given a batch size', async () => {
  const learners = [{ name: 'reset-on-drift' }];
  const size = async (request) => (await grid({ learners, ...request }))[0].protocol.batchSize;
  expect(await size({})).toBeUndefined();
  expect(await size({ sweep: { detector: ['adwin', 'ddm'] } })).toBe(1);
  expect(await size({ view: { metric: 'detection-delay' } })).toBe(1);
  expect(await size({ view: { metric: 'detection-f1' }, batches: [50] })).toBe(50);
});

describe('a grid', () => {
  test('runs a learner once where it lacks the swept option or has a value of its own', async () => {
    const learners = [{ name: 'wescatternet' }, { name: 'scatternet' }, { name: 'majority' }];
    const cells = await grid({ learners, sweep: { gamma: [1, 2] }, set: { 'scatternet.gamma': 3 } });
    expect(cells.map(({ learner: { record }, pinned }) => [record.name, record.options.gamma, pinned])).toEqual([
      ['wescatternet', 1, []],
      ['scatternet', 3, ['gamma']],
      ['majority', undefined, ['gamma']],
      ['wescatternet', 2, []],
    ]);
  });

  test('takes two spellings of a budget for one', async () => {
    const cells = await grid({ learners: [{ name: 'linear' }], sweep: { labels: ['0.25', '25%'] }, seeds: 2 });
    expect(cells.map(describeCell)).toEqual([
      'linear on sea (labels 0.25, seed 1)',
      'linear on sea (labels 0.25, seed 2)',
    ]);
  });

  test.each([
    [{ set: { gama: 1 } }, 'Unknown option of linear "gama"'],
    [{ set: { 'other.labels': 1 } }, 'Unknown learner'],
    [{ sweep: { labels: ['25'] } }, 'labels cannot be "25"'],
    [{ view: { baseline: 'boost' } }, 'Unknown baseline'],
    [{ view: { metric: 'holdout-accuracy' } }, 'held out'],
    [{ learners: [{ name: 'linear' }, { name: 'Linear' }] }, 'share the column'],
    [{ seeds: 1000, batches: Array.from({ length: 21 }, (_, at) => at + 1) }, 'limit is 20,000'],
  ])('refuses %j before it reads anything', async (request, message) => {
    await expect(grid({ learners: [{ name: 'linear' }], ...request })).rejects.toThrow(message);
  });
});

describe('a config', () => {
  function written(text) {
    const path = join(scratchFolder(), 'study.yaml');
    writeFileSync(path, text);
    return path;
  }

  test("is shipped for each of the papers' tables and figures, and each is a valid grid", async () => {
    const series = (stem, from, to) => Array.from({ length: to - from + 1 }, (_, at) => `${stem}${from + at}`);
    expect(shippedConfigs()).toEqual([
      ...series('dsesal-figure', 5, 10),
      ...series('dsesal-table', 2, 4),
      'extreme-latency',
      'scarce-labels',
      'smoke',
      'study',
      ...series('wescatternet-figure', 3, 6),
      ...series('wescatternet-table', 3, 7),
    ]);
    for (const name of shippedConfigs()) expect((await expandGrid(readConfig(name))).length).toBeGreaterThan(0);
  });

  test('for Table 3 sets 25% of the labels against all of them', async () => {
    const cells = (await expandGrid(readConfig('wescatternet-table3'))).slice(0, 3);
    expect(cells.map(({ learner, protocol }) => `${learner.record.name} ${protocol.labels}`)).toEqual([
      'wescatternet 0.25',
      'scatternet 1',
      'scalable-panfis 1',
    ]);
  });

  test('that is too large, or multiplies its aliases, is refused by name', () => {
    const keys = Array.from({ length: 60_000 }, (_, at) => `k${at}: 1`).join('\n');
    expect(() => readConfig(written(keys))).toThrow(/study.yaml is larger than 250 kB/);
    const levels = Array.from({ length: 9 }, (_, at) => `l${at + 1}: &l${at + 1} [${Array(9).fill(`*l${at}`)}]`);
    const bomb = written(['l0: &l0 [x]', ...levels].join('\n'));
    expect(() => readConfig(bomb)).toThrow(
      expect.objectContaining({ exitCode: 2, message: expect.stringContaining('study.yaml') }),
    );
  });

  test("gives a stream's option at its top to every stream that lacks it", () => {
    const text =
      'streams: [a.csv, { source: b.csv, positive: 1, label-time: paid }]\nlearners: linear\npositive: fraud';
    expect(readConfig(written(text)).streams).toEqual([
      { source: 'a.csv', positive: 'fraud' },
      { source: 'b.csv', positive: '1', labelTime: 'paid' },
    ]);
  });

  test('finds a file beside itself, and may have a byte order mark and CRLF', () => {
    const path = written('\ufeffstreams: rows.csv\r\nlearners: linear\r\n');
    writeFileSync(join(path, '../rows.csv'), '');
    expect(readConfig(path).streams).toEqual([{ source: join(path, '../rows.csv') }]);
  });

  test.each([
    ['streams: sea\nlearners: linear\nsedes: 3', 'line 3, sedes: Unknown key'],
    ['streams: sea\nlearners:\n  - name: linear\n    sett: {}', 'line 4, learners[0].sett: Unknown key'],
    ['streams: sea\nlearners: linear\nseeds: many', 'line 3, seeds'],
    [
      'streams: sea\nlearners: linear\nx: beta',
      'line 3, x: Expected labels, batch-size, a listed setting or a key of sweep',
    ],
    ['streams: [sea\nlearners: linear', 'line 2'],
    ['streams: sea', 'learners: Missing'],
    ['format: 2', 'has format 2'],
    ['streams: sea\nlearners: linear\nstreams: rbf', 'line 3: The key streams is given twice'],
    ['streams: sea\nlearners: linear\ndelay: soon', 'line 3, delay[0]: Expected a whole number'],
  ])('%j is refused with its line and cause', (text, message) => {
    expect(() => readConfig(written(text))).toThrow(message);
  });
});
