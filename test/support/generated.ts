import { LEARNERS } from '../../src/core/learners/registry.js';
import { resolveOptions } from '../../src/core/settings/options.js';
import { concatenate } from '../../src/core/support/arrays.js';
import { findGenerator } from '../../src/data/generators/index.js';

/** A generator's whole stream, in memory. */
export function generated(name, seed = 1) {
  const generator = findGenerator(name);
  const blocks = [...generator.blocks(seed)];
  const [features, labels] = ['features', 'labels'].map((key) => concatenate(blocks.map((block) => block[key])));
  return { schema: generator.schema, features, labels };
}

/** A fresh built-in learner for a stream. */
export function learnerFor({ schema }, name, options = {}) {
  const definition = LEARNERS.find((known) => known.name === name);
  return definition.create(schema, resolveOptions(name, definition.options, options), 1);
}
