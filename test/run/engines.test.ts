import { expect, onTestFinished, test, vi } from 'vitest';
import { withEngines } from '../../src/run/engines.js';
import { scratchFolder } from '../support/cli.js';
import { replayByPartitions, THREADED_REFERENCES } from '../support/references.js';

test.each([1, 2, 5])('the references keep every figure on %i workers', { timeout: 120_000 }, async (workers) => {
  vi.stubEnv('WESCATTER_HOME', scratchFolder());
  onTestFinished(() => void vi.unstubAllEnvs());
  await withEngines({ workers }, async (engines) => {
    for (const name of THREADED_REFERENCES) {
      const { differences, parallelSeconds } = await replayByPartitions(name, engines);
      expect(differences, name).toEqual([]);
      expect(parallelSeconds > 0, name).toBe(workers > 1);
    }
  });
});
