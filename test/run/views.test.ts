import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test } from 'vitest';
import { Random } from '../../src/core/support/random.js';
import { csv } from '../store/support.js';
import { stable, workspace } from '../support/cli.js';

/** Messages whose words decide the class, each from one of many senders. */
function messages(rows) {
  const random = new Random(1, 'messages');
  const words = (prefix, count) => Array.from({ length: count }, () => `${prefix}${'abcdefghijkl'[random.below(12)]}`);
  return Array.from({ length: rows }, (_, row) => {
    const kind = random.below(2) ? 'spam' : 'ham';
    const [at, known] = [row, row + random.below(40)].map((hour) => new Date(hour * 3_600_000).toISOString());
    return {
      at,
      known,
      text: [...words('word', 4), ...words(kind, 2)].join(' '),
      sender: `u${random.below(40)}`,
      kind,
    };
  });
}

describe.each(['linear', 'boost'])('%s on a stream with text', (learner) => {
  const flags = ['--learner', learner, '--text', 'text', '--batch-size', 50, '--labels', 1, '--workers', 1];
  const late = ['--time', 'at', '--label-time', 'known'];
  const scores = (text) => parse(text, { columns: true }).flatMap((line) => line.score_spam || []);

  test('learns the words from late labels, and live with a stop gives the scores of run', async () => {
    const { json, run, write, folder } = workspace();
    const rows = messages(600);
    const [whole] = (await json(['run', write('m.csv', csv(rows)), ...flags, ...late, '--predictions', 'p.csv'])).runs;
    expect(whole.summary.accuracy).toBeGreaterThan(0.9);
    expect(whole.hashed?.columns).toEqual(learner === 'linear' ? ['text'] : undefined);
    const live = async (part) =>
      scores((await run(['live', ...flags, ...late, '--save-model', 'm', '--resume'], { input: csv(part) })).stdout);
    const printed = [...(await live(rows.slice(0, 275))), ...(await live(rows.slice(275)))];
    const expected = scores(readFileSync(join(folder, 'p.csv')));
    expect(printed.slice(-expected.length)).toEqual(expected);
  });

  test('predicts and goes on from its model, and is scored on held-out rows', async () => {
    const { json, run, write } = workspace();
    const rows = messages(600).map(({ text, sender, kind }) => ({ text, sender, kind }));
    const first = await json([
      'run',
      write('a.csv', csv(rows.slice(0, 500))),
      ...flags,
      '--save-model',
      'm',
      '--folds',
      2,
    ]);
    expect(first.runs[0].summary.holdoutAccuracy).toBeGreaterThan(0.85);
    const lines = parse((await run(['predict', 'm', write('b.csv', csv(rows.slice(500)))])).stdout, { columns: true });
    expect(lines.filter(({ predicted }, at) => predicted === rows[500 + at].kind).length).toBeGreaterThan(90);
    expect((await json(['run', 'b.csv', '--from-model', 'm'])).runs[0].summary.accuracy).toBeGreaterThan(0.9);
  });
});

test("a user's query decides what a built-in learner gets, also after an interruption", async () => {
  const { json, run, write, folder } = workspace();
  write(
    'last.mjs',
    `export const create = () => ({
    choose: (batch, { candidates, allowance }) => batch.index === 5 && process.env.STOP ? process.exit(9) : candidates.slice(-allowance),
  });`,
  );
  const args = [
    'run',
    'sea:rows=400',
    '--learner',
    'arf',
    '--set',
    'members=3',
    '--query',
    './last.mjs',
    '--labels',
    0.1,
    '--batch-size',
    50,
    '--predictions',
    'p.csv',
  ];
  const unbroken = await json(args);
  const bought = parse(readFileSync(join(folder, 'p.csv')), { columns: true }).filter((line) => line.revealed === '1');
  expect(bought.slice(5).map(({ row }) => (row - 1) % 50)).toEqual(Array(7).fill([45, 46, 47, 48, 49]).flat());
  expect(unbroken.runs[0].protocol.query).toBe('./last.mjs');
  expect((await run([...args, '--checkpoint-every', 0], { env: { STOP: '1' } })).code).toBe(1);
  expect(stable(await json([...args, '--resume']))).toEqual(stable(unbroken));
});

test.each(['examples/entropy.mjs'])('the example query %s spends its budget', async (path) => {
  const args = [
    'run',
    'sea:rows=1000',
    '--learner',
    'linear',
    '--query',
    resolve(path),
    '--labels',
    0.1,
    '--batch-size',
    100,
  ];
  expect((await workspace().json(args)).runs[0].summary.labelsUsed).toBe(100);
});
