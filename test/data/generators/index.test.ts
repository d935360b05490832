import { execFileSync } from 'node:child_process';
import { describe, expect, test } from 'vitest';
import { WEKA_JAR } from '../../../bench/c45/sides.js';
import { argmax, mean } from '../../../src/core/support/arrays.js';
import { Random } from '../../../src/core/support/random.js';
import { findGenerator, GENERATORS } from '../../../src/data/generators/index.js';
import { describeWith } from '../../support/available.js';

function draw(name, seed = 1) {
  const { schema, blocks } = findGenerator(name);
  const width = schema.features.length;
  return [...blocks(seed)].flatMap(({ features, labels }) =>
    Array.from(labels, (label, row) => ({ x: [...features.subarray(row * width, (row + 1) * width)], label })),
  );
}

const share = (rows, holds) => mean(rows.map((row, at) => Number(holds(row, at))));

describe.for(GENERATORS.map(({ name }) => name))('%s', (name) => {
  test('gives the same rows for one seed and others for another', () => {
    const rows = draw(`${name}:rows=700,drift=gradual`);
    expect(rows).toHaveLength(700);
    expect(draw(`${name}:rows=700,drift=gradual`)).toEqual(rows);
    expect(draw(`${name}:rows=700,drift=gradual`, 2)).not.toEqual(rows);
  });

  test('noise changes its share of the labels and no feature', () => {
    const [clean, noisy] = [0, 0.2].map((noise) => draw(`${name}:rows=10000,noise=${noise}`));
    expect(share(noisy, ({ x }, at) => String(x) === String(clean[at].x))).toBe(1);
    expect(share(noisy, ({ label }, at) => label !== clean[at].label)).toBeCloseTo(0.2, 1.5);
  });

  test('a ratio sets the shares of the first and the last class', () => {
    const rows = draw(`${name}:rows=4000,noise=0,ratio=9`);
    const last = findGenerator(name).schema.classes.length - 1;
    const [first, rare] = [0, last].map((wanted) => share(rows, ({ label }) => label === wanted));
    expect(rare / (first + rare)).toBeCloseTo(0.1, 1.3);
  });

  test('an abrupt drift changes nothing before its row and something after it', () => {
    const [steady, drifting] = ['none', 'abrupt'].map((drift) => draw(`${name}:rows=2000,drifts=1,drift=${drift}`));
    expect(drifting.slice(0, 1000)).toEqual(steady.slice(0, 1000));
    // A new LED concept shows the same digits on other features.
    const differs = ({ x, label }, at) =>
      name === 'led' ? String(x) !== String(steady[at].x) : label !== steady[at].label;
    expect(share(drifting.slice(1000), (row, at) => differs(row, 1000 + at))).toBeGreaterThan(0.03);
  });
});

test('SEA goes through the thresholds 8, 9, 7 and 9.5', () => {
  const rows = draw('sea:rows=200000,noise=0');
  expect(share(rows, ({ x, label }, at) => label === +(x[0] + x[1] > [8, 9, 7, 9.5][Math.floor(at / 50_000)]))).toBe(1);
  expect(share(rows.slice(0, 50_000), ({ label }) => label === 0)).toBeCloseTo((8 * 8) / 200, 2);
});

test('a generator tells the first row of each new concept, and where a gradual change starts', () => {
  const drifts = (parameters) => findGenerator(`sea:${parameters}`).drifts;
  expect(drifts('rows=1000,drifts=2')).toEqual([334, 667]);
  expect(drifts('rows=1000,drifts=1,drift=gradual,width=0.2')).toEqual([450]);
  expect([drifts('drift=none'), drifts('concepts=1'), drifts('rows=2,drifts=5')]).toEqual([[], [], [1]]);
  const [steady, drifting] = ['none', 'abrupt'].map((drift) => draw(`rbf:rows=1000,drifts=2,drift=${drift}`));
  expect(drifting.findIndex(({ x }, at) => x[0] !== steady[at].x[0])).toBe(334);
});

test.for([
  ['drift=recurring', [8, 9, 8, 9, 8]],
  ['concepts=3', [8, 9, 7, 8, 9]],
])('with %s, earlier concepts come back', ([parameters, thresholds]) => {
  const rows = draw(`sea:rows=5000,noise=0,drifts=4,${parameters}`);
  expect(share(rows, ({ x, label }, at) => label === +(x[0] + x[1] > thresholds[Math.floor(at / 1000)]))).toBe(1);
});

test('sine goes through its two curves, each with both assignments of the classes', () => {
  const [first, second] = [([x, y]) => y < Math.sin(x), ([x, y]) => y < 0.5 + 0.3 * Math.sin(3 * Math.PI * x)];
  const rules = [first, (x) => !first(x), second, (x) => !second(x)];
  const rows = draw('sine:rows=20000,irrelevant=2');
  expect(share(rows, ({ x, label }, at) => label === +rules[Math.floor(at / 5000)](x))).toBe(1);
  expect(share(rows.slice(0, 5000), ({ label }) => label)).toBeCloseTo(1 - Math.cos(1), 1.5);
});

