import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test, vi } from 'vitest';
import { csv, shopRows } from '../store/support.js';
import { describeWith, PYTHON, shared } from '../support/available.js';
import { stable, workspace } from '../support/cli.js';

const python = (script) => `exec:"${PYTHON}" "${script}"`;
const RIVER = python(resolve('examples/river_tree.py'));
const RUN = ['run', 'sea', '--limit', 500, '--batch-size', 100];

test.each([
  ['prints noise', 'echo "epoch 1"; cat >/dev/null', /printed noise \("epoch 1" is not a message\) at its start/],
  ['crashes', 'echo "no GPU" >&2; exit 3', /ended with exit code 3 at its start. Its standard error:\n {2}no GPU/],
  ['floods its output', `yes '{"type":"ready"}'`, /message after message/],
  ['is killed', 'kill -9 $$', /was killed by SIGKILL/],
  ['answers out of turn', `echo '{"type":"scores"}'; cat >/dev/null`, /gave a wrong answer \(type: /],
])('a program that %s gets a clear error', async (_what, script, message) => {
  const { run, write } = workspace();
  write('mine.sh', script);
  const ended = await run([...RUN, '--learner', 'exec:sh mine.sh']);
  expect(ended).toMatchObject({ code: 1, stdout: '', stderr: expect.stringMatching(message) });
});

test('a program and its children end when wescatter is killed outright', async () => {
  const { start, write, folder } = workspace();
  write('mine.sh', 'mkfifo alive; (echo up; exec sleep 100) >alive & exec sleep 100');
  const { child } = start([...RUN, '--learner', 'exec:sh mine.sh']);
  await vi.waitFor(() => expect(existsSync(join(folder, 'alive'))).toBe(true), { timeout: 60_000 });
  // The pipe ends only when the program's child, which would sleep past this test's time limit, has ended.
  const pipe = createReadStream(join(folder, 'alive'));
  await once(pipe, 'data');
  child.kill('SIGKILL');
  await once(pipe, 'end');
  expect(pipe.bytesRead).toBe(3);
}, 90_000);

test('a program that does not exist is named', async () => {
  const ended = await workspace().run([...RUN, '--learner', 'exec:./absent --fast']);
  expect(ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Cannot start exec:./absent --fast') });
});

describeWith(PYTHON, 'Python learners', () => {
  const runScript = (body, args) => {
    const { run, write } = workspace({ PYTHONUNBUFFERED: '1' });
    write('shop.csv', `${csv(shopRows(0, 199))},20240102,,big\n`);
    write('mine.py', `import numpy as np, wescatter\n${body}\nwescatter.serve(Mine)`);
    return run(['run', 'shop.csv', '--batch-size', 100, '--learner', python('mine.py'), '--json', ...args]);
  };

  test('a script is told the stream, sees the values of the source, and may print', async () => {
    const { stdout, stderr } = await runScript(
      `print("loading")
class Mine:
    def __init__(self, schema, options, seed):
        print(schema.classes, [feature["kind"] for feature in schema.features], options, seed)
    def predict(self, batch):
        print(batch.dicts([0, 99]))
        return np.zeros((batch.rows, 3))
    def learn(self, batch, oracle):
        rows, labels = oracle.ask(oracle.available()[:5])
        try:
            oracle.draw(oracle.remaining + 1)
        except wescatter.Refused:
            guesses = np.full(batch.rows, -1)
            guesses[rows] = labels
            return {"pseudoLabels": guesses, "rules": np.int64(4), "events": {"drifts": 1}}`,
      ['--seed', 9, '--set', 'rate=0.5'],
    );
    expect(stderr).toContain("['big', 'sky', 'small'] ['numeric', 'numeric', 'nominal'] {'rate': 0.5} 9");
    const [{ code, colour }] = shopRows(100, 101);
    expect(stderr).toContain(`'code': ${code}.0, 'colour': '${colour}'}, {'code': 20240102.0}]`);
    const [{ summary }] = JSON.parse(stdout).runs;
    expect(summary).toMatchObject({ labelsUsed: 10, pseudoLabels: 10, pseudoLabelAccuracy: 1, rules: 4 });
  });

  test('scores of the wrong shape are refused, even when their number is right', async () => {
    const { code, stderr } = await runScript(
      `class Mine:
    def __init__(self, *start): pass
    def predict(self, batch): return np.zeros((3, batch.rows))
    def learn(self, batch, oracle): pass`,
      [],
    );
    expect(code).toBe(1);
    expect(stderr).toContain('scores of shape (3, 100), not rows x classes, which is (100, 3)');
  });

  test.each(['river_tree.py', 'sklearn_network.py'])('%s learns, and predicts from a saved model', async (name) => {
    const { json, run, write } = workspace();
    const learner = ['--learner', python(resolve('examples', name))];
    write('train.csv', csv(shopRows(0, 6000)));
    const rows = shopRows(6000, 6200);
    write('new.csv', csv(rows));
    const { runs } = stable(await json(['run', 'train.csv', ...learner, '--labels', 0.5, '--save-model', 'm.model']));
    expect(runs[0].summary.accuracy).toBeGreaterThan(runs[0].summary.majority + 0.2);
    const lines = (await run(['predict', 'm.model', 'new.csv', ...learner])).stdout.split('\n').slice(1);
    expect(rows.filter(({ kind }, at) => lines[at].split(',')[1] === kind).length).toBeGreaterThan(180);
  });

  describeWith(shared('data/elec.csv.gz'), 'on Electricity', () => {
    test("River's tree, row by row with all labels, has the accuracy of River's own evaluation", async () => {
      const path = shared('data/elec.csv.gz');
      const script = `import csv, gzip, sys
from numpy import float32, float64
from river import evaluate, metrics, tree
rows = list(csv.DictReader(gzip.open(sys.argv[1], "rt")))
labels = [row.pop("class") for row in rows]
for precision in float32, float64:
    stream = zip(({name: float(precision(text)) for name, text in row.items()} for row in rows), labels)
    print(evaluate.progressive_val_score(stream, tree.HoeffdingTreeClassifier(), metrics.Accuracy()).get())`;
      const [ours, theirs] = await Promise.all([
        workspace().json(['run', path, '--learner', RIVER, '--batch-size', 1, '--labels', 1]),
        promisify(execFile)(PYTHON, ['-c', script, path]),
      ]);
      const [{ summary }] = ours.runs;
      const [onStoredValues, onDoubles] = theirs.stdout.split('\n').map(Number);
      expect(summary.rowsTested).toBe(45_311);
      expect(summary.accuracy).toBe(onStoredValues);
      expect(summary.accuracy).toBeCloseTo(onDoubles, 3);
    }, 600_000);
  });
});
