import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { stable, workspace } from '../../support/cli.js';

/** A batch goes to the workers only from 100,000 values on, and these have 102,000. */
const STREAM = ['hyperplane:features=20', '--limit', 16_000, '--batch-size', 5100, '--partitions', 6, '--labels', 0.05];

for (const { name, options, tasks = [], residents = [] } of LEARNERS) {
  test.skipIf(tasks.length + residents.length === 0)(`${name} gives identical results on 1 and 4 workers`, async () => {
    const { json, folder } = workspace();
    const small = options.members ? ['--set', 'members=5'] : [];
    const run = (workers) =>
      json(['run', ...STREAM, ...small, '--learner', name, '--workers', workers, '--predictions', `${workers}.csv`]);
    const [one, four] = await Promise.all([run(1), run(4)]);
    expect(stable(four)).toEqual(stable(one));
    expect(readFileSync(join(folder, '4.csv')).equals(readFileSync(join(folder, '1.csv')))).toBe(true);
    if (residents.length === 0) expect(four.runs[0].timing.parallelSeconds).toBeGreaterThan(0);
  });
}
