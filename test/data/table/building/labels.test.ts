import { expect, test } from 'vitest';
import { lines, reader, refusal } from '../../../support/reading.js';

const labelled = (count, label, options = {}) =>
  reader().read(`x,y\n${lines(count, (row) => `${(row * 37) % 11},${label(row)}`)}`, options);

test('missing labels are counted by their reason', async () => {
  const { notices } = await labelled(60, (row) => ['a', 'b', '', 'null', 'null', 'none'][row % 6], {
    unlabelled: ['none'],
  });
  expect(notices).toBe(
    '40 labels in "y" count as missing: 20 are "null"; 10 are empty; 10 are "none", as the flags say. ' +
      'Rows without a label are not scored. If "null" is a class, add --keep null.',
  );
});

test('--keep holds for categories too, and a numeric column keeps its missing values', async () => {
  expect(await reader().rows('x,land,y\nNA,NA,NA\n1,FR,a\n2,FR,a\n', { keep: ['NA'] })).toContainEqual([
    null,
    'NA',
    'NA',
  ]);
});

test('-1 among words gets a hint, and among numbers none', async () => {
  expect((await labelled(30, (row) => ['cat', 'dog', -1][row % 3])).notices).toMatch(/--unlabelled -1/);
  expect((await labelled(30, (row) => (row % 3) - 1)).notices).toBe('');
});

test.each([
  ['26 words', (at) => `w${at % 26}`],
  ['26 codes', (at) => (at % 26) + 1],
])('%s in 40 labels are classes', async (_, label) => {
  const { record, notices } = await labelled(2000, (row) => (row % 50 ? '' : label(row / 50)));
  expect([record.classes.length, notices.includes('continuous')]).toEqual([26, false]);
});

test.each([
  ['prices', 3000, (row) => 90_000 + 100 * ((row * 7) % 200)],
  ['a few prices', 12, (row) => 90_000 + 700 * row],
  ['ages', 3000, (row) => 18 + ((row * 7) % 60)],
  ['amounts', 3000, (row) => `$${25 * ((row * 7) % 60)}`],
])('%s are refused as continuous, unless --nominal confirms them', async (_, count, label) => {
  expect(await refusal(labelled(count, label))).toMatch(/looks continuous.*--target.*--nominal y/);
  expect((await labelled(count, label, { nominal: ['y'] })).record.labelledRows).toBe(count);
});

test('a word of its own in every row is refused', async () => {
  expect(await refusal(labelled(60, (row) => `user${row}`))).toMatch(/60 distinct values in 60 rows.*--target/);
});

test.each([[['a', 'b', 'a;b']], [['[1]', '[2]']], [['a:0.5', 'a:2', 'b:1']], [['0 0.5', '1 0.5', '1 2.5']]])(
  'the labels %j are refused as more than a class, unless --classes names them',
  async (classes) => {
    const label = (row) => classes[row % classes.length];
    expect(await refusal(labelled(30, label))).toMatch(/look like a list/);
    expect((await labelled(30, label, { classes })).record.classes).toEqual(classes.toSorted());
  },
);

test('classes of several words get no notice', async () => {
  expect((await labelled(30, (row) => ['type 1', 'type 2', 'very low', 'low'][row % 4])).notices).toBe('');
});

test('codes that are the same number are named, and --keep tells them apart', async () => {
  const code = (row) => ['1.1', '1.10', '1.2'][row % 3];
  const merged = await labelled(30, code);
  expect([merged.record.classes, merged.notices]).toEqual([['1.1', '1.2'], expect.stringContaining('--keep 1.10')]);
  const kept = await labelled(30, code, { keep: ['1.10'] });
  expect([kept.record.classes, kept.notices]).toEqual([['1.1', '1.10', '1.2'], '']);
  expect((await labelled(30, (row) => ['1', '1.0', '0'][row % 3])).notices).toBe('');
});

test.each([
  ['lists without a single item', (row) => ['"a,b"', '"b,c"', '"a,c"'][row % 3], /look like a list/],
  ['dates', (row) => `2024-01-0${1 + (row % 3)}`, /has dates or times.*--target/],
  ['a few round prices', (row) => 5000 * (1 + (row % 18)), /looks continuous/],
  ['counts with a long tail', (row) => (row < 5 ? 40 + 3 * row : row % 30), /looks continuous/],
])('labels that are %s are refused, even if --classes names one of them', async (_, labelOf, message) => {
  expect(await refusal(labelled(600, labelOf, { classes: ['5000'] }))).toMatch(message);
});

