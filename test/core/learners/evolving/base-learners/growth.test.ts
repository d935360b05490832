import { describe, expect, test } from 'vitest';
import { trainGClass } from '../../../../../src/core/learners/evolving/base-learners/gclass.js';
import { trainPanfis } from '../../../../../src/core/learners/evolving/base-learners/panfis.js';
import { trainPClass } from '../../../../../src/core/learners/evolving/base-learners/pclass.js';
import { context, flatRule, lineBase, OPTIONS } from '../support.js';

const row = (x, label) => ({ inputs: Float32Array.of(x), labels: Uint16Array.of(label) });
const centres = ({ rules }) => rules.map(({ centre }) => centre[0]);
const sure = lineBase(flatRule(0, 1));

describe('PANFIS', () => {
  const centresAfter = (chunk, rows = 4) =>
    centres(trainPanfis({ ...sure, rows }, chunk, { ...OPTIONS, grow: 1 }).base);

  // The error is 1.41, and a rule at x would have x / (x + 0.715) of the volume: enough from x = 1.73.
  test('adds a rule on a sure mistake far enough away', () => {
    expect(centresAfter(row(1.75, 1))).toEqual([0, 1.75]);
    expect(centresAfter(row(1.5, 1))).toEqual([0.75]);
  });

  test('adds none before it has learned two rows per term', () => {
    expect(centresAfter(row(1.75, 1), 3)).toEqual([0.875]);
  });

  test('moves the winner on a right answer, however far away', () => {
    expect(centresAfter(row(40, 0))).toEqual([20]);
  });
});

describe('pClass', () => {
  const centresAfter = (base, chunk, options = {}) => centres(trainPClass(base, chunk, context(options)));

  test('adds a rule only at a row that the winner does not cover, or on a mistake', () => {
    expect(centresAfter(sure, row(2.5, 1))).toEqual([0, 2.5]);
    expect(centresAfter(sure, row(3.5, 0))).toEqual([0, 3.5]);
    expect(centresAfter(sure, row(2.5, 0))).toEqual([1.25]);
  });

  test('adds none where the density is between that of two rules', () => {
    expect(centresAfter(lineBase(flatRule(0, 1), flatRule(10, 1)), row(4, 0))).toEqual([2, 10]);
  });

  test('adds none that would be smaller than an existing one, or past the limit', () => {
    expect(centresAfter(lineBase(flatRule(0, 1, { logVolume: 3 })), row(4, 0))).toEqual([2]);
    expect(centresAfter(sure, row(4, 0), { maxRules: 1 })).toEqual([2]);
  });

  test("gives a row between two rules to the one that holds the row's class", () => {
    const base = lineBase(flatRule(-1, 1), flatRule(1, 0, { classCounts: [0, 1] }));
    expect(centresAfter(base, row(0, 0), { maxRules: 2 })).toEqual([-0.5, 1]);
    expect(centresAfter(base, row(0, 1), { maxRules: 2 })).toEqual([-1, 0.5]);
  });
});

describe('gClass', () => {
  test('makes a new rule half as wide beside a rule of another class', () => {
    const precision = (label) => trainGClass(sure, row(4, label), context({ confidence: 1 })).rules[1].precision[0];
    expect(precision(1) / precision(0)).toBeCloseTo(4, 9);
  });

  test('skips a row only when warmed up, and when outputs and premises are both sure of its true class', () => {
    const skipped = (base, label) => trainGClass(base, row(1, label), context({ confidence: 0.9 })).rows === base.rows;
    const warm = (rule) => ({ ...lineBase(rule), rows: 20 });
    expect(skipped(warm(flatRule(0, 0.95)), 0)).toBe(true);
    expect(skipped(warm(flatRule(0, 0.95)), 1)).toBe(false);
    expect(skipped(warm(flatRule(0, 0.85)), 0)).toBe(false);
    expect(skipped(warm(flatRule(0, 0.95, { support: 10, classCounts: [8, 2] })), 0)).toBe(false);
    expect(skipped(sure, 0)).toBe(false);
  });
});
