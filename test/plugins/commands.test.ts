import { execFileSync } from 'node:child_process';
import { appendFileSync, copyFileSync, existsSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../support/available.js';
import { workspace } from '../support/cli.js';

const STREAM = ['sea:rows=600', '--batch-size', 100];

/** `starts` gives how often the module has been loaded since it was last asked. */
function withModule() {
  const space = workspace();
  const script = space.write(
    'mine.mjs',
    `import { appendFileSync } from 'node:fs';
    export { create, variants } from ${JSON.stringify(resolve('examples/centroids.mjs'))};
    appendFileSync('starts', '.');`,
  );
  const starts = () => {
    const path = join(space.folder, 'starts');
    const count = existsSync(path) ? readFileSync(path).length : 0;
    rmSync(path, { force: true });
    return count;
  };
  return { ...space, script, starts };
}

test('a module has the same figures in run, compare, label-sweep and reproduce, on any number of workers', async () => {
  const { json, write } = withModule();
  const settings = [...STREAM, '--set', 'keep=0.5'];
  write('study.yaml', 'streams: sea:rows=600\nlearners: [./mine.mjs, linear]\nbatch-size: 100\nset: {keep: 0.5}\n');
  const [alone, ...grids] = await Promise.all([
    json(['run', ...settings, '--learner', './mine.mjs']),
    json(['compare', ...settings, '--learners', 'mine=./mine.mjs,linear', '--workers', 2]),
    json(['label-sweep', ...settings, '--learners', './mine.mjs', '--labels', '0.25,0.5', '--workers', 1]),
    json(['reproduce', 'study.yaml']),
  ]);
  for (const { runs } of grids) expect(runs[0].summary).toEqual(alone.runs[0].summary);
  const faded = await json(['run', ...STREAM, '--learner', './mine.mjs', '--set', 'keep=0', '--folds', 2]);
  expect(faded.runs[0].summary.confusion).not.toEqual(alone.runs[0].summary.confusion);
  expect(faded.runs[0].summary.holdoutAccuracy).toBeGreaterThan(0.5);
});

test('ablate runs the variants that a module declares, and `learners` lists them', async () => {
  const { run, json, write } = withModule();
  const mine = ['--learner', './mine.mjs'];
  const { runs } = await json(['ablate', ...STREAM, ...mine, '--set', 'keep=0']);
  expect(runs.map(({ learner }) => [learner.variant, learner.options])).toEqual([
    ['full', { keep: 0 }],
    ['no-fading', { keep: 1 }],
  ]);
  expect(runs[1].summary).toEqual((await json(['run', ...STREAM, ...mine, '--set', 'keep=1'])).runs[0].summary);
  expect((await run(['learners', './mine.mjs'])).stdout).toMatch(/no-fading +keep=1/);
  write('mine.mjs', 'export function create() {}');
  expect((await run(['ablate', ...STREAM, ...mine])).stderr).toContain('declares no variants');
  write('mine.mjs', 'export function create() {}; export const variants = { deep: 3 };');
  expect((await run(['ablate', ...STREAM, ...mine])).stderr).toContain('wrong answer (variants: deep: ');
});

test('--resume runs the cells of a changed script again, and keeps the rest', async () => {
  const { run, json, script, starts } = withModule();
  const args = ['compare', ...STREAM, '--learners', './mine.mjs,linear,majority', '--seeds', 2];
  const first = await json(args);
  expect(starts()).toBe(2);
  expect((await json([...args, '--resume'])).runs).toEqual(first.runs);
  expect(starts()).toBe(0);

  appendFileSync(script, '\n// An edit.');
  const { stdout, stderr } = await run([...args, '--resume', '--json']);
  const { runs } = JSON.parse(stdout);
  expect(starts()).toBe(2);
  expect(stderr).toContain('4 of 6 runs');
  expect(runs[0].learner.hash).not.toBe(first.runs[0].learner.hash);
  expect(runs.slice(2)).toEqual(first.runs.slice(2));
});

test('a result starts its own learner only once the user names it again', async () => {
  const { run, json, write, starts } = withModule();
  write('r.json', JSON.stringify(await json(['compare', ...STREAM, '--learners', './mine.mjs,linear'])));
  starts();
  expect(await run(['report', 'r.json'])).toMatchObject({ code: 0 });
  expect(await run(['verify', 'r.json'])).toMatchObject({ code: 2, stderr: expect.stringContaining('--learner') });
  expect(starts()).toBe(0);
  expect(await run(['verify', 'r.json', '--learner', './mine.mjs'])).toMatchObject({ code: 0 });
  expect(starts()).toBe(1);
});

test('a learner that crashes on a worker fails only its own runs, with its standard error', async () => {
  const { run, write } = workspace();
  write('mine.sh', 'echo "no GPU" >&2; exit 3');
  const learners = ['--learners', 'exec:sh mine.sh,linear,majority'];
  const { code, stdout } = await run(['compare', ...STREAM, ...learners, '--workers', 2, '--json']);
  const { runs, failures } = JSON.parse(stdout);
  expect(code).toBe(1);
  expect(runs.map(({ learner }) => learner.name)).toEqual(['linear', 'majority']);
  expect(failures[0].error.message).toContain('no GPU');
});

describeWith(PYTHON, 'a study of a Python learner', () => {
  test('one command sets it against ours on 6 streams, 5 seeds and 4 budgets, and one makes the LaTeX', async () => {
    const { run, json, write, folder } = workspace();
    copyFileSync('examples/naive_bayes.py', join(folder, 'mine_v2.py'));
    const streams = ['demo', 'sea', 'sea:noise=0.2', 'agrawal', 'hyperplane', 'rbf'];
    const learners = ['--learners', `exec:'${PYTHON}' mine_v2.py,wescatternet`];
    const grid = ['--seeds', 5, '--labels', '0.05,0.1,0.25,0.5', '--limit', 400, '--batch-size', 100];
    const result = await json(['label-sweep', ...streams, ...learners, ...grid]);
    const cells = (prefix) =>
      result.runs
        .filter(({ learner }) => learner.name.startsWith(prefix))
        .map(({ stream, protocol, summary }) => `${stream.fingerprint} ${protocol.labels} ${summary.labelsUsed}`);
    expect(new Set(cells('exec:')).size).toBe(120);
    expect(cells('exec:')).toEqual(cells('wescatternet'));

    const { code, stdout } = await run(['report', 'results', '--format', 'latex']);
    expect(code).toBe(0);
    write('tables.tex', stdout);
    write(
      'paper.tex',
      String.raw`\documentclass{article}\usepackage{booktabs}\begin{document}\input{tables}\end{document}`,
    );
    execFileSync('pdflatex', ['-halt-on-error', 'paper.tex'], { cwd: folder });
    const page = execFileSync('pdftotext', ['paper.pdf', '-'], { cwd: folder, encoding: 'utf8' });
    const accuracies = result.runs.slice(0, 5).map(({ summary }) => summary.accuracy);
    expect(page).toContain((20 * accuracies.reduce((total, accuracy) => total + accuracy)).toFixed(2));
  }, 600_000);

  test('ablate switches off the self-labelling of the NumPy example', async () => {
    const learner = `exec:'${PYTHON}' '${resolve('examples/naive_bayes.py')}'`;
    const { runs } = await workspace().json(['ablate', 'agrawal:rows=2000', '--batch-size', 200, '--learner', learner]);
    expect(runs.map(({ learner, summary }) => [learner.variant, summary.pseudoLabels > 0])).toEqual([
      ['full', true],
      ['no-self-labels', false],
    ]);
  });
});
