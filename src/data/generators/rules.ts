/** Streams whose concepts are a few fixed rules, which follow each other in turn. */
import { numericSchema } from '../../core/schema.js';
import { integerOption, type Option, withDefaults } from '../../core/settings/options.js';
import { COMMON_OPTIONS, classNames, defineFamily } from './family.js';

const firstConcept = (count: number): Option<number> =>
  integerOption(1, [1, count], 'The first concept; the others follow in turn');

const THRESHOLDS = [8, 9, 7, 9.5];

/** Street and Kim (2001). The third feature is irrelevant. */
export const sea = defineFamily({
  name: 'sea',
  summary: 'SEA concepts: is x1 + x2 above a threshold that changes?',
  options: {
    ...withDefaults(COMMON_OPTIONS, { drift: 'abrupt', noise: 0.1 }),
    concept: firstConcept(THRESHOLDS.length),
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

const CURVES = [Math.sin, (x: number): number => 0.5 + 0.3 * Math.sin(3 * Math.PI * x)];

/** SINE1 and SINE2 of Gama, Medas, Castillo and Rodrigues (2004), each followed by its reverse. */
export const sine = defineFamily({
  name: 'sine',
  summary: 'Is a point below a sine curve? The classes swap, and the curve changes',
  options: {
    ...withDefaults(COMMON_OPTIONS, { drift: 'abrupt' }),
    concept: firstConcept(2 * CURVES.length),
    irrelevant: integerOption(0, [0, 1000], 'Further features that are noise'),
  },
  schema: ({ irrelevant }) => numericSchema(2 + irrelevant, classNames(2)),
  concept({ concept }, index) {
    const rule = (concept - 1 + index) % (2 * CURVES.length);
    return (values, random) => {
      for (let at = 0; at < values.length; at++) values[at] = random.uniform();
      return Number(values[1] < CURVES[rule >> 1](values[0])) ^ (rule % 2);
    };
  },
});

const BLOCKS = {
  size: ['small', 'medium', 'large'],
  colour: ['red', 'green', 'blue'],
  shape: ['circle', 'square', 'triangle'],
};
/** Small and red; green or a circle; medium or large. */
const STAGGER_RULES: ((values: Float32Array) => boolean)[] = [
  (values) => values[0] === 0 && values[1] === 0,
  (values) => values[1] === 1 || values[2] === 0,
  (values) => values[0] > 0,
];

/** Schlimmer and Granger (1986). */
export const stagger = defineFamily({
  name: 'stagger',
  summary: "STAGGER concepts: three rules about a block's size, colour and shape",
  options: {
    ...withDefaults(COMMON_OPTIONS, { drift: 'abrupt', drifts: 2 }),
    concept: firstConcept(STAGGER_RULES.length),
  },
  schema: () => ({
    features: Object.entries(BLOCKS).map(([name, categories]) => ({ name, kind: 'nominal', categories })),
    classes: classNames(2),
  }),
  concept({ concept }, index) {
    const holds = STAGGER_RULES[(concept - 1 + index) % STAGGER_RULES.length];
    return (values, random) => {
      for (let at = 0; at < values.length; at++) values[at] = random.below(3);
      return Number(holds(values));
    };
  },
});