test("STAGGER's rules hold for 1, 5 and 6 of 9 blocks", () => {
  const rows = draw('stagger:rows=30000');
  const shares = [0, 1, 2].map((part) => share(rows.slice(10_000 * part, 10_000 * (part + 1)), ({ label }) => label));
  expect(shares).toEqual([1, 5, 6].map((ninths) => expect.closeTo(ninths / 9, 1.5)));
});

test.for([
  [
    'translate',
    [
      [0, 0],
      [4 * Math.SQRT2, 4 * Math.SQRT2],
    ],
    [[2 * Math.PI * Math.SQRT1_2, 2 * Math.PI * Math.SQRT1_2]],
  ],
  [
    'rotate',
    [
      [4, 0],
      [-4, 0],
    ],
    [
      [0, 4],
      [0, -4],
    ],
  ],
  [
    'cross',
    [
      [4, 0],
      [-4, 0],
    ],
    [
      [4 - 2 * Math.PI, 0],
      [2 * Math.PI - 4, 0],
    ],
  ],
])('clusters that %s start 8 apart, and cover the distance that their speed says', ([motion, starts, ends]) => {
  const rows = draw(`clusters:rows=41000,motion=${motion},gap=8,speed=${(2 * Math.PI) / 40_000}`);
  const centres = (part, count) =>
    [0, 1]
      .slice(0, count)
      .map((wanted) => [0, 1].map((at) => mean(part.filter(({ label }) => label === wanted).map(({ x }) => x[at]))));
  const near = (points) => points.map((point) => point.map((value) => expect.closeTo(value, 0.3)));
  expect(centres(rows.slice(0, 1000), 2)).toEqual(near(starts));
  expect(centres(rows.slice(-2000), ends.length)).toEqual(near(ends));
});

test('a ratio leaves the concept moving as fast as it would, and one that cannot be met is refused', () => {
  const weights = firstWeights(2);
  const rows = draw('hyperplane:rows=1000,features=2,drifting=1,speed=0.002,reversal=0,noise=0,ratio=20');
  const side = ([a, b], row) => (weights[0] + 0.002 * row) * (a - 0.5) + weights[1] * (b - 0.5);
  expect(share(rows, ({ x, label }, row) => label === +(side(x, row) >= 0))).toBe(1);
  expect(() => draw('random-tree:rows=50,numeric=1,nominal=0,depth=1,classes=9,ratio=1')).toThrow(
    /ratio cannot be met/,
  );
});

test('LED lights the usual number of segments, and its best possible accuracy is the known 74%', () => {
  const clean = draw('led:rows=500,flip=0');
  const digits = Array.from({ length: 10 }, (_, digit) => clean.find(({ label }) => label === digit).x.slice(0, 7));
  expect(digits.map((lit) => lit.filter(Boolean).length)).toEqual([6, 2, 5, 5, 4, 5, 6, 3, 7, 6]);
  const nearest = (x) => argmax(digits.map((lit) => lit.filter((bit, at) => bit === x[at]).length));
  const rows = draw('led:rows=30000');
  expect(share(rows, ({ x, label }) => nearest(x) === label)).toBeCloseTo(0.74, 1.7);
  expect([rows[0].x.length, share(rows, ({ x }) => x[23])]).toEqual([24, expect.closeTo(0.5, 1.7)]);
});

test('a random tree gives equal rows one class, a new tree another, and a recurring tree the first again', () => {
  const rows = draw('random-tree:rows=9000,numeric=0,nominal=3,categories=3,classes=4,drifts=2,drift=recurring');
  const rules = (part) =>
    [...new Set(rows.slice(3000 * part, 3000 * (part + 1)).map(({ x, label }) => `${x} ${label}`))].sort();
  expect(rules(0)).toHaveLength(27);
  expect(rules(1)).not.toEqual(rules(0));
  expect(rules(2)).toEqual(rules(0));
});

test('a random tree of depth 3 cuts one numeric feature into at most 8 ranges', () => {
  const rows = draw('random-tree:rows=5000,numeric=1,nominal=0,depth=3,classes=100').sort((a, b) => a.x[0] - b.x[0]);
  const ranges = rows.filter(({ label }, at) => label !== rows[at - 1]?.label).length;
  expect([ranges > 4, ranges <= 8]).toEqual([true, true]);
});

test('in a gradual drift the new concept comes in on a logistic curve', () => {
  const rows = draw('sea:rows=400000,noise=0,drift=gradual,drifts=1,width=0.5');
  for (const offset of [-1, -0.25, 0, 0.25, 1]) {
    const centre = 200_000 + offset * 100_000;
    const disputed = rows
      .slice(centre - 10_000, centre + 10_000)
      .filter(({ x }) => x[0] + x[1] > 8 && x[0] + x[1] <= 9);
    expect(share(disputed, ({ label }) => label === 0)).toBeCloseTo(1 / (1 + Math.exp(-4 * offset)), 1);
  }
});

