import { expect, test } from 'vitest';
import { selectRows } from '../../../../src/data/table/select.js';
import { readIds } from '../../../../src/data/table/table.js';
import { extrasOf, lines, reader, refusal } from '../../../support/reading.js';

const HOUR = 3_600_000;
const MOMENT = Date.UTC(2024, 2, 25, 14, 5, 9);
const DAY = Date.UTC(2024, 2, 25);
const timed = (times, options = {}) =>
  reader().read(`t,x,y\n${times.map((time, row) => `${time},${row % 3},${row % 2}`).join('\n')}`, {
    time: 't',
    ...options,
  });
const iso = (time) => new Date(time).toISOString();

test.each([
  ['2024-03-25T14:05:09Z', MOMENT],
  ['2024-03-25 14:05:09', MOMENT],
  ['2024-03-25T16:35:09.125+02:30', MOMENT + 125],
  ['2024-03-25 09:05:09 -0500', MOMENT],
  ['2024-03-25 15:05:09+01', MOMENT],
  ['2024-03-25 14:05:09.000500 UTC', MOMENT + 0.5],
  ['20240325T140509Z', MOMENT],
  ['2024-03-25T14', DAY + 14 * HOUR],
  ['2024-W13-1', DAY],
  ['2024/3/25', DAY],
  ['20240325', DAY],
  ['20240325140509', MOMENT],
  ['3/25/2024 2:05:09 PM', MOMENT],
  ['3/25/24 12:00 AM', DAY],
  ['25/03/2024 14:05', MOMENT - 9000],
  ['04.03.2024', Date.UTC(2024, 2, 4)],
  ['25-Mar-24', DAY],
  ['"March 25, 2024 2:05:09 pm"', MOMENT],
  ['"Mon, 25 Mar 2024 14:05:09 GMT"', MOMENT],
  ['2024032514', DAY + 14 * HOUR],
  ['20240325 14:05:09', MOMENT],
  ['2024-03-25T15:05:09+01:00[Europe/Paris]', MOMENT],
  ['2024-03-25 15:05:09 +0100 CET', MOMENT],
  ['2024/03/25 15:05:09 GMT+1', MOMENT],
  ['2024-03-25 2:05:09 p.m.', MOMENT],
  ['3/25/2024 2 PM', DAY + 14 * HOUR],
  ['25.03.2024 14.05.09', MOMENT],
  ['25.03.2024 14.05', MOMENT - 9000],
  ['Mon Mar 25 14:05:09 UTC 2024', MOMENT],
  ['25/Mar/2024:15:05:09 +0100', MOMENT],
  ['25MAR2024', DAY],
  ['2024年3月25日 14:05:09', MOMENT],
  [MOMENT / 1000, MOMENT],
  [`${MOMENT / 1000}.123`, MOMENT + 123],
  [MOMENT + 1, MOMENT + 1],
  [`${MOMENT + 1}000000`, MOMENT + 1],
])('the time %s is read exactly', async (text, time) => {
  const { table, names } = await timed([text, text]);
  expect([extrasOf(table).times, names]).toEqual([[time, time], ['x']]);
});

test.each(['day', 'month'])('one late date shows that the %s comes first', async (first) => {
  const times = Array.from({ length: 20_000 }, (_, row) => Date.UTC(2024, 1, 1) + row * 60_000);
  const spelled = times.map((time) =>
    iso(time).replace(/(....)-(..)-(..)T(.....).*/, first === 'day' ? '$3/$2/$1 $4' : '$2/$3/$1 $4'),
  );
  expect(extrasOf((await timed(spelled)).table).times).toEqual(times);
});

