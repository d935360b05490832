import { readdirSync } from 'node:fs';
import { Parser } from '@oclif/core';
import { expect, test, vi } from 'vitest';
import Compare from '../../../src/commands/compare.js';
import Run from '../../../src/commands/run.js';
import { parseSetting, settingFor, settingsIn, settingValue } from '../../../src/core/settings/protocol.js';
import { readResult, runExperiment } from '../../../src/index.js';
import { buildReport } from '../../../src/report/build.js';
import { renderMarkdown } from '../../../src/report/formats/markdown.js';
import { resume, runUntil } from '../../store/support.js';
import { workspace } from '../../support/cli.js';

vi.mock('../../../src/core/settings/protocol-table.js', async (original) => {
  const [{ PROTOCOL_TABLE }, { wholeNumber }] = [
    await original(),
    await import('../../../src/core/settings/values.js'),
  ];
  const roomTemperature = {
    heading: 'Room temperature',
    help: 'A setting that only this test has',
    type: wholeNumber(0, 40),
    default: 20,
    changesFigures: true,
  };
  return { PROTOCOL_TABLE: { ...PROTOCOL_TABLE, roomTemperature } };
});

function inWorkspace() {
  const space = workspace();
  vi.stubEnv('WESCATTER_HOME', space.home);
  return space;
}

const experiment = { streams: 'sea:rows=400', learners: 'majority', 'batch-size': 100 };

test.each([Run, Compare])('a setting that is declared once is a flag of %o', async ({ flags }) => {
  const parse = async (value) => settingsIn((await Parser.parse(['--room-temperature', value], { flags })).flags);
  expect(await parse('25')).toEqual({ roomTemperature: 25 });
  await expect(parse('41')).rejects.toThrow('from 0 to 40');
});

test('it is a key of configs, and a result records and checks it', async () => {
  const { folder, write } = inWorkspace();
  const result = await runExperiment({ ...experiment, 'room-temperature': 25 }, { workers: 1, out: `${folder}/out` });
  const saved = readdirSync(`${folder}/out`).find((name) => name.endsWith('.json'));
  expect((await readResult(`${folder}/out/${saved}`)).runs[0].protocol.roomTemperature).toBe(25);
  const stored = (value) =>
    readResult(write('changed.json', JSON.stringify(result).replace('"roomTemperature":25', value)));
  await expect(stored('"roomTemperature":"warm"')).rejects.toThrow('protocol.roomTemperature');
  expect((await stored('"other":0')).runs[0].protocol.roomTemperature).toBe(20);
});

test('it can be swept, and is then an axis of the report', async () => {
  inWorkspace();
  const result = await runExperiment(
    { ...experiment, sweep: { 'protocol.room-temperature': [11, 33] } },
    { workers: 1 },
  );
  expect(renderMarkdown(await buildReport(result))).toMatch(
    /\| Room temperature +\|[\s\S]*\| +11 +\|[\s\S]*\| +33 +\|/,
  );
});

test("it is part of a checkpoint's identity", async () => {
  const { folder } = inWorkspace();
  const request = (protocol) => ({
    stream: { source: 'sea:rows=400' },
    learner: { name: 'majority' },
    protocol: { batchSize: 100, ...protocol },
    engine: { workers: 1 },
    checkpoints: { folder },
  });
  await runUntil(200, request({}));
  await expect(resume(request({ roomTemperature: 30 }))).rejects.toThrow('--room-temperature was 20 and is now 30');
});

test.each([
  ['delay', '3', { delay: 3 }, 3],
  ['delay', '2_000 Rows', { delayRows: 2000 }, '2000rows'],
  ['delay', '72h', { delaySeconds: 259_200 }, '3d'],
  ['delay', '1.5m', { delaySeconds: 90 }, '90s'],
  ['labels', '12.5%', { labels: 0.125 }, 0.125],
  ['labels', '50/batch', { labelsPerBatch: 50 }, '50/batch'],
  ['batchSize', '1w', { batchSeconds: 604_800 }, '1w'],
  ['batchSize', '1e4', { batchSize: 10_000 }, 10_000],
])('the %s "%s" is read, and written back', (key, text, fields, written) => {
  expect(parseSetting(settingFor(key), text)).toEqual(fields);
  expect(settingValue(settingFor(key), fields)).toBe(written);
});

test.each([
  ['delay', '-1'],
  ['delay', '1M'],
  ['batchSize', '0d'],
  ['labels', '50'],
  ['tune', '1'],
])('the %s "%s" is refused', (key, text) => {
  expect(() => parseSetting(settingFor(key), text)).toThrow(`cannot be "${text}"`);
});
