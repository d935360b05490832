import { expect } from 'vitest';
import { evolvingLearners } from '../../../../src/core/learners/evolving/index.js';
import { newRuleBase } from '../../../../src/core/learners/evolving/rules/rule-base.js';
import { dsscn } from '../../../../src/core/learners/evolving/systems/dsscn.js';
import { evaluateInMemory } from '../../../../src/core/protocol/memory-source.js';
import { numericSchema } from '../../../../src/core/schema.js';
import { resolveOptions } from '../../../../src/core/settings/options.js';
import { Random } from '../../../../src/core/support/random.js';

export const SYSTEMS = evolvingLearners.map(({ name }) => name);
/** DSSCN's include those of every rule base. */
export const OPTIONS = resolveOptions('dsscn', dsscn.options, { decay: 0 });

export const near = (values, digits = 6) => [...values].map((value) => expect.closeTo(value, digits));

/** A rule that has won one row of class 0. `parts` may hold plain arrays. */
export function rule(parts) {
  const whole = { spread: 1, logVolume: 0, support: 1, classCounts: [1, 0], omega: [], steps: 0, age: 0, firing: 0 };
  return Object.fromEntries(
    Object.entries({ ...whole, ...parts }).map(([key, value]) => [
      key,
      Array.isArray(value) ? Float64Array.from(value) : value,
    ]),
  );
}

/** A rule over one input that answers [first, 1 - first] everywhere. */
export const flatRule = (centre, first, parts = {}) =>
  rule({ centre: [centre], precision: [1], weights: [first, 0, 1 - first, 0], omega: [1, 0, 1], ...parts });

/** Linear rules over one input, for two classes. */
export const lineBase = (...rules) => ({ ...newRuleBase({ inputs: 1, curved: 0, classes: 2 }), rules });

export const context = (options = {}) => ({
  options: { ...OPTIONS, ...options },
  random: new Random(1, 'context'),
  events: {},
  coveredDistance: () => 9,
});

/** `draw` gives a row's features and then its label, 0 or 1. */
export function streamOf(rows, draw, seed = 1) {
  const random = new Random(seed, 'evolving');
  const table = Array.from({ length: rows }, (_, row) => draw(random, row));
  return {
    schema: numericSchema(table[0].length - 1, ['a', 'b']),
    features: Float32Array.from(table.flatMap((row) => row.slice(0, -1))),
    labels: Int16Array.from(table, (row) => Number(row.at(-1))),
  };
}

/** A run in batches of 500, with the total of each event, and the state that the learner ended in. */
export async function run(name, stream, options = {}, settings = {}) {
  const definition = evolvingLearners.find((system) => system.name === name);
  const values = resolveOptions(name, definition.options, options);
  const learner = await definition.create(stream.schema, values, settings.seed ?? 1);
  const { summary, batches } = await evaluateInMemory(stream, learner, settings);
  const total = (event) => batches.reduce((times, { events }) => times + (events?.[event] ?? 0), 0);
  return { summary, batches, last: batches.at(-1), total, learner };
}
