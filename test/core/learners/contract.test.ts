import { describe, test } from 'vitest';
import { PROPERTIES, SNAPSHOT_PROPERTY } from '../../../src/core/contract/properties.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { resolveOptions } from '../../../src/core/settings/options.js';

for (const definition of LEARNERS) {
  const small = definition.options.members ? { members: 5 } : {};
  const subject = (given = {}) => ({
    definition,
    options: resolveOptions(definition.name, definition.options, { ...small, ...given }),
  });
  const mustApply = async (check) => {
    const reason = await check;
    if (reason) throw new Error(reason);
  };

  describe(definition.name, () => {
    for (const property of PROPERTIES) {
      const check = () => property.check(subject());
      test(property.name, () => (property === SNAPSHOT_PROPERTY ? mustApply(check()) : check()));
    }

    for (const [name, { options }] of Object.entries(definition.variants ?? {})) {
      if (!options) continue;
      test(`as variant ${name}, ${SNAPSHOT_PROPERTY.name}`, () => mustApply(SNAPSHOT_PROPERTY.check(subject(options))));
    }
  });
}