test.each([
  [
    ['01/01/2024', '01/02/2024'],
    /line 3, column "t": the day and month could be either.*2024-02-01 or 2024-01-02.*--time-format dd.MM.yyyy, or --time-format MM.dd.yyyy/,
  ],
  [['13/01/2024', '01/14/2024'], /line 3, column "t": .*other way round/],
  [['2024-01-02', '\n2024-01-01'], /line 4, column "t": the row is out of order.*add --sort/],
  [['02/01/2024', '01/01/2024', '13/01/2024'], /line 3, column "t": the row is out of order/],
  [['2024-01-02', ''], /line 3, column "t": the row has no time/],
  [['2024-01-02', '2024-02-30'], /line 3, column "t": "2024-02-30" is not a date or time/],
  [['2024-01-02', '2024-01-03 25:00'], /line 3, .* is not a date or time/],
  [['2024-01-02', '2024-01-03 10:00+99:00'], /line 3, .* is not a date or time/],
  [['10:30:00', '10:31:00'], /line 2, .* is not a date or time/],
])('the times %j are refused with their line', async (times, message) => {
  expect(await refusal(timed(times))).toMatch(message);
});

test('small numbers are seconds, with a notice', async () => {
  const { table, notices } = await timed([0, 1.5]);
  expect([extrasOf(table).times, notices]).toEqual([[0, 1500], expect.stringMatching(/read as seconds/)]);
});

const EVENTS = `x,y,key,t,known\n${lines(30_000, (row) => `${row % 13},${row % 2},é0${row},${iso(DAY + row * HOUR)},${row % 3 ? iso(DAY + (row + (row % 5)) * HOUR) : ''}`)}`;
const FLAGS = { id: 'key', time: 't', labelTime: 'known' };
const eventsAt = (rows) => ({
  times: rows.map((row) => DAY + row * HOUR),
  labelTimes: rows.map((row) => (row % 3 ? DAY + (row + (row % 5)) * HOUR : Number.POSITIVE_INFINITY)),
  ids: rows.map((row) => `é0${row}`),
});

test('times, label times and ids are no features, and last through --limit and a selection', async () => {
  const { table, record, names } = await reader().read(EVENTS, { ...FLAGS, limit: 25_000 });
  const rows = [...new Array(25_000).keys()];
  expect([names, record.target, table.has]).toEqual([['x'], 'y', { time: true, labelTime: true, id: true }]);
  expect(extrasOf(table)).toEqual(eventsAt(rows));
  expect(extrasOf(await selectRows(table, (row) => row % 700 === 3))).toEqual(
    eventsAt(rows.filter((row) => row % 700 === 3)),
  );
  const ids = readIds(table);
  expect(ids.read(99, 2)).toEqual(['é099', 'é0100']);
  ids.close();
});

test('times are part of the fingerprint only when they are used', async () => {
  const { read } = reader();
  const texts = ['2024-01-01', '2024-01-02'].map((day) => `t,x,y\n${day},1,a\n2024-01-03,2,b\n`);
  const prints = async (options) =>
    new Set(await Promise.all(texts.map(async (text) => (await read(text, options)).record.fingerprint))).size;
  expect([await prints({}), await prints({ time: 't' })]).toEqual([1, 2]);
  expect((await read(texts[0])).notices).toMatch(/Left out "t": dates or times.*--time t/);
});

test('a label before its row is refused with its line', async () => {
  const text = `${EVENTS}1,1,z,2030-01-02,2030-01-01\n`;
  expect(await refusal(reader().read(text, FLAGS))).toMatch(
    /line 30002, column "known": the label comes before its row/,
  );
});

test("ARFF's own date format tells day from month", async () => {
  const text =
    '@attribute x real\n@attribute y {a,b}\n@attribute t date "dd/MM/yyyy HH:mmXXX"\n@data\n1,a,"01/02/2024 01:00+01:00"\n';
  expect(extrasOf((await reader().read(text, { time: 't' })).table).times).toEqual([Date.UTC(2024, 1, 1)]);
});

