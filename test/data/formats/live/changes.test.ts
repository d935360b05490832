import { readFileSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { hashedCell, joinTokens } from '../../../../src/core/tokens.js';
import { Clock } from '../../../../src/data/formats/live/clock.js';
import { readLive } from '../../../../src/data/formats/live/read-live.js';
import { hashText } from '../../../../src/data/table/cells/words.js';
import { readTokens } from '../../../../src/data/table/tokens.js';
import { describeWith, shared } from '../../../support/available.js';
import { lines, reader, refusal } from '../../../support/reading.js';
import { cut, joined, live, resumed } from './reading.js';

const HOUR = 3_600_000;
const YEAR = 365 * 24 * HOUR;
const STEPS = [1, 1e6];

test('a warm-up may have one class, or none where classes are declared', async () => {
  reader();
  expect(await live('x,y\n1,a\n2,a\n3,b\n')).toMatchObject({
    firstSchema: { classes: ['a'] },
    schema: { classes: ['a', 'b'] },
    labels: [0, 0, 1],
    classCounts: [2],
  });
  for (const flags of [{ classes: ['b', 'a'] }, { positive: 'b', negative: 'a' }]) {
    expect(await live('x,y\n1,\n2,\n3,b\n', flags)).toMatchObject({
      firstSchema: { classes: ['a', 'b'] },
      labels: [-1, -1, 1],
    });
  }
  expect((await live('x,y\n1,ok\n2,ok\n3,b\n4,c\n', { negative: 'ok' })).labels).toEqual([1, 1, 0, 0]);
});

test('past the limit a category is a hash and a class is no label, and the rows are delivered', async () => {
  reader();
  const { schema, labels, features, notices } = await live(`k,y\n${lines(50_002, (row) => `k${row},c${row}`)}`, {
    nominal: ['k'],
  });
  expect([schema.features[0].categories.length, schema.classes.length, labels.length]).toEqual([50_000, 1000, 50_002]);
  expect([features.slice(-3), labels.slice(999, 1001)]).toEqual([
    [49_999, ...['k50000', 'k50001'].map((name) => hashedCell(hashText(name)))],
    [999, -1],
  ]);
  expect(notices).toEqual([expect.stringMatching(/1,000 classes/)]);
});

test.each([
  ['a header with a new column', 'a,risk,b,y\n3,9,u,q\n4,9,v,p\n'],
  ['a header in another order', 'y,b,a\nq,u,3\np,v,4\n'],
  ['the same header', 'a,b,y\n3,u,q\n4,v,p\n'],
  ['a field after the label', '3,u,q,9\n4,v,p,9\n', -1],
  ['a field before the label', '3,u,9,q\n4,v,9,p\n', -1],
  ['one longer row', '3,u,9,q\n4,v,p\n', -1],
])('rows go on after %s', async (_, rest, third = 1) => {
  reader();
  for (const step of STEPS) {
    for (const warmup of [2, 4]) {
      expect(await live(`a,b,y\n1,u,p\n2,v,q\n${rest}`, { step, warmup })).toMatchObject({
        features: [1, 0, 2, 1, 3, 0, 4, 1],
        labels: [0, 1, third, 0],
        skipped: [],
      });
    }
  }
});

test('a column that a later header lacks is missing, and a header of categories is no row', async () => {
  reader();
  const { features, labels } = await live('a,b,c,y\n1,u,5,p\n2,v,6,q\nb,a\nv,3\n');
  expect([features.slice(6), labels]).toEqual([
    [3, 1, Number.NaN],
    [0, 1, -1],
  ]);
  expect((await live('b,y\nu,p\nv,q\nb,y\nu,q\n', { header: true })).labels).toEqual([0, 1, 1]);
});

test('a longer row is unlabelled while its label could be either of two fields', async () => {
  reader();
  expect((await live('a,y\n1,0\n2,1\n3,0,1\n4,5,1\n5,1,0\n')).labels).toEqual([0, 1, -1, -1, 0]);
});

test('a new key leaves the other values as they are', async () => {
  reader();
  const { features, notices } = await live('{"a":1,"y":"p"}\n{"a":2,"y":"q"}\n{"risk":9,"a":3,"y":"p"}\n');
  expect([features, notices]).toEqual([[1, 2, 3], [expect.stringContaining('"risk"')]]);
});

test('text gives the tokens of the file, and a row with only text is no label line', async () => {
  const text = `id,note,y\n${lines(12, (row) => `k${row},"Call ${row}, now",${['', 'p', 'q'][row % 3]}`)}`;
  const flags = { id: 'id', text: ['note'] };
  const { table } = await reader().read(text, flags);
  const first = await live(text.slice(0, text.indexOf('k5')), { ...flags, warmup: 3, step: 9 });
  const rest = await resumed(first, text.slice(text.indexOf('k5')), flags);
  expect(joinTokens([...first.tokens, ...rest.tokens])).toEqual(readTokens(table).read(0, 12));
});

test.each([
  ['LIBSVM', (row) => `${row % 2} ${row + 1}:1 9000:0.5`],
  ["Vowpal Wabbit's text", (row) => `${row % 2} |user u${row} | price:0.5`],
])('%s gives the tokens of a wide file, also after a restart', async (_, line) => {
  const { table } = await reader().read(lines(1200, line));
  const first = await live(lines(5, line), { step: 9 });
  const rest = await resumed(
    first,
    lines(5, (row) => line(row + 5)),
  );
  expect(joinTokens([...first.tokens, ...rest.tokens])).toEqual(readTokens(table).read(0, 10));
});

test('a model of narrow LIBSVM reads its own columns', async () => {
  const { table } = await reader().read('0 1:1\n1 2:1\n');
  const known = { schema: table.schema, target: 'class' };
  expect(await live('1 2:5\n0 1:4 3:9\n', { known })).toMatchObject({ features: [0, 5, 4, 0], labels: [1, 0] });
});

const clockOf = (hours) => {
  const clock = new Clock();
  return hours.map((hour) => clock.tick(hour * HOUR) / HOUR);
};
const range = (from, to) => Array.from({ length: to - from }, (_, at) => from + at);

test('the clock follows rows in order, and waits for late ones and those far ahead', () => {
  expect(clockOf([0, 1, 2, 66, 67])).toEqual([0, 1, 2, 66, 67]);
  expect(clockOf([0, 1, 2, 1.5, 9000, 3, 4])).toEqual([0, 1, 2, 2, 2, 3, 4]);
  expect(clockOf([0, 1, 2, 9000, 9001, 9002, 9003])).toEqual([0, 1, 2, 2, 2, 9002, 9003]);
});

test('after a false leap the clock goes on at the pace of the rows, but a replay does not move it', () => {
  expect(clockOf([9000, ...range(0, 13)]).slice(-4)).toEqual([9000, 9001, 9002, 9003]);
  expect(clockOf([0, 1, 9000, 9001, 9002, ...range(2, 14)]).slice(-3)).toEqual([9002, 9003, 9004]);
  const rows = [...range(0, 20), ...range(60, 80)];
  expect(clockOf([...rows, ...rows, 80]).slice(-3)).toEqual([79, 79, 80]);
});

test('a label keeps its delay when its row has the wrong year', async () => {
  reader();
  const rows = [
    [0, 1],
    [1, 2],
    [2 + 8760, 4 + 8760],
    [3 + 8760, 5],
    [4, 6],
  ];
  const text = `t,due,x,y\n${rows.map((hours) => `${hours.map((hour) => 1.7e9 + 3600 * hour)},1,a\n`).join('')}`;
  const { times, labelTimes } = await live(text, { time: 't', labelTime: 'due' });
  const hours = (values) => values.map((time) => (time - 1.7e12) / HOUR);
  expect([hours(times), hours(labelTimes)]).toEqual([
    [0, 1, 1, 1, 4],
    [1, 2, 3, 5, 6],
  ]);
});

test('with a deadline, a label that is missing or too late is the negative class at the deadline', async () => {
  reader();
  const text = 't,due,x,y\n1700000000,1700000010,1,click\n1700000001,,2,\n1700000002,1700009999,3,click\n';
  const { schema, labels, labelTimes } = await live(text, {
    time: 't',
    labelTime: 'due',
    labelDeadline: '1h',
    negative: 'none',
  });
  expect(labels.map((label) => schema.classes[label])).toEqual(['not none', 'none', 'none']);
  expect(labelTimes.map((time) => time / 1000 - 1.7e9)).toEqual([10, 3601, 3602]);
});

test.each([
  [
    'JSON Lines',
    (row) => `{"id":"k${row}","amount":${row % 7},"country":"c${row % 2}"}`,
    '',
    '{"id":"k0","outcome":"bad"}',
  ],
  ['CSV', (row) => `k${row},${row % 7},c${row % 2}`, 'id,amount,country\n', 'k0,bad'],
])('labels that come later than the warm-up need --target in %s', async (_, row, header, label) => {
  reader();
  const text = `${header}${lines(40, row)}${label}\n`;
  expect(await refusal(live(text, { id: 'id', warmup: 30 }))).toMatch(/--target/);
  expect(await live(text, { id: 'id', warmup: 30, target: 'outcome', classes: ['bad', 'good'] })).toMatchObject({
    schema: { features: [{ name: 'amount' }, { name: 'country' }] },
    deliveries: [{ before: 40, id: 'k0', label: 0 }],
    skipped: [],
  });
});

test.each(['k0,q\nid,x,y\nk1,5,\n', '{"id":"k0","y":"q"}\n{"id":"k1","x":5}\n'])(
  'with a model, the first line may be a label line: %j',
  async (text) => {
    const { table } = await reader().read('x,y\n1,p\n2,q\n');
    expect(await live(text, { id: 'id', known: { schema: table.schema, target: 'y' } })).toMatchObject({
      features: [5],
      deliveries: [{ before: 0, id: 'k0', label: 1 }],
      skipped: [],
    });
  },
);

test('a row that has lost all but its id and a number makes no class', async () => {
  reader();
  const { schema, skipped } = await live('id,x,y\nk1,1,p\nk2,2,\nk3,3.5\n', { id: 'id' });
  expect([schema.classes, skipped]).toMatchObject([['p'], [{ line: 4 }]]);
});

const CONTENTS = ['features', 'labels', 'ids', 'times', 'ownTimes'];
const contentsOf = (...streams) => ({
  ...Object.fromEntries(CONTENTS.map((key) => [key, streams.flatMap((stream) => stream[key])])),
  deliveries: streams.flatMap((stream) => stream.deliveries.map(({ id, label }) => [id, label])),
  skipped: streams.flatMap((stream) => stream.skipped).length,
  notices: streams.flatMap((stream) => stream.notices).sort(),
  schema: streams.at(-1).schema,
});

test('a stream gives the same however it is cut into chunks, and wherever it is stopped and resumed', async () => {
  reader();
  const kinds = fc.constantFrom('row', 'row', 'row', 'label', 'label', 'header', 'longer', 'bad', 'late', 'ahead');
  const events = fc.array(fc.tuple(kinds, fc.nat(5), fc.nat(4)), { minLength: 5, maxLength: 30 });
  const options = { id: 'id', time: 't', target: 'y', warmup: 2 };
  const property = fc.asyncProperty(events, fc.nat(30), fc.boolean(), async (list, stopAt, repeatsHeader) => {
    let header = 'id,t,x,town,y';
    const sent = list.map(([kind, town, label], at) => {
      const before = header;
      const t = 1.7e9 + 60 * at + ({ late: -200, ahead: 4e7 }[kind] ?? 0);
      const cells = {
        id: `k${at}`,
        t,
        x: kind === 'bad' ? 'oops' : at,
        town: `t${town}`,
        y: label ? `c${label}` : '',
        new: 7,
      };
      if (kind === 'header') header = ['id,t,x,town,y', 'y,id,new,t,town,x', 'id,t,x,y'][town % 3];
      const row = header.split(',').map((name) => cells[name]) + (kind === 'longer' ? ',9' : '');
      return { before, line: { header, label: `k${town},c${label}` }[kind] ?? row };
    });
    const textOf = (part) => part.map(({ line }) => `${line}\n`).join('');
    const start = 'id,t,x,town,y\na,1699999000,1,t0,c1\nb,1699999060,2,t1,\n';
    const whole = contentsOf(await live(start + textOf(sent), options));
    expect(contentsOf(await live(start + textOf(sent), { ...options, step: 7 }))).toEqual(whole);
    const at = stopAt % sent.length;
    const first = await live(start + textOf(sent.slice(0, at)), options);
    const rest = (repeatsHeader ? `\ufeff${sent[at].before}\n` : '') + textOf(sent.slice(at));
    expect(contentsOf(first, await resumed(first, rest, options))).toEqual(whole);
  });
  await fc.assert(property, { seed: 1, numRuns: 40 });
});

test.each([
  ['nothing', '', []],
  ['JSON Lines', '{"b":4,"a":3}\n', [3, 4]],
  ['semicolons', 'b;a\n4;3\n', [3, 4]],
])('a stream of CSV may go on with %s', async (_, rest, features) => {
  reader();
  expect(await resumed(await live('a,b,y\n1,1,p\n2,2,q\n'), rest)).toMatchObject({ features, skipped: [] });
});

test('a stop ends the input without its unfinished line, and keeps the lines of an unfinished warm-up', async () => {
  reader();
  async function stopAfter(text, request) {
    const pipe = new PassThrough();
    const stopping = new AbortController();
    const early = [];
    pipe.write(text);
    const onEarlyLines = (bytes) => {
      early.push(bytes);
      if (String(bytes).includes('k2')) stopping.abort();
    };
    const stream = await readLive(pipe, {
      name: 'pipe',
      options: { id: 'id' },
      stop: stopping.signal,
      onEarlyLines,
      ...request,
    });
    return { stream, early: Buffer.concat(early) };
  }
  const text = 'id,x,y\nk1,1,p\nk2,2,q\nk3,3,fra';
  expect((await joined((await stopAfter(text, { warmup: 2 })).stream)).ids).toEqual(['k1', 'k2']);
  const { stream, early: earlierLines } = await stopAfter(text, { warmup: 3 });
  expect([stream, String(earlierLines)]).toEqual([undefined, 'id,x,y\nk1,1,p\nk2,2,q\n']);
  for (const rest of ['k3,3,p\n', 'id,x,y\nk3,3,p\n', 'id,x,y\nk2,2,q\nk3,3,p\n']) {
    const request = { name: 'pipe', options: { id: 'id' }, warmup: 3, earlierLines };
    expect(await joined(await readLive(cut(rest, 5), request))).toMatchObject({
      features: [1, 2, 3],
      warmupIsWhole: true,
    });
  }
});

describeWith(shared('inputs'), 'small streams that change', () => {
  const input = (name) => readFileSync(shared('inputs', name));

  test.each([
    ['one-future-time.csv', { time: 'created' }],
    ['one-second-late.csv', { time: 'created' }],
    ['added-column.csv', {}],
    ['label-lines.jsonl', { id: 'order' }],
  ])('%s gives 200 rows', async (name, flags) => {
    reader();
    const { labels, skipped, times } = await live(input(name), { warmup: 20, ...flags });
    expect([labels.length, skipped]).toEqual([200, []]);
    expect(times).toEqual(times.toSorted((a, b) => a - b));
    expect(times.every((time) => time - times[0] < YEAR / 2)).toBe(true);
  });

  test('the frauds after a warm-up without any are rows of a new class', async () => {
    reader();
    const { schema, labels } = await live(input('class-after-warmup.csv'), { warmup: 100 });
    expect([schema.classes, labels.filter((label) => label === 1).length]).toEqual([['paid', 'fraud'], 73]);
  });
});
