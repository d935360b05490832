import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildReport } from '../../src/report/build.js';
import { oneLine } from '../../src/report/model.js';
import { briefRecipe } from '../../src/report/recipe/index.js';
import { readConfig } from '../../src/run/grid/config.js';
import { runGrid } from '../../src/run/grid/run-grid.js';
import { stable, workspace } from '../support/cli.js';
import { csvRows, smallGrid } from '../support/runs.js';
import { folderWith, run as oneRun, resultOf } from './support.js';

test("a run's report ends with its version, fingerprint and settings, and a command that gives the same run", async () => {
  const { run, json, write, folder } = workspace();
  write("it's mine.csv", csvRows());
  const flags =
    '--ignore b --learner wescatternet --set gamma=2 --partitions 3 --warmup 50 --delay 20rows --labels 9/batch --batch-size 40 --seed 7 --positive no';
  const { stdout } = await run(['run', "it's mine.csv", ...flags.split(' ')]);
  const [saved, markdown] = readdirSync(join(folder, 'results'))
    .filter((name) => /\.(json|md)$/.test(name))
    .sort()
    .map((name) => readFileSync(join(folder, 'results', name), 'utf8'));
  const first = JSON.parse(saved);
  const ending = markdown.split('## How to repeat this')[1];
  for (const fact of [
    `wescatter ${first.environment.version}`,
    first.runs[0].stream.fingerprint,
    'ignore b',
    'Partitions: 3',
    'gamma=2',
  ])
    expect(ending).toContain(fact);
  const [, words] = /^Repeat it with: wescatter (.*)$/m.exec(stdout);
  expect(ending).toContain(words);
  const args = execFileSync('sh', ['-c', `printf '%s\\n' ${words}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(stable(await json(args))).toEqual(stable(first));
});

test('a report of live counts what happened to its lines, and ends with the live command', async () => {
  const { run, folder } = workspace();
  const [header, ...rows] = csvRows(60).trim().split('\n');
  const waiting = rows.slice(40).map((row, at) => `w${at},${row.replace(/\w+$/, '')}`);
  const lines = [
    `id,${header}`,
    ...rows.slice(0, 40).map((row, at) => `r${at},${row}`),
    ...waiting,
    'w19,yes',
    'w0,no',
  ];
  const input = `${lines.join('\n')}\n`;
  const reportOfLive = async (args, out) => {
    await run([...args, '--out', out], { input });
    const name = readdirSync(join(folder, out)).find((file) => file.endsWith('.md'));
    return [name, readFileSync(join(folder, out, name), 'utf8')];
  };
  const flags = '--id id --learner linear --warmup 20 --batch-size 10 --max-waiting 5';
  const [name, markdown] = await reportOfLive(['live', ...flags.split(' ')], 'first');
  // Of the 20 rows without a label, only the last 5 may wait. One of those gets its label.
  expect(markdown).toContain(
    'Labels that came on a later line: 1. Labels for which no row was waiting: 1. ' +
      'Rows given up before their label came: 15. Rows still without a label at the end: 4.',
  );
  const [, words] = /same lines on standard input, repeat it with:\s+```\nwescatter (live .*)/.exec(markdown);
  // A result's name ends in a hash of its figures.
  expect((await reportOfLive(words.split(' '), 'second'))[0]).toBe(name);
});

test.each([
  ['a name with a direction override', { learners: [{ name: 'linear', alias: 'a\u202eb' }] }],
  [
    'a sweep that only one learner follows',
    {
      learners: [{ name: 'linear', alias: 'swept' }, { name: 'linear' }],
      sweep: { 'swept.labels': [0.1, 0.5], 'swept.delay': [0, 1] },
    },
  ],
  [
    'swept settings and options',
    {
      streams: [
        { source: 'sea:rows=900', alias: 'yes: no' },
        { source: 'rbf:rows=900', limit: 600 },
      ],
      learners: [
        { name: 'wescatternet', alias: 'w' },
        { name: 'wescatternet', variant: 'no-aug' },
        { name: 'majority', options: { labels: 1 } },
      ],
      sweep: { labels: [0.1, 0.5], 'w.gamma': [0.5, 2], 'protocol.warmup': [0, 100] },
      batches: [150, 300],
    },
  ],
  [
    "each stream's default batch size, and a learner that chooses its rows",
    {
      streams: [{ source: 'sea:rows=600' }, { source: 'sea:rows=1200' }],
      learners: [{ name: 'dsesal' }, { name: 'linear' }],
      protocol: { seed: 4, query: 'margin', delay: 1 },
      batches: [],
      seeds: 2,
    },
  ],
  [
    'tuning',
    {
      learners: [{ name: 'linear' }, { name: 'wescatternet' }],
      sweep: { gamma: [0.5, 2] },
      protocol: { seed: 1, tune: 0.5 },
      batches: [100],
      seeds: 2,
    },
  ],
])("a grid's report ends with a config that gives the same runs: %s", async (_, request) => {
  const result = await smallGrid(request);
  const [{ lines }] = (await buildReport(result)).recipe.listings;
  const config = join(folderWith({ 'study.yaml': lines.map(oneLine).join('\n') }), 'study.yaml');
  const again = await runGrid(readConfig(config), { engine: { workers: 1 } });
  const sorted = ({ runs }) =>
    runs
      .map((one) =>
        JSON.stringify([one.learner, one.protocol, one.pinned, one.summary.confusion, one.stream.fingerprint]),
      )
      .sort();
  expect(sorted(again)).toEqual(sorted(result));
});

test('a config states the budgets once, and a reference overrides them', async () => {
  const learners = [{ name: 'linear' }, { name: 'majority' }, { name: 'linear', alias: 'all', options: { labels: 1 } }];
  const [{ lines }] = (await buildReport(await smallGrid({ learners, sweep: { labels: [0.1, 0.5] } }))).recipe.listings;
  expect(lines.filter((line) => line.includes('labels'))).toEqual([
    '  - { name: linear, alias: all, set: { labels: 1 } }',
    'labels: [0.1, 0.5]',
  ]);
});

test('the command repeats a run on a file and columns with odd names, with every reading option', async () => {
  const { run, json, write } = workspace();
  const rows = Array.from(
    { length: 120 },
    (_, at) => `03/${10 + Math.floor(at / 12)}/2024,${at % 7},${at % 3},${at % 5}`,
  );
  write('-d.csv', `day,-a,"b,c",x\n${rows.join('\n')}\n`);
  write('-l.csv', `label\n${rows.map((_, at) => 'pq'[at % 2]).join('\n')}\n`);
  const flags =
    '--learner linear --labels-from=-l.csv --classes p,q,r --numeric=-a --ignore b\\,c --time day --time-format MM/dd/yyyy --sort --no-shuffle --label-deadline 2d';
  const args = ['run', './-d.csv', ...flags.split(' ')];
  const [, words] = /^Repeat it with: wescatter (.*)$/m.exec((await run(args)).stdout);
  const again = execFileSync('sh', ['-c', `printf '%s\\n' ${words}`], { encoding: 'utf8' })
    .trim()
    .split('\n');
  expect(stable(await json(again))).toEqual(stable(await json(args)));
});

test("a grid's verify command names the user's base, detector and query again", () => {
  const runs = ['./a.mjs(x=1)', 'adwin'].map((detector) =>
    oneRun({
      learner: { name: 'reset-on-drift', options: { base: 'py:a.B', detector } },
      protocol: { query: './q.mjs' },
    }),
  );
  expect(briefRecipe(resultOf(runs), { json: 'r.json', markdown: 'r.md' }).listings[0].lines).toEqual([
    "wescatter verify r.json --learner py:a.B --learner './a.mjs(x=1)' --learner ./q.mjs",
  ]);
});