test('a few labels among many rows are classes, even if nearly all differ', async () => {
  const { record } = await labelled(400, (row) => (row < 28 ? String.fromCharCode(65 + (row % 26)) : ''));
  expect(record.classes).toHaveLength(26);
});

test('declared classes take their place by name, whether or not they appear', async () => {
  const { table, rows } = await labelled(4, (row) => ['b', '2.0'][row % 2], { classes: ['a', ' 2.00', 'b'] });
  expect([table.schema.classes, table.classRows]).toEqual([
    ['2', 'a', 'b'],
    [2, 0, 2],
  ]);
  expect(rows().map(([, label]) => label)).toEqual(['b', '2', 'b', '2']);
});

test.each([
  [['legit'], { positive: 'fraud' }, ['fraud', 'legit'], [0, 12]],
  [['fraud'], { positive: 'FRAUD' }, ['fraud'], [12]],
  [['fraud'], { negative: 'legit' }, ['legit', 'not legit'], [0, 12]],
  [['fraud'], { negative: 'legit', positive: 'fraud' }, ['fraud', 'legit'], [12, 0]],
  [['legit'], { negative: 'legit', positive: 'fraud' }, ['fraud', 'legit'], [0, 12]],
  [['a', 'b'], { negative: 'a', positive: 'a' }, ['a', 'not a'], [6, 6]],
  [['a', 'b'], { positive: 'c', classes: ['c'] }, ['a', 'b', 'c'], [6, 6, 0]],
])('the labels %j with %j give the classes %j', async (labels, options, classes, classRows) => {
  const { table } = await labelled(12, (row) => labels[row % labels.length], options);
  expect([table.schema.classes, table.classRows]).toEqual([classes, classRows]);
});

test('a --positive that is neither of two classes is taken for mistyped', async () => {
  const message = await refusal(labelled(12, (row) => ['fraud', 'legit'][row % 2], { positive: 'frod' }));
  expect(message).toMatch(/--positive frod: no such label.*--positive fraud; or add --classes frod/);
});

test.each([
  [24, {}, 'fraud'],
  [25, {}, 'legit'],
  [90, {}, 'legit'],
  [24, { negative: 'fraud' }, 'not fraud'],
])('with %i frauds in 100 rows and %j, the positive class is %s', async (frauds, options, positive) => {
  const { record } = await labelled(100, (row) => ((row * 37) % 100 < frauds ? 'fraud' : 'legit'), options);
  expect(record.positiveClass).toBe(positive);
});

test('a file in which each class is one run needs a word on its order', async () => {
  const thirds = (row) => 'abc'[Math.floor(row / 34)];
  expect(await refusal(labelled(100, thirds))).toMatch(/sorted by class.*--shuffle, or --no-shuffle/);
  expect(await refusal(labelled(100, (row) => (row < 50 ? 'ok' : row % 2), { negative: 'ok' }))).toMatch(/sorted/);
  for (const shuffle of [true, false]) expect((await labelled(100, thirds, { shuffle })).notices).toBe('');
  expect((await labelled(99, thirds)).notices).toMatch(/long runs/);
  expect((await labelled(200, (row) => thirds(row % 100))).notices).toMatch(/long runs/);
  const timed = `t,x,y\n${lines(100, (row) => `${1.7e9 + row},${row % 7},${thirds(row)}`)}`;
  expect((await reader().read(timed, { time: 't' })).notices).toBe('');
});

test('a table from the cache comes with the notices of its first reading', async () => {
  const { write, open } = reader();
  const path = write(`id,x,y\n${lines(30, (row) => `${row},${row % 7},${['a', 'b', ''][row % 3]}`)}`);
  const [first, second] = [await open(path), await open(path)];
  expect(first.notices).toMatch(/Left out "id".*\n10 labels/);
  expect([second.table.folder, second.notices]).toEqual([first.table.folder, first.notices]);
});