test('flags that cannot go with times are refused', async () => {
  const { open, read } = reader();
  expect(await refusal(open('sea', { time: '1' }))).toMatch(/--time .* sea is a generator/);
  expect(await refusal(read(EVENTS, { time: 't', shuffle: true }))).toMatch(/--time needs the rows in their own order/);
  for (const flag of [{ labelTime: 'known' }, { sort: true }, { timeFormat: 'excel' }, { labelDeadline: '1d' }]) {
    expect(await refusal(read(EVENTS, flag))).toMatch(/add --time/);
  }
  expect(await refusal(read(EVENTS, { time: 't', target: 't' }))).toMatch(/which is the label column/);
});

test('label times that start empty are spelled as the times are', async () => {
  const text = `t,due,x,y\n${lines(2501, (row) => `20240325,${row < 2500 ? '' : 20240326},${row % 3},${row % 2}`)}`;
  const { table } = await reader().read(text, { time: 't', labelTime: 'due' });
  expect(extrasOf(table).labelTimes.at(-1)).toBe(DAY + 48 * HOUR - 1);
});

test.each(['20240325T1405%Z', '"Mon, 25 Mar 2024 14:05:% GMT"', '25/Mar/2024:14:05:% +0100', '17113755%'])(
  'a column of times such as %s gets a notice that names --time',
  async (time) => {
    const { notices } = await reader().read(
      `t,x,y\n${lines(20, (row) => `${time.replace('%', 10 + row)},${row % 3},${row % 2}`)}`,
    );
    expect(notices).toContain('--time');
  },
);

test.each([
  ['03/04/2024 14:05', 'MM/dd/yyyy HH:mm', Date.UTC(2024, 2, 4, 14, 5)],
  ['3/4/2024 2:05 PM', 'dd/MM/yyyy', Date.UTC(2024, 3, 3, 14, 5)],
  ['03-04-2024', 'MM/dd/yyyy HH:mm', Date.UTC(2024, 2, 4)],
  ['17/06/09 20:10:40', 'yy/MM/dd HH:mm:ss', Date.UTC(2017, 5, 9, 20, 10, 40)],
  ['14102100', 'yyMMddHH', Date.UTC(2014, 9, 21)],
  ['9031405', 'yyMMddHH', Date.UTC(2009, 2, 14, 5)],
  ['081109 203615', 'yyMMdd HHmmss', Date.UTC(2008, 10, 9, 20, 36, 15)],
  ['2024-03-25 15:05 Europe/Paris', 'yyyy-MM-dd HH:mm z', MOMENT - 9000],
  ['Mar 25 14:05:09', 'MMM d HH:mm:ss', Date.UTC(2000, 2, 25, 14, 5, 9)],
  ['14:05:09', 'H:mm:ss', Date.UTC(2000, 0, 1, 14, 5, 9)],
  ['45376.083333', 'excel', DAY + 2 * HOUR],
  ['45376', 'seconds', 45_376_000],
  ['45376', 'milliseconds', 45_376],
  ['2024-03-25T14:05:09Z', 'MM/dd/yyyy', MOMENT],
])('the time %s is read with --time-format %s', async (text, timeFormat, time) => {
  const { table, notices } = await timed([text, text], { timeFormat });
  expect([extrasOf(table).times, notices]).toEqual([[time, time], '']);
});

test.each([
  [
    ['24/03/14 09:00', '24/03/15 09:00'],
    ['yy/MM/dd', 'dd/MM/yy'],
  ],
  [
    ['11.03.12', '11.03.13'],
    ['yy.MM.dd', 'dd.MM.yy'],
  ],
  [
    ['14102100', '14102123'],
    ['yyMMddHH', 'ddMMyyHH', 'seconds'],
  ],
  [
    ['2403140900', '2403141000'],
    ['yyMMddHHmm', 'ddMMyyHHmm', 'seconds'],
  ],
  [
    ['03142024', '03152024'],
    ['MMddyyyy', 'seconds'],
  ],
  [
    ['45365.25', '45366'],
    ['excel', 'seconds'],
  ],
])('the times %j are refused, and each format that the error names reads them', async (times, formats) => {
  const named = [...(await refusal(timed(times))).matchAll(/--time-format ([^\s,]+)/g)].map(([, format]) => format);
  expect(named).toEqual(expect.arrayContaining(formats));
  for (const timeFormat of named) expect((await timed(times, { timeFormat, sort: true })).record.rows).toBe(2);
});

