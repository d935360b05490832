import { numericSchema } from '../../core/schema.js';
import { integerOption, numberOption, type ValuesOf, withDefaults } from '../../core/settings/options.js';
import type { Random } from '../../core/support/random.js';
import { COMMON_OPTIONS, type Concept, classNames, defineFamily, moving } from './family.js';

const OPTIONS = {
  ...withDefaults(COMMON_OPTIONS, { noise: 0.05 }),
  features: integerOption(10, [1, 10_000], 'Number of features'),
  drifting: integerOption(10, [0, 10_000], 'How many of the weights move, at most'),
  speed: numberOption(0.001, [0, 1], 'Change of a moving weight per row'),
  reversal: numberOption(0.1, [0, 1], 'Chance per row that a moving weight turns round'),
};
type Options = ValuesOf<typeof OPTIONS>;

/** Hulten, Spencer and Domingos (2001). The plane passes through the cube's centre, so the classes stay balanced. */
function rotatingPlane(
  { features, drifting, speed, reversal }: Options,
  _index: number,
  conceptRandom: Random,
): Concept {
  const weights = Float64Array.from({ length: features }, () => conceptRandom.uniform());
  const steps = new Float64Array(Math.min(drifting, features)).fill(speed);
  const draw: Concept = (values, random) => {
    let side = 0;
    for (let at = 0; at < features; at++) {
      values[at] = random.uniform();
      side += weights[at] * (values[at] - 0.5);
    }
    return side >= 0 ? 1 : 0;
  };
  return moving(draw, () => {
    for (let at = 0; at < steps.length; at++) {
      weights[at] += steps[at];
      if (conceptRandom.uniform() < reversal) steps[at] = -steps[at];
    }
  });
}

const recipe = { schema: ({ features }: Options) => numericSchema(features, classNames(2)), concept: rotatingPlane };

export const hyperplane = defineFamily({
  ...recipe,
  name: 'hyperplane',
  summary: 'Two classes on either side of a hyperplane that rotates',
  options: OPTIONS,
});

export const demo = defineFamily({
  ...recipe,
  name: 'demo',
  summary: 'The default stream: a slowly rotating hyperplane',
  options: withDefaults(OPTIONS, { rows: 200_000, speed: 0.0002 }),
  batchSize: 10_000,
});
