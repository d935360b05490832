import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeWith } from '../support/available.js';
import { BIN, workspace } from '../support/cli.js';

const SMALL = '--streams SEA,Agrawal --learners centroids,HT,linear,boost-all --limit 3500 --seeds 2 --workers 1';

describeWith('/usr/bin/pdflatex', 'the study page', () => {
  test('takes a small form of the study to a PDF with a table, a curve and a critical-difference diagram', () => {
    const { folder, home } = workspace();
    const blocks = [...readFileSync('docs/guide/study.md', 'utf8').matchAll(/^```sh\n(.*?)^```/gms)].map(
      ([, text]) => text,
    );
    const script = [
      `wescatter() { "${process.execPath}" "${BIN}" "$@"; }`,
      'pdflatex() { command pdflatex -halt-on-error -interaction=batchmode "$@"; }',
      ...blocks.map((block) => block.replace('reproduce study', `$& ${SMALL}`)),
      'pdftotext -layout paper.pdf',
    ];
    const env = { ...process.env, NODE_ENV: 'production', WESCATTER_HOME: home, TEXMFVAR: folder };
    execFileSync('bash', ['-ec', script.join('\n')], { cwd: folder, env, stdio: 'pipe' });
    const [text, log] = ['txt', 'log'].map((ending) => readFileSync(join(folder, 'paper', `paper.${ending}`), 'utf8'));
    expect(text).toMatch(/Table 1 has the scores, Figure 1 ranks/);
    expect(text).toMatch(/^ *Agrawal\S* +\d+\.\d\d ± \d+\.\d\d/m);
    for (const words of ['Figure 2:', 'CD = ', 'Row', 'reference']) expect(text).toContain(words);
    expect(text).toMatch(/Stream +centroids +HT +linear +boost-all/);
    expect(text).not.toContain('Warning');
    expect(log).not.toMatch(/Overfull|too large|undefined/);
  }, 240_000);
});
