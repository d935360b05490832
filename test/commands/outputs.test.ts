// Every flag that writes a file, against every way to name an input.
import { spawnSync } from 'node:child_process';
import {
  chmodSync,
  closeSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { BIN } from '../support/cli.js';
import { constantLearner, csvRows } from '../support/runs.js';

const folder = mkdtempSync(join(tmpdir(), 'wescatter-test-'));
const at = (name) => join(folder, name);
const QUICK = ['--batch-size', '20', '--workers', '1'];

function wescatter(args, stdin = 'labels.csv') {
  const input = openSync(at(stdin), 'r');
  const options = { cwd: folder, env: { ...process.env, WESCATTER_HOME: at('home') }, encoding: 'utf8' };
  const outcome = spawnSync(process.execPath, [BIN, ...args], { ...options, stdio: [input, 'pipe', 'pipe'] });
  closeSync(input);
  return outcome;
}

function write(name, contents) {
  mkdirSync(dirname(at(name)), { recursive: true });
  writeFileSync(at(name), contents);
}

beforeAll(() => {
  for (const name of ['d.csv', 'days/1.csv', 'days/2.csv', 'labels.csv', 'mine.py', 'font.ttf'])
    write(name, csvRows(60));
  // These are refused before they are read, so their first bytes will do.
  write('d.zip', 'PK\x03\x04');
  write('pq/year=2024/part-0.parquet', 'PAR1');
  write('mine.mjs', constantLearner());
  write('home/added/adult/1', csvRows(60));
  write('home/added/adult/copy.json', JSON.stringify({ format: 1, names: ['adult.data'], rows: 60 }));
  linkSync(at('d.csv'), at('hard.csv'));
  symlinkSync(at('d.csv'), at('soft.csv'));
  const flags = ['--learner', 'majority', '--save-model', 'm.model', '--json'];
  write('result.json', wescatter(['run', 'd.csv', ...QUICK, ...flags]).stdout);
});
afterAll(() => rmSync(folder, { recursive: true }));

/** A way to name an input, the file that it reads, and how a command names it. */
const STREAMS = [
  ['a path', 'd.csv', { source: 'd.csv' }],
  ['another spelling', 'd.csv', { source: 'days/../d.csv' }],
  ['a hard link', 'd.csv', { source: 'hard.csv' }],
  ['a symbolic link', 'd.csv', { source: 'soft.csv' }],
  ['the target of a link', 'soft.csv', { source: 'd.csv' }],
  ['a member of a zip', 'd.zip', { source: 'd.zip#d.csv' }],
  ['a folder of Parquet', 'pq/year=2024/part-0.parquet', { source: 'pq' }],
  ['a folder of CSV', 'days/2.csv', { source: 'days' }],
  ['a pattern', 'days/2.csv', { source: 'days/*.csv' }],
  ['a dataset', 'home/added/adult/1', { source: 'adult' }],
  ['--labels-from', 'labels.csv', { source: 'd.csv', labelsFrom: 'labels.csv' }],
];
const OWN_LEARNERS = [
  ['a module', 'mine.mjs', { name: './mine.mjs' }],
  ['a program', 'mine.py', { name: 'exec:python3 mine.py' }],
  ['a Python class', 'mine.py', { name: 'py:mine.Learner' }],
  ['the base of a wrapper', 'mine.mjs', { name: 'self-training', options: { base: './mine.mjs' } }],
];

const streamArguments = ({ source, labelsFrom }) => [source, ...(labelsFrom ? ['--labels-from', labelsFrom] : [])];
const learnerArguments = ({ name, options }) => [
  '--learner',
  name,
  ...(options ? ['--set', `base=${options.base}`] : []),
];

function expectRefused(file, args, stdin = undefined) {
  const before = readFileSync(at(file));
  const { status, stderr } = wescatter([...args, '--force'], stdin);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/would replace .*, which this command reads/)]);
  expect(readFileSync(at(file))).toEqual(before);
}

describe.each(['--predictions', '--save-model'])('run %s never replaces', (flag) => {
  test.each(STREAMS)('%s', (_, file, stream) => expectRefused(file, ['run', ...streamArguments(stream), flag, file]));
  test.each(OWN_LEARNERS)('%s', (_, file, one) => expectRefused(file, ['run', ...learnerArguments(one), flag, file]));
  test.each(['-', '/dev/stdin'])('the file behind %s', (name) =>
    expectRefused('d.csv', ['run', name, flag, 'd.csv'], 'd.csv'),
  );
});

test.each(['days', 'days/*.csv'])('a new output that would become a part of %s is refused', (source) => {
  const { status, stderr } = wescatter(['run', source, '--predictions', 'days/3.csv', '--force']);
  expect([status, stderr]).toEqual([2, expect.stringContaining('the next run would read it as data')]);
  expect(readdirSync(at('days'))).toEqual(['1.csv', '2.csv']);
});

test('run --predictions never replaces the model that it starts from', () => {
  expectRefused('m.model', ['run', 'd.csv', '--from-model', 'm.model', '--predictions', 'm.model']);
});

describe('live --save-model never replaces', () => {
  test('the file behind standard input', () => expectRefused('d.csv', ['live', '--save-model', 'hard.csv'], 'd.csv'));
  test.each(OWN_LEARNERS)('%s', (_, file, one) =>
    expectRefused(file, ['live', ...learnerArguments(one), '--save-model', file]),
  );
});

describe('report --out never replaces', () => {
  /** A report's name must end in that of a format, so a link leads to the file. */
  function expectReportRefused(file, args, name = 'out.csv') {
    rmSync(at(name), { force: true });
    symlinkSync(at(file), at(name));
    expectRefused(file, ['report', ...args, '--out', name]);
  }

  function resultWith(change) {
    const changed = JSON.parse(readFileSync(at('result.json'), 'utf8'));
    change(changed.runs[0]);
    write('changed.json', JSON.stringify(changed));
    return ['changed.json'];
  }

  test.each(STREAMS)("%s among a result's sources", (_, file, request) => {
    expectReportRefused(
      file,
      resultWith(({ stream }) => Object.assign(stream, { request })),
    );
  });
  test.each(OWN_LEARNERS)("%s among a result's learners", (_, file, one) => {
    expectReportRefused(
      file,
      resultWith(({ learner }) => Object.assign(learner, one)),
    );
  });
  test('the result', () => expectReportRefused('result.json', ['result.json']));
  test('the font', () => expectReportRefused('font.ttf', ['result.json', '--font', 'font.ttf']));
});

test.each([
  ['run --predictions', ['run', 'sea:rows=100', ...QUICK, '--predictions']],
  ['run --save-model', ['run', 'sea:rows=100', ...QUICK, '--save-model']],
  ['live --save-model', ['live', ...QUICK, '--warmup', '20', '--save-model']],
  ['report --out', ['report', 'result.json', '--out']],
  ['generate --out', ['generate', 'sea:rows=100', '--out']],
])('%s replaces other data only by force, then its own file without it, and keeps the permissions', (_, args) => {
  write('private.csv', 'price,sold\n1,yes\n');
  chmodSync(at('private.csv'), 0o600);
  expect(wescatter([...args, 'private.csv'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--force') });
  expect(readFileSync(at('private.csv'), 'utf8')).toBe('price,sold\n1,yes\n');
  const again = args[0] === 'live' ? ['--resume'] : [];
  expect([['--force'], again].map((more) => wescatter([...args, 'private.csv', ...more]).status)).toEqual([0, 0]);
  expect(readFileSync(at('private.csv'), 'utf8')).not.toContain('price');
  expect(statSync(at('private.csv')).mode & 0o777).toBe(0o600);
});
