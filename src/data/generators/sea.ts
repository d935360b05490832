import { numericSchema } from '../../core/schema.js';
import { integerOption, withDefaults } from '../../core/settings/options.js';
import { COMMON_OPTIONS, classNames, defineFamily } from './family.js';

const THRESHOLDS = [8, 9, 7, 9.5];

/** Street and Kim (2001). The third feature is irrelevant. */
export const sea = defineFamily({
  name: 'sea',
  summary: 'SEA concepts: is x1 + x2 above a threshold that changes?',
  options: {
    ...withDefaults(COMMON_OPTIONS, { drift: 'abrupt', noise: 0.1 }),
    concept: integerOption(1, [1, THRESHOLDS.length], 'The first concept; the others follow in turn'),
  },
  schema: () => numericSchema(3, classNames(2)),
  concept({ concept }, index) {
    const threshold = THRESHOLDS[(concept - 1 + index) % THRESHOLDS.length];
    return (values, random) => {
      for (let at = 0; at < values.length; at++) values[at] = 10 * random.uniform();
      return values[0] + values[1] > threshold ? 1 : 0;
    };
  },
});
