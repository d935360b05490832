import { numericSchema } from '../../core/schema.js';
import { integerOption, numberOption } from '../../core/settings/options.js';
import { countBelow } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import type { Random } from '../../core/support/random.js';
import { COMMON_OPTIONS, classNames, defineFamily } from './family.js';

/** Fills `vector` with a random direction of the given length. */
function randomDirection(vector: Float64Array, length: number, random: Random): Float64Array {
  let squares = Number.MIN_VALUE;
  for (let at = 0; at < vector.length; at++) {
    vector[at] = 2 * random.uniform() - 1;
    squares += vector[at] * vector[at];
  }
  const scale = length / Math.sqrt(squares);
  for (let at = 0; at < vector.length; at++) vector[at] *= scale;
  return vector;
}

/** Where a point that bounces between 0 and 1 is, given where it would be without walls. So centres need not be moved for every row. */
function bounce(position: number): number {
  return Math.abs(position - 2 * Math.round(position / 2));
}

/** Bifet and others (2009). */
export const rbf = defineFamily({
  name: 'rbf',
  summary: 'Clouds of points around centres that move through the unit cube',
  options: {
    ...COMMON_OPTIONS,
    features: integerOption(10, [1, 1000], 'Number of features'),
    classes: integerOption(2, [2, 100], 'Number of classes'),
    centres: integerOption(50, [2, 1000], 'Number of clouds, each of one class'),
    drifting: integerOption(50, [0, 1000], 'How many of the centres move, at most'),
    speed: numberOption(0.0001, [0, 1], 'Distance that a moving centre covers per row'),
  },
  schema({ features, classes, centres }) {
    if (centres >= classes) return numericSchema(features, classNames(classes));
    throw new UserError(`${centres} centres are too few for ${classes} classes.`, `centres=${classes} or more`);
  },
  concept({ features, classes, centres, drifting, speed }, _index, conceptRandom) {
    const clouds = Array.from({ length: centres }, (_, at) => ({
      start: Float64Array.from({ length: features }, () => conceptRandom.uniform()),
      velocity: randomDirection(new Float64Array(features), at < drifting ? speed : 0, conceptRandom),
      spread: conceptRandom.uniform(),
    }));
    let total = 0;
    const runningWeights = Float64Array.from(clouds, () => {
      total += conceptRandom.uniform();
      return total;
    });
    const offset = new Float64Array(features);
    return (values, random, row) => {
      const chosen = countBelow(runningWeights, total * random.uniform());
      const { start, velocity, spread } = clouds[chosen];
      randomDirection(offset, spread * random.normal(), random);
      for (let at = 0; at < features; at++) values[at] = bounce(start[at] + velocity[at] * row) + offset[at];
      return chosen % classes;
    };
  },
});
