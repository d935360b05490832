import { expect, test } from 'vitest';
import { extrasOf, reader, refusal } from '../../support/reading.js';

/** Rows of a second, a label and the second of that label, with a deadline of ten seconds. */
async function settled(rows, options = {}) {
  const text = `t,x,y,came\n${rows.map(([time, label, came], row) => `${time},${row % 3},${label},${came}`).join('\n')}`;
  const flags = { time: 't', labelTime: 'came', timeFormat: 'seconds', labelDeadline: '10s' };
  const read = await reader().read(text, { ...flags, ...options });
  const due = extrasOf(read.table).labelTimes.map((time) => time / 1000);
  return { ...read, due, labels: read.rows().map((row) => row.at(-1)) };
}

const NEVER = Number.POSITIVE_INFINITY;
const CLICKS = [
  [0, 'click', 4],
  [1, '', ''],
  [2, 'click', 13],
  [3, 'click', 13],
  [20, '', ''],
  [21, '', ''],
  [22, 'click', 30],
];

test('silence and a late click are negative at the deadline, and the last rows stay open whatever their class', async () => {
  const { labels, due, notices } = await settled(CLICKS, { negative: 'none', positive: 'click' });
  expect(labels).toEqual(['click', 'none', 'none', 'click', 'none', null, null]);
  expect(due).toEqual([4, 11, 12, 13, 30, NEVER, NEVER]);
  expect(notices.split('\n')).toEqual([
    'The class is "none" for 2 rows with no label by the deadline.',
    'The label of 1 row came after the deadline, and counts as "none".',
    'The deadline of 2 rows lies past the end of the stream, so they are neither scored nor learned.',
  ]);
});

test('the negative class is the one that never announces itself, or the opposite of 1', async () => {
  expect((await settled(CLICKS, { classes: ['click', 'away'] })).labels.slice(0, 3)).toEqual(['click', 'away', 'away']);
  const ones = CLICKS.map(([time, label, came]) => [time, label && 1, came]);
  expect((await settled(ones)).labels.slice(0, 3)).toEqual(['1', '0', '0']);
  expect(await refusal(settled(CLICKS))).toMatch(/add --negative/);
});

test('a log that writes both classes keeps the labels of its last rows', async () => {
  const { labels, due } = await settled(CLICKS.map(([time, label, came]) => [time, label ? 1 : 0, came]));
  expect(labels.join('')).toBe('1001001');
  expect(due).toEqual([4, 11, 12, 13, 30, 31, 30]);
});

test('a stream that is shorter than its deadline is refused', async () => {
  expect(await refusal(settled(CLICKS, { negative: 'none', labelDeadline: '1d' }))).toMatch(/shorter --label-deadline/);
});
