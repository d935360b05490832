import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { describeWith, PYTHON } from '../support/available.js';
import { BIN, workspace } from '../support/cli.js';

describeWith(PYTHON, 'the Python package', () => {
  test.each([
    ['gives a DataFrame the figures of its CSV file, with settings as they were written', 'frames'],
    ['takes arrays, sparse matrices and named streams', 'arrays'],
    ["runs a notebook's classes, and objects as their classes run on the command line", 'objects'],
    ["raises the command's errors, and ends it on an interrupt", 'errors'],
  ])(
    '%s',
    async (_what, check) => {
      const { folder, home } = workspace();
      const env = { ...process.env, PYTHONPATH: resolve('python'), WESCATTER_BIN: BIN, WESCATTER_HOME: home };
      const { stdout } = await promisify(execFile)(PYTHON, [resolve('test/plugins/client.py'), check], {
        cwd: folder,
        env,
      });
      expect(stdout).toBe('passed\n');
    },
    300_000,
  );
});
