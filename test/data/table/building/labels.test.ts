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
])('%s get a notice that they look continuous', async (_, count, label) => {
  expect((await labelled(count, label)).notices).toMatch(/looks continuous.*--target/);
});

test('a word of its own in every row is refused', async () => {
  expect(await refusal(labelled(60, (row) => `user${row}`))).toMatch(/60 distinct values in 60 rows.*--target/);
});

test.each([[['a', 'b', 'a;b']], [['[1]', '[2]']], [['a:0.5', 'a:2', 'b:1']], [['0 0.5', '1 0.5', '1 2.5']]])(
  'the labels %j are named as more than a class',
  async (labels) =>
    expect((await labelled(30, (row) => labels[row % labels.length])).notices).toMatch(/look like a list/),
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
  ['dates', (row) => `2024-01-0${1 + (row % 3)}`, /are dates or times.*--target/],
  ['a few round prices', (row) => 5000 * (1 + (row % 18)), /looks continuous/],
  ['counts with a long tail', (row) => (row < 5 ? 40 + 3 * row : row % 30), /looks continuous/],
])('labels that are %s get a notice', async (_, labelOf, notice) => {
  expect((await labelled(600, labelOf)).notices).toMatch(notice);
});

test('a few labels among many rows are classes, even if nearly all differ', async () => {
  const { record } = await labelled(400, (row) => (row < 28 ? String.fromCharCode(65 + (row % 26)) : ''));
  expect(record.classes).toHaveLength(26);
});