test.each([
  ['%Y-%m-%d', /luxon's tokens/],
  ['YYYY-MM-DD', /luxon's tokens/],
  ['yyyy-mm-dd', /luxon's tokens/],
  ['yyyy-MM-dd HH:MM', /luxon's tokens/],
  ['MM/dd/yyyy', /line 2, column "t": "25.03.2024" is not a date or time in the format/],
])('--time-format %s is refused', async (timeFormat, message) => {
  expect(await refusal(timed(['25.03.2024'], { timeFormat }))).toMatch(message);
});

test.each([
  ['2024-03-25,14:05:00', undefined],
  ['3/25/2024 0:00,2:05 PM', undefined],
  ['25.03.24,14:05', 'dd.MM.yy'],
  ['2024-03-25,1405', 'yyyy-MM-dd HHmm'],
  ['45376,0.586806', 'excel'],
])('the day and clock %s are one time, whichever column comes first', async (cells, timeFormat) => {
  const flags = { time: 'day,clock', timeFormat };
  const turned = cells.split(',').reverse().join();
  for (const text of [`day,clock,x,y\n${cells},1,a\n`, `clock,day,x,y\n${turned},1,a\n`]) {
    const { table, names } = await reader().read(text, flags);
    expect([extrasOf(table).times, names]).toEqual([[MOMENT - 9000], ['x']]);
  }
});

test.each([
  ['2024-03-25 14:05', '2024-03-25', undefined, 24 * HOUR - 1],
  ['2024-03-25 14:05', '2024-03-26 00:00', undefined, 24 * HOUR],
  ['2024-03-25 14:05', '26 Mar 2024', undefined, 48 * HOUR - 1],
  ['03/25/2024 14:05', '03/26/2024', 'MM/dd/yyyy HH:mm', 48 * HOUR - 1],
  ['24032514', '240326', 'yyMMddHH', 48 * HOUR - 1],
  ['24032514', '24032600', 'yyMMddHH', 24 * HOUR],
  ['45376.5', '45376', 'excel', 24 * HOUR - 1],
  [MOMENT / 1000, DAY / 1000 + 86_400, undefined, 24 * HOUR],
])(
  'for a row at %s, the label time %s is due at the end of its day unless it has a clock',
  async (time, due, timeFormat, after) => {
    const { table } = await reader().read(`t,due,x,y\n${time},${due},1,a\n`, {
      time: 't',
      labelTime: 'due',
      timeFormat,
    });
    expect(extrasOf(table).labelTimes).toEqual([DAY + after]);
  },
);

test('--sort gives the table of the sorted file, with ties in their order', async () => {
  const line = (row) =>
    `k${row},${iso(DAY + ((row * 37) % 50) * HOUR)},${iso(DAY + (60 + row) * HOUR)},shop ${row % 7},${row % 11},${row % 3}`;
  const rows = lines(300, line).trimEnd().split('\n');
  const sorted = rows.toSorted((a, b) => a.split(',')[1].localeCompare(b.split(',')[1]));
  const read = (all, sort) => reader().read(`key,t,known,shop,x,y\n${all.join('\n')}`, { ...FLAGS, sort });
  const [ours, theirs] = [(await read(rows, true)).table, (await read(sorted, false)).table];
  expect(ours).toEqual({ ...theirs, folder: ours.folder, reordered: true });
  expect(extrasOf(ours).ids).toEqual(sorted.map((row) => row.split(',')[0]));
});
