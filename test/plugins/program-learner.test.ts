import { expect, onTestFinished, test } from 'vitest';
import { numericSchema } from '../../src/core/schema.js';
import { MemoryBatch } from '../../src/core/task.js';
import { findLearner } from '../../src/plugins/find.js';
import { describeWith, PYTHON } from '../support/available.js';
import { workspace } from '../support/cli.js';

const SCHEMA = numericSchema(1, ['a', 'b']);
const pythonLearner = (body) =>
  `exec:"${PYTHON}" "${workspace().write('mine.py', `import numpy as np, wescatter\n${body}\nwescatter.serve(Mine)`)}"`;

async function create(name, options = {}) {
  const learner = await (await findLearner(name)).create(SCHEMA, options, 1);
  onTestFinished(() => learner.close());
  return learner;
}

const DECLARING = `class Mine:
    declared_options = {"depth": {"default": 3, "type": "integer", "min": 1}, "rate": 0.5, "fast": False,
                        "loss": {"default": "log", "choices": ["log", "hinge"]}}
    tuning_grid = {"depth": [3, 5]}
    def __init__(self, schema, options, seed): self.options = options
    def learn(self, batch, oracle): return {"notices": [repr(self.options)]}`;

describeWith(PYTHON, 'the bridge to a Python learner', () => {
  test('it carries observed rows, offsets, labels that are drawn beforehand, and all diagnostics', async () => {
    const learner = await create(
      pythonLearner(`class Mine:
    draws_all = True
    def __init__(self, *start): self.seen = 0
    def observe(self, batch):
        self.seen += batch.features.sum()
        return {"pseudoLabels": [1, -1]}
    def predict(self, batch): return [[self.seen, batch.offset]] * batch.rows
    def learn(self, batch, oracle):
        figures = {"first": oracle.draw()[1].sum(), "second": len(oracle.draw()[1])}
        return {"figures": figures, "pseudoLabels": [0, 1], "pseudoLabelsLearned": 1}`),
    );
    const batch = new MemoryBatch(0, 2, Float32Array.of(3, 4));
    expect(await learner.observe(batch)).toEqual({ pseudoLabels: Int16Array.of(1, -1) });
    const piece = Object.assign(new MemoryBatch(1, 1, Float32Array.of(0)), { offset: 5 });
    expect([...(await learner.predict(piece))]).toEqual([7, 5]);
    const oracle = { remaining: 0, draw: () => ({ rows: Uint32Array.of(0, 1), labels: Uint16Array.of(1, 1) }) };
    expect(await learner.learn(batch, oracle)).toEqual({
      figures: { first: 2, second: 0 },
      pseudoLabels: Int16Array.of(0, 1),
      pseudoLabelsLearned: 1,
    });
  });

  test('declared options get their defaults and types, and a wrong one is refused at the start', async () => {
    const name = pythonLearner(DECLARING);
    const learner = await create(name, { fast: 'yes', loss: 'hinge' });
    expect(learner.observe).toBeUndefined();
    expect((await learner.learn(new MemoryBatch(0, 1, Float32Array.of(0)), { remaining: 0 })).notices).toEqual([
      "{'depth': 3, 'rate': 0.5, 'fast': True, 'loss': 'hinge'}",
    ]);
    await expect(create(name, { dept: 2 })).rejects.toMatchObject({
      exitCode: 2,
      remedy: expect.stringMatching(/depth/),
    });
  });

  test('on request, the definition has the declared options and tuning grid, and checks values', async () => {
    const { options, tuning, readOptions } = await findLearner(pythonLearner(DECLARING), { withOptions: true });
    expect([Object.keys(options), tuning]).toEqual([['depth', 'rate', 'fast', 'loss'], { depth: [3, 5] }]);
    expect(readOptions({ depth: '4' })).toEqual({ depth: 4 });
    for (const given of [{ depth: 0 }, { depth: 1.5 }, { loss: 'square' }, { rate: 'high' }]) {
      expect(() => readOptions(given)).toThrow('cannot be');
    }
  });
});

test.each(['exit 1', 'cat >/dev/null', `echo '{"type":"ready"}'; cat >/dev/null`])(
  'a program that answers the question for its options with `%s` declares none',
  async (script) => {
    const name = `exec:sh "${workspace().write('mine.sh', script)}"`;
    expect((await findLearner(name, { withOptions: true })).options).toBeUndefined();
    await expect(findLearner(name, { withVariants: true })).rejects.toThrow('while describing itself');
  },
);

test('a module observes rows before their delayed labels, and its figures and pseudo-labels are recorded', async () => {
  const { json, write } = workspace();
  write(
    'mine.mjs',
    `export const create = (schema, options, seed, snapshot, seen = 0) => ({
      predict: ({ rows }) => new Float32Array(2 * rows),
      observe({ rows }) {
        seen += rows;
        return { pseudoLabels: new Int16Array(rows), pseudoLabelsLearned: 7 };
      },
      learn: () => ({ figures: { seen } }),
    });`,
  );
  const { runs } = await json(['run', 'sea:rows=400', '--batch-size', 100, '--delay', 2, '--learner', './mine.mjs']);
  expect(runs[0].summary).toMatchObject({ pseudoLabels: 400, pseudoLabelsLearned: 28 });
  expect(runs[0].batches.flatMap(({ figures }) => figures?.seen ?? [])).toEqual([300, 400]);
});

test('a module is refused a mistyped option, and is sent labels beforehand if it draws all', async () => {
  const { run, json, write } = workspace();
  write(
    'mine.mjs',
    `export const declaredOptions = { depth: 3 }, drawsAll = true;
    export const create = (schema, { depth }) => ({
      predict: ({ rows }) => new Float32Array(2 * rows),
      learn: (batch, oracle) => ({ rules: depth, events: { labels: oracle.draw().labels.length } }),
    });`,
  );
  const args = ['run', 'sea:rows=200', '--batch-size', 100, '--learner', './mine.mjs'];
  const [{ summary, batches }] = (await json(args)).runs;
  expect([summary.rules, summary.labelsUsed, batches[1].events]).toEqual([3, 50, { labels: 25 }]);
  expect(await run([...args, '--set', 'dept=2'])).toMatchObject({ code: 2, stderr: expect.stringContaining('"dept"') });
});
