import { execFileSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { BIN, workspace } from '../support/cli.js';

test("the guide's three days run, and every reviewed label is learned", () => {
  const { folder, home } = workspace();
  const blocks = [...readFileSync('docs/guide/labelling-loop.md', 'utf8').matchAll(/^```sh\n(.*?)^```/gms)];
  const script = [`wescatter() { "${process.execPath}" "${BIN}" "$@"; }`, ...blocks.map(([, text]) => text)];
  const env = { ...process.env, NODE_ENV: 'production', WESCATTER_HOME: home };
  execFileSync('bash', ['-eo', 'pipefail', '-c', script.join('\n')], { cwd: folder, env, stdio: 'pipe' });
  const read = (...path) => readFileSync(join(folder, ...path), 'utf8');
  const days = readdirSync(join(folder, 'results')).filter((name) => /^run-(tues|wednes)day.*json$/.test(name));
  expect(days.map((name) => JSON.parse(read('results', name)).runs[0].summary.labelsUsed)).toEqual([100, 100]);
  const asked = parse(read('asked.csv'), { columns: true }).filter(({ ask }) => ask === '1');
  expect(asked.length).toBeGreaterThan(80);
  expect(asked.length).toBeLessThanOrEqual(100);
});
