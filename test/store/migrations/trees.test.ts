// Release 0.2.0 made the models from 2,500 synthetic rows with nominal columns and gaps, and its predictions for rows.csv.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { workspace } from '../../support/cli.js';
import { predictedText } from '../support.js';

const stored = (name) => resolve('test/store/migrations/tree-models', name);

describe.each(['hoeffding-tree', 'hoeffding-adaptive-tree', 'efdt', 'srp'])('a grown %s of release 0.2.0', (name) => {
  test('predicts as it did', async () => {
    vi.stubEnv('WESCATTER_HOME', workspace().home);
    onTestFinished(() => vi.unstubAllEnvs());
    const cells = (text) => parse(text, { cast: true }).flat();
    const roughly = (cell) => (typeof cell === 'number' ? expect.closeTo(cell, 4) : cell);
    const text = await predictedText(stored(`${name}.model`), { source: stored('rows.csv') });
    expect(cells(text)).toEqual(cells(readFileSync(stored(`${name}.csv`))).map(roughly));
  });

  test('goes on learning', async () => {
    const { json, write } = workspace();
    const [header, ...rows] = readFileSync(stored('rows.csv'), 'utf8').trim().split('\n');
    const flipped = rows.map((row) => row.replace(/big$|small$/, (kind) => (kind === 'big' ? 'small' : 'big')));
    const file = write('flipped.csv', [header, ...Array(100).fill(flipped).flat(), ''].join('\n'));
    const { runs } = await json(['run', file, '--from-model', stored(`${name}.model`), '--labels', 1, '--window', 400]);
    expect(runs[0].windows[0].accuracy).toBeLessThan(0.65);
    expect(runs[0].windows.at(-1).accuracy).toBeGreaterThan(0.75);
  });
});
