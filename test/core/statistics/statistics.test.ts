import { execFileSync } from 'node:child_process';
import { beforeAll, describe, expect, test } from 'vitest';
import { holm } from '../../../src/core/statistics/holm.js';
import { criticalDifference, friedman, ranks, wilcoxon } from '../../../src/core/statistics/ranks.js';
import { confidenceHalfWidth, pairedTTest } from '../../../src/core/statistics/student.js';
import { Random } from '../../../src/core/support/random.js';
import { describeWith, PYTHON } from '../../support/available.js';

describe('worked by hand', () => {
  test("Holm's correction multiplies by the tests that are left, and never falls", () => {
    expect(holm([0.25, 0.0625, null, 0.078125, 0.75])).toEqual([0.5, 0.25, null, 0.25, 0.75]);
    expect(holm([0.75, 0.875])).toEqual([1, 1]);
  });

  test('tied values share the mean of their ranks, rounding apart', () => {
    expect(ranks([0.3, 0.1 + 0.2, 0.1, 0.9])).toEqual([2.5, 2.5, 1, 4]);
  });

  test('six differences of one sign are 2 of the 64 ways to sign them', () => {
    expect(wilcoxon([1, 2, 3, 4, 5, 6, 0])).toEqual({ statistic: 0, p: 2 / 64 });
  });

  test('figures that do not vary give no test', () => {
    expect(pairedTTest([0.1, 0.1, 0.1])).toBeNull();
    expect(pairedTTest([0.1])).toBeNull();
    expect(confidenceHalfWidth([0.1])).toBeNull();
    expect(wilcoxon([0, 0])).toBeNull();
    expect(friedman([ranks([1, 1, 1]), ranks([2, 2, 2])])).toBeNull();
  });
});

const SCIPY = `
import json, sys
import numpy as np
from scipy import stats

def wilcoxon(sample):
    signed = [value for value in sample if value != 0]
    tied = len(set(map(abs, signed))) < len(signed)
    method = "approx" if len(signed) > 50 else stats.PermutationMethod(n_resamples=np.inf) if tied else "exact"
    return stats.wilcoxon(signed, method=method)[:2]

given = json.load(sys.stdin)
json.dump({
    "t": [stats.ttest_rel(one, np.zeros(len(one)))[:2] for one in given["samples"]],
    "interval": [stats.t.ppf(0.975, len(one) - 1) * stats.sem(one) for one in given["samples"]],
    "wilcoxon": [wilcoxon(one) for one in given["samples"] + given["tied"]],
    "friedman": [stats.friedmanchisquare(*np.transpose(table))[:2] for table in given["tables"]],
    "range": [stats.studentized_range.ppf(0.95, columns, np.inf) for columns in given["columns"]],
}, sys.stdout)`;

describeWith(PYTHON, 'against SciPy', () => {
  const random = new Random(1, 'statistics');
  const list = (length, draw) => Array.from({ length }, draw);
  const samples = [2, 3, 5, 10, 30, 50, 51, 200].flatMap((size) =>
    [0, 0.2, 3].map((shift) => list(size, () => shift + random.uniform() - 0.5)),
  );
  const tied = [7, 9, 11, 90].map((size) => list(size, () => Math.floor(7 * random.uniform()) - 2));
  const tables = [3, 6, 20].flatMap((streams) =>
    [3, 8].flatMap((learners) =>
      [4, 1e6].map((levels) => list(streams, () => list(learners, () => Math.floor(levels * random.uniform())))),
    ),
  );
  const columns = [2, 3, 5, 10, 16, 40];
  let scipy: Record<string, number[][]>;

  beforeAll(() => {
    const input = JSON.stringify({ samples, tied, tables, columns });
    scipy = JSON.parse(execFileSync(PYTHON, ['-c', SCIPY], { input, encoding: 'utf8' }));
  });

  function expectNear(ours, theirs, digits = 6) {
    expect(ours.flat()).toHaveLength(theirs.flat().length);
    theirs.flat().forEach((value, at) => {
      expect(Math.abs(ours.flat()[at] - value)).toBeLessThanOrEqual(Math.abs(value) * 10 ** -digits);
    });
  }

  test('paired t-tests agree, far into the tail', () => {
    expectNear(
      samples.map(pairedTTest).map(({ t, p }) => [t, p]),
      scipy.t,
      5,
    );
  });

  test('confidence intervals agree', () => {
    expectNear(samples.map(confidenceHalfWidth), scipy.interval);
  });

  test("Wilcoxon's test agrees, with and without ties and zeros, exact and approximate", () => {
    [...samples, ...tied].map(wilcoxon).forEach(({ statistic, p }, at) => {
      expect(statistic).toBe(scipy.wilcoxon[at][0]);
      expect(p).toBeCloseTo(scipy.wilcoxon[at][1], 9);
    });
  });

  test("Friedman's test agrees, with and without ties", () => {
    expectNear(
      tables.map((table) => friedman(table.map(ranks))).map(({ statistic, p }) => [statistic, p]),
      scipy.friedman,
    );
  });

  test("Nemenyi's critical difference follows the studentised range", () => {
    const expected = columns.map(
      (count, at) => (scipy.range[at] / Math.SQRT2) * Math.sqrt((count * (count + 1)) / (6 * 7)),
    );
    expectNear(
      columns.map((count) => criticalDifference(count, 7)),
      expected,
      4,
    );
  });
});
