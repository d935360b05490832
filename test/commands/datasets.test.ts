import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test, vi } from 'vitest';
import { workspace } from '../support/cli.js';
import { ANSWERS, mirror } from '../support/mirror.js';
import { lines } from '../support/reading.js';

/** Made-up rows in the shape of SUSY. */
const susyRows = (count) =>
  lines(count, (row) => [row % 2, ...Array.from({ length: 18 }, (_, at) => Math.sin(row + at))]);
const GZIPPED = gzipSync(susyRows(600));
const RUN = ['run', 'susy', '--learner', 'majority', '--batch-size', 50];

test('an added part is listed, used without a download, and marked in results and tables', async () => {
  const { requests } = await mirror({});
  const { run, write, folder } = workspace();
  expect((await run(['datasets', 'add', 'susy', write('head.csv', susyRows(300))])).code).toBe(0);
  expect((await run(['datasets'])).stdout).toMatch(
    /higgs +not downloaded[\s\S]*susy +partial copy, 300 of 5,000,000 rows/,
  );
  expect((await run(RUN)).stdout).toContain('partial copy: 300 of 5,000,000 rows');
  const saved = readdirSync(join(folder, 'results')).map((name) => readFileSync(join(folder, 'results', name), 'utf8'));
  expect(saved.map((text) => text.includes('partial copy'))).toEqual([true, true]);
  expect(await run(['datasets', 'fetch', 'susy', 'higgs', '--offline'])).toMatchObject({
    code: 2,
    stdout: 'susy: partial copy, 300 of 5,000,000 rows\n',
    stderr: expect.stringContaining('higgs is not on this machine'),
  });
  expect(requests).toEqual([]);
});

test('the whole rows of a download that broke off can be added, and other data cannot replace them', async () => {
  await mirror({});
  const { run, write } = workspace();
  const added = await run(['datasets', 'add', 'susy', write('SUSY.csv.gz', GZIPPED.subarray(0, GZIPPED.length / 2))]);
  expect(added.stdout).toMatch(/partial copy, \d+ of/);
  const refused = await run(['datasets', 'add', 'susy', write('other.csv', '1,2,0\n3,4,1\n')]);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringMatching(/3 columns, but the dataset has 19/)]);
  expect((await run(['datasets', 'susy'])).stdout).toContain(added.stdout.replace('susy: ', 'State: '));
});

test('a download that was killed is resumed by the next run, and cache clear keeps it unless told --all', async () => {
  const flights = gzipSync(lines(600, (row) => [...Array.from({ length: 7 }, (_, at) => Math.sin(row + at)), row % 2]));
  const { requests } = await mirror({ 'airlines.arff.gz': flights }, [ANSWERS.stallAfter(5000)]);
  const { run, start, home, json } = workspace();
  const folder = join(home, 'downloads', 'airlines');
  const { child, done } = start(['datasets', 'fetch', 'airlines']);
  const sizes = () => readdirSync(folder).map((name) => statSync(join(folder, name)).size);
  await vi.waitFor(() => expect(sizes()).toEqual([5000]), { timeout: 120_000 });
  child.kill('SIGKILL');
  await done;
  expect((await json(RUN.with(1, 'airlines'))).runs[0].stream.rows).toBe(600);
  expect(requests.at(-1)).toMatchObject({ name: 'airlines.arff.gz', from: 5000 });

  expect((await run(['cache'])).stdout).toMatch(/table +airlines +600.*\ndownload +airlines/);
  await run(['cache', 'clear']);
  expect([readdirSync(join(home, 'tables')), existsSync(folder)]).toEqual([[], true]);
  await run(['cache', 'clear', '--all']);
  expect((await run(['cache'])).stdout).toMatch(/^Nothing is stored/);
});

test('an unknown dataset lists the known ones', async () => {
  await mirror({});
  const { code, stderr } = await workspace().run(['datasets', 'fetch', 'higs']);
  expect([code, stderr]).toEqual([
    2,
    expect.stringMatching(/Unknown dataset "higs".*\n.*adult, airlines, covtype, electricity, .*hepmass, higgs/),
  ]);
});
