import { numericSchema } from '../../core/schema.js';
import { integerOption, numberOption } from '../../core/settings/options.js';
import { indices } from '../../core/support/arrays.js';
import type { Random } from '../../core/support/random.js';
import { COMMON_OPTIONS, classNames, defineFamily } from './family.js';

const SEGMENTS = 7;
/** The lit segments of 0 to 9: top, upper left, upper right, middle, lower left, lower right and bottom. */
const DIGITS = [
  '1110111',
  '0010010',
  '1011101',
  '1011011',
  '0111010',
  '1101011',
  '1101111',
  '1010010',
  '1111111',
  '1111011',
].map((lit) => Uint8Array.from(lit, Number));

/** For each segment, and then each irrelevant feature, its column once `moved` segments have swapped places. */
function columnsAfterSwaps(features: number, moved: number, random: Random): Uint32Array {
  const columns = indices(features);
  for (const segment of random.shuffle(indices(SEGMENTS)).subarray(0, moved)) {
    const other = (segment + 1 + random.below(features - 1)) % features;
    [columns[segment], columns[other]] = [columns[other], columns[segment]];
  }
  return columns;
}

/** Breiman, Friedman, Olshen and Stone (1984). With the default `flip`, no learner can be right over 74% of the time. */
export const led = defineFamily({
  name: 'led',
  summary: 'Which digit does a faulty seven-segment display show?',
  options: {
    ...COMMON_OPTIONS,
    flip: numberOption(0.1, [0, 1], 'Chance that a segment is inverted'),
    irrelevant: integerOption(17, [0, 1000], 'Further features that are random bits'),
    drifting: integerOption(SEGMENTS, [1, SEGMENTS], 'Segments that a new concept swaps with another feature'),
  },
  schema: ({ irrelevant }) => numericSchema(SEGMENTS + irrelevant, classNames(DIGITS.length)),
  concept({ flip, irrelevant, drifting }, index, conceptRandom) {
    const columns = columnsAfterSwaps(SEGMENTS + irrelevant, index === 0 ? 0 : drifting, conceptRandom);
    return (values, random) => {
      const digit = random.below(DIGITS.length);
      for (let at = 0; at < SEGMENTS; at++) values[columns[at]] = DIGITS[digit][at] ^ +(random.uniform() < flip);
      for (let at = SEGMENTS; at < columns.length; at++) values[columns[at]] = random.below(2);
      return digit;
    };
  },
});
