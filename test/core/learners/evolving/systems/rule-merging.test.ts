import { expect, test } from 'vitest';
import { mergeRuleBases, similarity } from '../../../../../src/core/learners/evolving/systems/rule-merging.js';
import { flatRule, lineBase, near } from '../support.js';

const OPTIONS = { dominantRules: 1, leastSupport: 0.05, similarity: 0.9, reunite: true };
const sloped = (centre, slope, parts = {}) => flatRule(centre, 0, { weights: [0, slope, 1, -slope], ...parts });

/** A partition whose rules each come as [rule, rows won in this batch, place before it]. */
const partition = (accuracy, ...entries) => ({
  base: lineBase(...entries.map(([rule]) => rule)),
  accuracy,
  gained: entries.map(([, gained]) => gained),
  origins: entries.map(([, , origin = -1]) => origin),
});
const merged = (parts, options = {}) => mergeRuleBases(parts, { ...OPTIONS, ...options }, {}).rules;
const centres = (rules) => rules.map(({ centre }) => centre[0]);

test('hyperplanes at 45 degrees have a similarity of three quarters', () => {
  expect(similarity(sloped(0, 0), sloped(0, 1), lineBase())).toBeCloseTo(0.75, 9);
});

test('a dominant rule absorbs a like one, in proportion to the rows that each won', () => {
  const [rule, ...others] = merged([
    partition(0.8, [sloped(4, 1.2, { support: 100, precision: [5] }), 100]),
    partition(0.9, [sloped(0, 1, { support: 300 }), 300]),
  ]);
  expect(others).toEqual([]);
  expect([...rule.centre, ...rule.precision, rule.weights[1], rule.support]).toEqual(near([1, 2, 1.05, 400]));
  expect(rule.logVolume).toBeCloseTo(-Math.log(2) / 2, 9);
});

test('an unlike rule from a less accurate partition is dropped', () => {
  expect(centres(merged([partition(0.8, [sloped(4, -1), 300]), partition(0.9, [sloped(0, 1), 100])]))).toEqual([0]);
});

test("the partitions' copies of a rule become one, and its old support counts once", () => {
  const parts = [1, 3].map((centre) => partition(0.9, [sloped(centre, 1, { support: 1100 }), 100, 0]));
  expect(merged(parts, { dominantRules: 5 })).toMatchObject([{ centre: Float64Array.of(2), support: 1200 }]);
  expect(merged(parts, { dominantRules: 5, reunite: false })).toHaveLength(2);
});

test('a rule with little support goes, unless it had much before this batch', () => {
  const part = partition(
    0.9,
    [sloped(0, 1, { support: 98 }), 98],
    [sloped(1, 1, { support: 2 }), 2],
    [sloped(2, 1, { support: 500 }), 0, 0],
  );
  expect(centres(merged([part], { dominantRules: 5 }))).toEqual([0, 2]);
});
