import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { findGenerator, GENERATORS } from '../../src/data/generators/index.js';
import { workspace } from '../support/cli.js';

test('standard output holds exactly the rows of the stream with that seed', async () => {
  const { stdout, stderr } = await workspace().run(
    'generate rbf:features=3 --rows 500 --set classes=4 --seed 7'.split(' '),
  );
  const [header, ...rows] = parse(stdout);
  const [{ features, labels }] = findGenerator('rbf:features=3,classes=4,rows=500').blocks(7);
  expect(header).toEqual(['x1', 'x2', 'x3', 'class']);
  expect(Float32Array.from(rows.flatMap((row) => row.slice(0, 3)))).toEqual(features);
  expect(Int16Array.from(rows, (row) => row[3])).toEqual(labels);
  expect(stderr).toBe('');
});

test.for([
  ['clouds.csv', 'rbf:rows=3000'],
  ['clouds.jsonl', 'rbf:rows=3000'],
  ['new/LOANS.ARFF.GZ', 'agrawal:rows=3000,concept=3,noise=0.1'],
])('a run on %s scores what a run on its generator does', async ([file, stream]) => {
  const { run, json } = workspace();
  expect((await run(['generate', stream, '--out', file])).stderr).toBe(`Saved 3,000 rows to ${file}\n`);
  const summary = async (source) => ({
    ...(await json(['run', source, '--learner', 'mv', '--batch-size', 500])).runs[0].summary,
    // Only the generator knows its drifts.
    detection: undefined,
  });
  expect(await summary(file)).toEqual(await summary(stream));
});

test('a compressed file holds the same text', async () => {
  const { run, folder } = workspace();
  await run(['generate', 'sea:rows=200', '--out', 'sea.csv.gz']);
  const { stdout } = await run(['generate', 'sea:rows=200']);
  expect(String(gunzipSync(readFileSync(join(folder, 'sea.csv.gz'))))).toBe(stdout);
});

test('without arguments it lists every generator and parameter', async () => {
  const { stdout } = await workspace().run(['generate']);
  for (const { name, options } of GENERATORS) {
    expect(stdout).toContain(`${name}: `);
    for (const key of Object.keys(options)) expect(stdout).toContain(`  ${key}=`);
  }
});

test('a reader that stops early ends it quietly', async () => {
  const { child, done } = workspace().start(['generate', 'sea', '--rows', '1e9']);
  child.stdout.once('data', () => child.stdout.destroy());
  expect(await done).toMatchObject({ code: 0, stderr: '' });
});

test.for([
  ['see --out a.csv', /Unknown generator "see".*\n.*sea, .*agrawal/],
  ['sea --set nois=0.1 --out a.csv', /Unknown option of sea "nois".*\n.*noise/],
  ['sea:noise=2 --out a.csv', /noise of sea cannot be "2".*\n.*from 0 to 1/],
  ['sea --out a.parquet', /which format.*\n.*\.csv/],
])('generate %s is refused and writes nothing', async ([call, message]) => {
  const { run, folder } = workspace();
  const { code, stderr } = await run(['generate', ...call.split(' ')]);
  expect(code).toBe(2);
  expect(stderr).toMatch(message);
  expect(readdirSync(folder)).toEqual([]);
});

test.for(['a.csv', 'a.jsonl.gz', 'a.arff'])(
  '%s is replaced if it was generated, and otherwise only by force',
  async (name) => {
    const { run, write } = workspace();
    const generate = (...args) => run(['generate', ...args, '--rows', 5, '--out', name]);
    const path = write(name, 'price,class\n1,a\n');
    expect(await generate('sea')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
    expect(readFileSync(path, 'utf8')).toBe('price,class\n1,a\n');
    expect([(await generate('rbf:features=30', '--force')).code, (await generate('agrawal')).code]).toEqual([0, 0]);
  },
);
