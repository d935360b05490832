import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { workspace } from '../support/cli.js';
import { constantLearner, csvRows, smallGrid } from '../support/runs.js';

const learners = [{ name: 'linear' }, { name: 'majority' }];
const results = await Promise.all([0.1, 0.25].map((labels) => smallGrid({ learners, set: { labels } })));

function withResults() {
  const space = workspace();
  const files = results.map((result, at) => space.write(`${at}.json`, JSON.stringify(result)));
  return { ...space, report: (...flags) => space.run(['report', ...files, ...flags]) };
}

test('separate results join into one table, in the chosen metric', async () => {
  const { stdout } = await withResults().report('--table', 'overview', '--metric', 'kappa');
  const kappa = (100 * results[1].runs[0].summary.kappa).toFixed(2);
  expect(stdout).toContain('| Labels | linear | majority |');
  expect(stdout).toContain(`| 25% | **${kappa}** |`);
});

test('the trivial rates stand beside an overview of accuracy', async () => {
  const { stdout } = await withResults().report('--table', 'overview');
  const { majority, noChange } = results[1].runs[0].summary;
  expect(stdout).toContain('| linear | majority | Majority rate | No change rate |');
  expect(stdout).toContain(`| ${(100 * majority).toFixed(2)} | ${(100 * noChange).toFixed(2)} |\n`);
});

test("a file's name chooses the format, and a folder takes every chart", async () => {
  const { report, folder } = withResults();
  await report('--chart', 'sweep', '--x', 'labels', '--y', 'macro-f1', '--out', 'figure.svg');
  const figure = readFileSync(join(folder, 'figure.svg'), 'utf8');
  for (const text of ['>Macro-F1 (%)<', '>Labels (%)<', '>10<', '>25<']) expect(figure).toContain(text);
  await report('--format', 'pdf', '--chart', 'sweep,windows', '--out', 'charts');
  expect(readdirSync(join(folder, 'charts')).sort()).toEqual([
    'sweep-accuracy-by-labels-sea-rows-1200.pdf',
    'windows-accuracy-sea-rows-1200-labels-10.pdf',
    'windows-accuracy-sea-rows-1200-labels-25.pdf',
  ]);
});

test('--where narrows a report to one figure, which a name that ends in .pdf takes', async () => {
  const { report, folder } = withResults();
  const { stderr } = await report(
    '--chart',
    'confusion',
    '--where',
    'labels=25%',
    '--where',
    'learner=linear',
    '--out',
    'fig.pdf',
  );
  expect(readFileSync(join(folder, 'fig.pdf'), 'latin1')).toMatch(/^%PDF/);
  expect(stderr).toMatch(/For the caption: .*Generated stream/);
});

test('a kind of file that cannot be written is refused, and makes no folder', async () => {
  const { report, folder } = withResults();
  const { code, stderr } = await report('--chart', 'sweep', '--out', 'fig.png');
  expect([code, existsSync(join(folder, 'fig.png'))]).toEqual([2, false]);
  expect(stderr).toMatch(/\.png is not a format.*\n.*\.pdf/);
});

