import { mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../support/available.js';
import { workspace } from '../support/cli.js';

const GRID = ['compare', 'sea:rows=300', '--batch-size', 100, '--no-controls', '--resume', '--workers', 1];

/** The run of a grid with `--resume`, and whether it was taken from an earlier command. */
async function resumed({ run }, learner) {
  const { stdout, stderr } = await run([...GRID, '--learners', learner, '--json']);
  return { ...JSON.parse(stdout).runs[0], wasKept: stderr.includes('1 of 1 runs were already done') };
}

test('--resume runs a module again when a file or a package that it loads has changed', async () => {
  const space = workspace();
  mkdirSync(join(space.folder, 'node_modules/@acme/tool'), { recursive: true });
  const install = (version) =>
    space.write('node_modules/@acme/tool/package.json', `{"name":"@acme/tool","version":"${version}"}`);
  install('1.0.0');
  space.write('node_modules/@acme/tool/index.js', '');
  space.write('answer.mjs', 'export default 0;');
  space.write('late.cjs', 'module.exports = 1;');
  space.write(
    'mine.mjs',
    `import '@acme/tool'; import answer from './answer.mjs';
    export const create = () => ({
      predict: ({ rows }) => new Float32Array(2 * rows).map((_, at) => at % 2 === answer),
      learn: async () => ({ rules: (await import('./late.cjs')).default }),
    });`,
  );
  const first = await resumed(space, './mine.mjs');
  expect(Object.keys(first.learner.files)).toEqual(['answer.mjs', 'late.cjs', 'mine.mjs']);
  expect(first.learner.packages).toEqual({ '@acme/tool': '1.0.0' });
  expect((await resumed(space, './mine.mjs')).wasKept).toBe(true);
  space.write('answer.mjs', 'export default 1;');
  expect((await resumed(space, './mine.mjs')).summary.accuracy).toBeCloseTo(1 - first.summary.accuracy, 12);
  install('2.0.0');
  expect((await resumed(space, './mine.mjs')).learner.packages).toEqual({ '@acme/tool': '2.0.0' });
});

test('a file that is edited after the learner has loaded it is not taken for the code that ran', async () => {
  const space = workspace();
  space.write('part.mjs', 'export default 1;');
  space.write(
    'mine.mjs',
    `import { writeFileSync } from 'node:fs'; import rules from './part.mjs';
    export const create = () => ({
      predict: ({ rows }) => new Float32Array(2 * rows),
      learn() { writeFileSync('part.mjs', 'export default 2;'); return { rules }; },
    });`,
  );
  expect((await resumed(space, './mine.mjs')).summary.rules).toBe(1);
  expect((await resumed(space, './mine.mjs')).summary.rules).toBe(2);
});

test('a module is given the grown schema, and one without grow has none', async () => {
  const { json, write } = workspace();
  write(
    'late.csv',
    `colour,y\n${Array.from({ length: 40 }, (_, at) => `${at < 25 ? 'red' : 'blue'},${at % 2}`).join('\n')}\n`,
  );
  const seen = async (grow) => {
    write(
      'mine.mjs',
      `export const create = (schema) => ({
        predict: ({ rows }) => new Float32Array(2 * rows),
        learn: (batch) => ({ figures: { known: schema.features[0].categories.length, last: batch.features()[9] } }),
        ${grow} });`,
    );
    const { runs } = await json(['run', 'late.csv', '--batch-size', 10, '--learner', './mine.mjs']);
    return runs[0].batches.map(({ figures }) => `${figures.last} of ${figures.known}`);
  };
  expect(await seen('grow(grown) { schema = grown; }')).toEqual(['0 of 1', '0 of 1', '1 of 2', '1 of 2']);
  expect(await seen('')).toEqual(['0 of 2', '0 of 2', '1 of 2', '1 of 2']);
});

describeWith(PYTHON, 'the resources of a Python learner', () => {
  const script = (start) => `import subprocess, sys, numpy as np, wescatter
class Mine:
    def __init__(self, *start): ${start}
    def predict(self, batch): return np.zeros((batch.rows, 2))
    def learn(self, batch, oracle): pass
wescatter.serve(Mine)`;
  const PROGRAM = `exec:"${PYTHON}" mine.py`;

  test('--resume follows the modules that a program or a py: class imports', async () => {
    const space = workspace({ WESCATTER_PYTHON: PYTHON, PYTHONPATH: resolve('test/plugins/fixtures') });
    space.write('mine.py', script('import part'));
    space.write('classes.py', 'import part\nfrom means import Refitted');
    for (const learner of [PROGRAM, 'py:classes.Refitted']) {
      space.write('part.py', 'rate = 1');
      const { learner: record } = await resumed(space, learner);
      expect(Object.keys(record.files).filter((path) => !path.endsWith('means.py'))).toEqual([
        learner === PROGRAM ? 'mine.py' : 'classes.py',
        'part.py',
      ]);
      expect(record.packages.numpy).toMatch(/^\d+\.\d+/);
      expect((await resumed(space, learner)).wasKept).toBe(true);
      space.write('part.py', 'rate = 20');
      expect((await resumed(space, learner)).wasKept).toBe(false);
    }
  });

  const HOLD = "x = b'x' * 200_000_000";
  test.each([
    ['its process', HOLD, 200e6],
    ['a child that has ended', `subprocess.run([sys.executable, "-c", "${HOLD}"])`, 200e6],
    [
      'children that run side by side',
      `self.children = [subprocess.Popen([sys.executable, "-uc", "${HOLD}; print(); input()"], stdin=-1, stdout=-1) for _ in "ab"]; [child.stdout.readline() for child in self.children]`,
      400e6,
    ],
  ])('peak memory includes %s', async (_what, start, bytes) => {
    const space = workspace();
    space.write('mine.py', script(start));
    const { timing } = await resumed(space, PROGRAM);
    expect(timing.learnerPeakBytes).toBeGreaterThan(bytes);
    expect(timing.learnerPeakBytes).toBeLessThan(bytes + 100e6);
    expect(timing.peakBytes).toBeGreaterThan(timing.learnerPeakBytes);
  });
});
