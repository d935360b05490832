import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { csv, shopRows } from '../store/support.js';
import { describeWith, PYTHON, shared } from '../support/available.js';
import { workspace } from '../support/cli.js';

const RUN = ['run', 'sea:rows=1000', '--batch-size', 100];

test('a missing Python is named, with the way to choose one', async () => {
  const { code, stderr } = await workspace({ WESCATTER_PYTHON: './absent' }).run([...RUN, '--learner', 'py:a.B']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/absent was not found.*\n.*WESCATTER_PYTHON/)]);
});

describeWith(PYTHON, 'py: learners', () => {
  const space = () => workspace({ WESCATTER_PYTHON: PYTHON });
  const LOOP = `import sys, numpy as np
rows = np.loadtxt(sys.argv[1], np.float32, delimiter=",", skiprows=1).astype(float)
X, y, right = rows[:, :-1], rows[:, -1].astype(int), 0
for at in range(0, 1000, 100):
    x, actual = X[at : at + 100], y[at : at + 100]
    if at: right += (predict(x) == actual).sum()
    learn(x, actual, at + 100)
print(right / 900)`;

  test.each([
    [
      'river.tree.HoeffdingTreeClassifier',
      ['grace_period=20', 'leaf_prediction=mc', 'tau=0.3'],
      `from river import tree
model = tree.HoeffdingTreeClassifier(grace_period=20, leaf_prediction="mc", tau=0.3)
predict = lambda x: [max([0, 1], key=lambda c: model.predict_proba_one(dict(enumerate(r))).get(c, 0)) for r in x]
learn = lambda x, y, _: [model.learn_one(dict(enumerate(r)), c) for r, c in zip(x, y)]`,
    ],
    [
      'sklearn.linear_model.SGDClassifier',
      ['alpha=1e-3'],
      `from sklearn.linear_model import SGDClassifier
model = SGDClassifier(alpha=1e-3, random_state=1)
predict, learn = model.predict, lambda x, y, _: model.partial_fit(x, y, classes=[0, 1])`,
    ],
    [
      'sklearn.ensemble.BaggingClassifier',
      ['refit_rows=250', 'estimator=sklearn.tree.DecisionTreeClassifier(max_depth=3)', 'max_features=1.0'],
      `from sklearn import ensemble, tree
model = ensemble.BaggingClassifier(tree.DecisionTreeClassifier(max_depth=3), random_state=1)
predict, learn = model.predict, lambda _x, _y, end: model.fit(X[:end][-250:], y[:end][-250:])`,
    ],
  ])('%s has the accuracy of a plain Python loop', async (name, options, setUp) => {
    const { json, run, write } = space();
    const file = write('sea.csv', (await run(['generate', 'sea:rows=1000'])).stdout);
    const sets = options.flatMap((option) => ['--set', option]);
    const { runs } = await json([...RUN, '--labels', 1, '--learner', `py:${name}`, ...sets]);
    expect(runs[0].summary.accuracy).toBe(Number(execFileSync(PYTHON, ['-c', `${setUp}\n${LOOP}`, file])));
  });

  test('a saved model of categories and three classes predicts, but only once its class is named again', async () => {
    const { json, run, write } = space();
    const learner = ['--learner', 'py:sklearn.neighbors.KNeighborsClassifier'];
    const rows = shopRows(2000, 2200);
    write('train.csv', csv(shopRows(0, 2000)));
    write('new.csv', csv(rows));
    const options = ['--set', 'standardize=true', '--set', 'n_neighbors=15', '--labels', 0.25];
    await json(['run', 'train.csv', ...learner, ...options, '--save-model', 'm.model']);
    expect(await run(['predict', 'm.model', 'new.csv'])).toMatchObject({ code: 2, stdout: '' });
    const lines = (await run(['predict', 'm.model', 'new.csv', ...learner])).stdout.split('\n').slice(1);
    expect(rows.filter(({ kind }, at) => lines[at].split(',')[1] === kind).length).toBeGreaterThan(170);
  });

  describeWith(shared('inputs'), 'where a category decides the class', () => {
    const FILE = ['run', shared('inputs/category-decides.csv')];
    const TREE = 'river.tree.HoeffdingTreeClassifier()';

    test.each([
      ['naive_bayes.GaussianNB', []],
      ['tree.HoeffdingTreeClassifier', ['--set', 'standardize=true']],
      [
        'ensemble.VotingClassifier',
        ['--set', `models=[${TREE},river.naive_bayes.GaussianNB(),river.linear_model.PAClassifier()]`],
      ],
    ])("River's %s learns it", async (name, more) => {
      const { runs } = await space().json([...FILE, '--labels', 1, '--learner', `py:river.${name}`, ...more]);
      expect(runs[0].summary.accuracy).toBeGreaterThan(0.85);
    });

    test.each([0.25, 1])('a class that refuses every fit fails with its own words, at --labels %s', async (labels) => {
      const learner = ['--learner', 'py:sklearn.linear_model.LogisticRegression', '--set', 'penalty=l1'];
      const ended = await space().run([...FILE, ...learner, '--labels', labels]);
      expect(ended).toMatchObject({
        code: 2,
        stdout: '',
        stderr: expect.stringMatching(/Error: .*refused every fit.*lbfgs/),
      });
    });
  });

  test.each(['sklearn.naive_bayes.MultinomialNB', 'sklearn.svm.LinearSVC', 'river.naive_bayes.MultinomialNB'])(
    '%s learns words and categories as tokens',
    async (name) => {
      const { json, write } = space();
      const rows = Array.from({ length: 400 }, (_, at) => {
        const [word, shop] = [at % 4 === 0 ? 'prize' : 'lunch', at % 4 === 1 ? 'shady' : 'plain'];
        return `hello there your ${word} is ready,${shop},${at % 4 < 2 ? 'spam' : 'ham'}`;
      });
      write('sms.csv', `message,shop,label\n${rows.join('\n')}\n`);
      const learner = ['--learner', `py:${name}`, ...(name.endsWith('NB') ? [] : ['--set', 'tokens=true'])];
      const { runs } = await json([
        'run',
        'sms.csv',
        '--text',
        'message',
        '--batch-size',
        100,
        '--labels',
        1,
        ...learner,
      ]);
      expect(runs[0].summary.accuracy).toBe(1);
    },
  );

  test('a refusal of the first few rows is only a notice', async () => {
    const learner = ['--learner', 'py:sklearn.neighbors.KNeighborsClassifier', '--set', 'n_neighbors=30'];
    const { runs } = await space().json([...RUN, ...learner]);
    expect(runs[0].notices).toEqual([expect.stringContaining('n_neighbors = 30')]);
    expect(runs[0].summary.accuracy).toBeGreaterThan(runs[0].summary.majority);
  });

  test('class_weight goes by the name of a class, and a sweep keeps brackets and inf whole', async () => {
    const { json, write } = space();
    write('coin.csv', `x,y\n${Array.from({ length: 200 }, (_, at) => `${at % 5},${1 + (at % 2)}`).join('\n')}\n`);
    const learner = ['--learners', 'py:sklearn.linear_model.LogisticRegression', '--set', 'C=inf'];
    const sweep = ['--sweep', "class_weight={1:20,2:1},{'2':20}", '--labels', 1, '--batch-size', 100];
    const { runs } = await json(['compare', 'coin.csv', '--no-controls', ...learner, ...sweep]);
    expect(runs.map(({ summary }) => summary.recall)).toEqual([
      [1, 0],
      [0, 1],
    ]);
  });

  test("a part that a class makes itself gets the run's seed", async () => {
    const { json, write } = space();
    write(
      'mine.py',
      `from river import ensemble, tree
class Mine(ensemble.VotingClassifier):
    def __init__(self): super().__init__([ensemble.BaggingClassifier(tree.HoeffdingTreeClassifier(), 2) for _ in "abc"])`,
    );
    const confusion = async () =>
      (await json([...RUN, '--learner', 'py:mine.Mine', '--window', 10])).runs[0].windows.map(
        ({ timing: _, ...scores }) => scores,
      );
    expect(await confusion()).toEqual(await confusion());
  });

  test.each([
    ['sklearn.linear_model.SGDClassifier', ['--set', 'class_weight={7:2}'], /names the class 7.*\n.*'0', '1'/],
    ['sklearn.linear_model.SGDClassifier', ['--set', 'class_weight=balanced'], /not supported for partial_fit/],
    ['absent.Model', [], /package absent is not installed for .*python.*\n.*pip install absent/],
    ['river.dummy.PriorClasifier', [], /has no class PriorClasifier.*\n.*PriorClassifier/],
    ['json.JSONDecoder', [], /not a River or scikit-learn classifier/],
    ['river.tree.HoeffdingTreeClassifier', ['--set', 'grace=5'], /"grace".*\n.*grace_period/],
    ['river.tree.HoeffdingTreeClassifier', ['--set', 'splitter=json.JSONDecoder()'], /not a class of River/],
    ['sklearn.naive_bayes.GaussianNB', ['--set', 'var_smoothing=-1'], /'var_smoothing' parameter/],
  ])('py:%s %j is a wrong call, without a traceback', async (name, more, message) => {
    const { code, stderr } = await space().run([...RUN, '--learner', `py:${name}`, ...more]);
    expect([code, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect(stderr).not.toContain('Traceback');
  });
});