test.each(['test/fixtures/formats/0.1.0/result.json', 'results/reference/protocol.json'])(
  '%s, which 0.1.0 made, gives every table and chart that it had there',
  async (path) => {
    const { run, folder } = workspace();
    const flags = ['--table', 'results,overview,metrics,classes,runs,batches', '--chart', 'bars,sweep,accuracy'];
    expect((await run(['report', resolve(path), ...flags, '--out', 'old.html'])).code).toBe(0);
    const page = readFileSync(join(folder, 'old.html'), 'utf8');
    const [{ summary }] = JSON.parse(readFileSync(path, 'utf8')).runs;
    expect(page.match(/<section id="(table|chart)-/g)).toHaveLength(9);
    expect(page).toContain(`<td>${(100 * summary.accuracy).toFixed(2)}`);
  },
);

test('a grid prints its answer first, fits a screen, and says where the rest is', async () => {
  const streams = ['sea', 'rbf', 'agrawal', 'hyperplane'].map((name) => `${name}:rows=600`);
  const flags = [
    '--learners',
    'hoeffding-tree',
    '--labels',
    '10%,25%,50%',
    '--seeds',
    2,
    '--batch-size',
    200,
    '--workers',
    1,
  ];
  const { run, folder } = workspace();
  const { stdout } = await run(['compare', ...streams, ...flags]);
  expect(stdout).toMatch(/^Best accuracy over 4 streams at labels 10%: .*significant/s);
  expect(stdout).toContain('Average rank by accuracy');
  expect(stdout.split('\n').length).toBeLessThan(55);
  const [, markdown] = / are in\s(\S+\.md)/.exec(stdout);
  expect(readFileSync(join(folder, markdown), 'utf8')).toContain('## Confusion matrix on sea');
});

test.each([
  ['--x gamma', /Unknown swept setting "gamma".*\n.*labels/],
  ['--table ranks', /Unknown table.*\n.*overview/],
  ['--baseline boost', /Unknown baseline/],
  ['--format svg', /\d+ files.*\n.*--out FOLDER/],
  ['--format svg --chart ranks', /No such chart/],
  ['--format csv --out a.html', /does not suit/],
  ['--reference boost', /Unknown reference/],
  ['--reference linear --baseline linear', /cannot be the baseline/],
  ['--where labels=7%', /Unknown labels "7%".*\n.*10%, 25%/],
  ['absent.json', /absent.json: no such file/],
])('%s is refused with a remedy', async (flags, message) => {
  const { code, stdout, stderr } = await withResults().report(...flags.split(' '));
  expect([code, stdout]).toEqual([2, '']);
  expect(stderr).toMatch(message);
});

test('--out never replaces the data of a result, and replaces a file that is no report only with --force', async () => {
  const { run, write, folder } = workspace();
  const [data, notes] = [csvRows(), '# My notes\n'];
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  write('d.csv', data);
  write('notes.md', notes);
  await run(['run', 'd.csv', '--learner', 'linear', '--out', 'r']);
  const report = (...flags) => run(['report', 'r', '--out', ...flags]);
  expect(await report('d.csv', '--force')).toMatchObject({ code: 2, stderr: expect.stringContaining('reads') });
  expect(await report('notes.md')).toMatchObject({ code: 2, stderr: expect.stringContaining('--force') });
  expect([read('d.csv'), read('notes.md')]).toEqual([data, notes]);
  await report('notes.md', '--force');
  expect(read('notes.md')).toContain('## Results on d.csv');
});

test.each(['md', 'csv', 'tex', 'html', 'svg', 'pdf'])('a .%s report replaces an earlier one', async (extension) => {
  const { report } = withResults();
  const flags = ['--chart', 'bars', '--out', `again.${extension}`];
  expect((await report(...flags)).code).toBe(0);
  expect((await report(...flags, '--metric', 'kappa', '--table', 'results')).code).toBe(0);
});

test("following a report's recipe gives the same report", async () => {
  const flags = ['--metric', 'kappa', '--where', 'labels=10%', '--reference', 'majority', '--title', "It's, mine"];
  const { stdout } = await withResults().report(...flags, '--table', 'overview,metrics');
  const listings = [...stdout.matchAll(/```\n(.*?)\n```/gs)].map(([, lines]) => lines);
  const { run, write } = workspace();
  for (const config of listings.slice(0, -1)) await run(['reproduce', write('study.yaml', config), '--workers', 1]);
  const words = execFileSync('sh', ['-c', `printf '%s\\n' ${listings.at(-1)}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  const again = await run(words.slice(1));
  const opening = (text) => text.split('## Other metrics')[0];
  expect(opening(again.stdout)).toBe(opening(stdout));
  expect(opening(stdout)).toContain('## Kappa');
});

test('--require holds a frozen model to a floor on fresh rows, and the result is saved either way', async () => {
  const { run, write } = workspace();
  write('d.csv', csvRows());
  await run(['run', 'd.csv', '--learner', 'linear', '--save-model', 'm']);
  const check = (floor) => run(['run', 'd.csv', '--from-model', 'm', '--labels', 0, '--require', `accuracy>=${floor}`]);
  expect((await check(0.7)).code).toBe(0);
  expect(await check(0.95)).toMatchObject({
    code: 3,
    stderr: expect.stringMatching(/Saved .*\nlinear on d.csv fails/),
  });
});

test('a folder gives the finished runs of a grid that was killed', async () => {
  const { run, write } = workspace();
  write('kills.mjs', constantLearner(0, "process.kill(process.ppid, 'SIGKILL');"));
  await run([
    'compare',
    'sea:rows=600',
    '--learners',
    'linear,./kills.mjs',
    '--no-controls',
    '--timed',
    '--workers',
    1,
  ]);
  const { code, stdout } = await run(['report', 'results', '--table', 'results']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/kills.mjs on sea.*not finished.*\n\| linear \| \d/s);
});

test('a notice from reading is said once on standard error, and is in output that is kept apart', async () => {
  const { run, write } = workspace();
  write('d.csv', `${csvRows(60)}1,1,\n`);
  const said = async (...flags) => {
    const { stdout, stderr } = await run(['run', 'd.csv', '--learner', 'majority', ...flags]);
    return [stdout, stderr].map((text) => text.match(/counts as missing/g).length);
  };
  expect([await said(), await said('--json')]).toEqual([
    [1, 1],
    [1, 1],
  ]);
});