describeWith(WEKA_JAR, 'agrawal', () => {
  test("all ten rules give the classes that Weka's do", () => {
    const byRule = Array.from({ length: 10 }, (_, at) => draw(`agrawal:rows=3000,drift=none,concept=${at + 1}`));
    const input = byRule[0].map(({ x }) => x).join('\n');
    const theirs = execFileSync('java', ['-cp', WEKA_JAR, 'test/data/generators/AgrawalRules.java'], { input });
    expect(byRule[0].map((_, row) => byRule.map((rows) => rows[row].label).join(''))).toEqual(
      String(theirs).trim().split('\n'),
    );
  });
});

/** A generator's first weights are the first numbers of its concept's random stream. */
function firstWeights(count) {
  const random = new Random(1, 'concept', 0);
  return Array.from({ length: count }, () => random.uniform());
}

test('the hyperplane passes through the centre, and its moving weights gain their speed per row', () => {
  const weights = firstWeights(4);
  const rows = draw('hyperplane:rows=3000,features=4,drifting=2,speed=0.002,reversal=0,noise=0');
  const side = (x, row) => mean(x.map((value, at) => (weights[at] + (at < 2 ? 0.002 * row : 0)) * (value - 0.5)));
  expect(share(rows, ({ x, label }, row) => label === +(side(x, row) >= 0))).toBe(1);
});

test('an RBF cloud stays at speed 0, and otherwise covers its speed per row', () => {
  const shift = (speed) => {
    const rows = draw(`rbf:rows=40000,features=3,centres=2,speed=${speed}`);
    const [early, late] = [rows.slice(0, 20_000), rows.slice(20_000)].map((half) =>
      half.filter(({ label }) => label === 0),
    );
    return Math.hypot(...[0, 1, 2].map((at) => mean(late.map(({ x }) => x[at])) - mean(early.map(({ x }) => x[at]))));
  };
  expect(shift(0)).toBeLessThan(0.02);
  expect(shift(0.000005)).toBeCloseTo(0.1, 1.3);
});

describe("the DSeSAL paper's stream", () => {
  test('its name spells out its parameters, in any letter case', () => {
    const spelled = draw(
      'dsesal-hyperplane:classes=3,rows=2000,features=6,drifting=2,period=300,change=0.4,reversal=0.5',
    );
    expect(draw('c3-I2k-d6-p2-N300-t0.4-h0.5')).toEqual(spelled);
    expect(draw('C3-i2K-D6-P2-n300-T0.4-H0.5')).toEqual(spelled);
    expect(findGenerator('c2-I1m-d10-p5-N1000-t0.1-h0.2')).toMatchObject({ rows: 1_000_000, batchSize: 500 });
  });

  test('the class rises with equation (16) while the weights stand still, and not once they move', () => {
    const weights = firstWeights(10);
    const level = ({ x }) => mean(x.map((value, at) => weights[at] / (value + value ** 2)));
    const rises = (name) =>
      draw(name)
        .sort((a, b) => level(a) - level(b))
        .every(({ label }, at, rows) => at === 0 || label >= rows[at - 1].label);
    expect([rises('c4-I3k-d10-p5-N1000-t0-h0.2'), rises('c4-I3k-d10-p5-N1000-t0.1-h0.2')]).toEqual([true, false]);
  });

  test('the classes are still balanced after a long drift', () => {
    const last = draw('c4-I50k-d10-p5-N1000-t0.1-h0').slice(-10_000);
    for (const known of [0, 1, 2, 3]) expect(share(last, ({ label }) => label === known)).toBeCloseTo(0.25, 1.2);
  });
});

test('class names sort in the order of their numbers', () => {
  const { classes } = findGenerator('rbf:classes=26').schema;
  expect([...new Set(classes)].sort()).toEqual(classes);
});

test('spaces, capitals and digit separators in parameters make no difference', () => {
  expect(draw('SEA: Rows = 1_000, drift=Gradual,')).toEqual(draw('sea:rows=1e3,drift=gradual'));
});

test('a path is no generator', () => {
  for (const name of ['sea.csv', './sea', 'C:\\sea', 'c2-I50k-d10-p5-N1000-t0.1-h0.2.csv'])
    expect(findGenerator(name)).toBeUndefined();
});

test.for([
  ['sea:gradual', /"gradual" gives sea no value/],
  ['random-tree:depth=20', /over 1,048,576 leaves/],
  ['random-tree:numeric=0,nominal=0', /needs a feature/],
  ['rbf:classes=9,centres=3', /3 centres are too few for 9 classes/],
  ['c2-I50k-d3-p5-N1000-t0.1-h0.2', /5 of 3 weights cannot move/],
  ['c1-I50k-d10-p5-N1000-t0.1-h0.2', /classes .* cannot be "1"/],
])('%s is refused with its cause', ([name, message]) => {
  expect(() => findGenerator(name)).toThrow(message);
});
