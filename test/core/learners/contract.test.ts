import { describe, expect, test, vi } from 'vitest';
import { PROPERTIES, SNAPSHOT_PROPERTY } from '../../../src/core/contract/properties.js';
import { driftingStream } from '../../../src/core/contract/streams.js';
import { trace } from '../../../src/core/contract/trace.js';
import { LEARNERS } from '../../../src/core/learners/registry.js';
import { resolveOptions } from '../../../src/core/settings/options.js';
import { andThen } from '../../../src/core/task.js';
import { hostTemporarily } from '../../../src/engines/host/temporary.js';

const HOSTED = ['wescatternet', 'scatternet', 'linear', 'boost', 'naive-bayes'];

/** Every other property applies to every built-in learner. */
function maySkip({ name, tasks = [], residents = [] }, property) {
  if (property.name.startsWith('a late category') && ['scargc', 'amanda'].includes(name)) return true;
  if (property.name.startsWith('a late')) return name === 'majority';
  if (property.name.startsWith('other workers')) return tasks.length + residents.length === 0;
  return property.name.includes('on the hosts') && !HOSTED.includes(name);
}

for (const definition of LEARNERS) {
  const small = definition.options.members ? { members: 5 } : {};
  const subject = (given = {}) => ({
    definition,
    options: resolveOptions(definition.name, definition.options, { ...small, ...given }),
    hostStream: hostTemporarily,
  });

  describe(definition.name, () => {
    for (const property of PROPERTIES) {
      test(property.name, async ({ skip }) => {
        const whySkipped = await property.check(subject());
        if (whySkipped && maySkip(definition, property)) skip(whySkipped);
        expect(whySkipped).toBeUndefined();
      });
    }

    test('it declares that it chooses its rows if and only if it asks for some', async () => {
      let asks = false;
      await trace(subject(), driftingStream(600), {}, (learner) => ({
        predict: (batch) => learner.predict(batch),
        close: () => learner.close?.(),
        learn(batch, oracle) {
          const ask = vi.spyOn(oracle, 'ask');
          return andThen(learner.learn(batch, oracle), (diagnostics) => {
            asks ||= ask.mock.calls.length > 0;
            return diagnostics;
          });
        },
      }));
      expect(definition.choosesRows ?? false).toBe(asks);
    });

    for (const [name, { options }] of Object.entries(definition.variants ?? {})) {
      if (!options) continue;
      test(`as variant ${name}, ${SNAPSHOT_PROPERTY.name}`, async () => {
        expect(await SNAPSHOT_PROPERTY.check(subject(options))).toBeUndefined();
      });
    }
  });
}
