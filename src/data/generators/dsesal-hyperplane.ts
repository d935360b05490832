import { numericSchema } from '../../core/schema.js';
import {
  choiceOption,
  integerOption,
  numberOption,
  type OptionValues,
  withDefaults,
} from '../../core/settings/options.js';
import { countBelow } from '../../core/support/arrays.js';
import { UserError } from '../../core/support/errors.js';
import type { Random } from '../../core/support/random.js';
import { COMMON_OPTIONS, type Concept, classNames, defineFamily, moving } from './family.js';

const REFERENCE_POINTS = 2000;
const ROWS_PER_THRESHOLD_UPDATE = 100;
const PAPER_NAME = /^c(\d+)-i(\d+)([km]?)-d(\d+)-p(\d+)-n(\d+)-t([\d.]+)-h([\d.]+)$/i;

/** The parameters in one of the paper's names, such as c2-I50k-d10-p5-N1000-t0.1-h0.2. Undefined for any other text. */
export function parsePaperName(name: string): OptionValues | undefined {
  const match = PAPER_NAME.exec(name);
  if (!match) return undefined;
  const [, classes, count, unit, features, drifting, period, change, reversal] = match;
  const rows = Number(count) * ({ k: 1e3, m: 1e6 }[unit.toLowerCase()] ?? 1);
  return { classes, rows, features, drifting, period, change, reversal };
}

/** Uniform on (0, 1], since equation (16) divides by it. */
const drawValue = (random: Random): number => Math.fround(1 - random.uniform());
const term = (value: number): number => 1 / (value + value * value);

/** The levels of equation (16) that cut the reference points into classes of equal size. */
function balancedThresholds(referenceTerms: Float64Array, weights: Float64Array, classes: number): Float64Array {
  const levels = new Float64Array(REFERENCE_POINTS);
  for (let point = 0, cell = 0; point < levels.length; point++) {
    for (let at = 0; at < weights.length; at++) levels[point] += weights[at] * referenceTerms[cell++];
  }
  levels.sort();
  return Float64Array.from(
    { length: classes - 1 },
    (_, at) => levels[Math.floor(((at + 1) * levels.length) / classes)],
  );
}

export const dsesalHyperplane = defineFamily({
  name: 'dsesal-hyperplane',
  summary: "The DSeSAL paper's stream, also under its names, such as c4-I50k-d10-p5-N1000-t0.1-h0.2",
  options: {
    ...withDefaults(COMMON_OPTIONS, { rows: 50_000 }),
    classes: integerOption(2, [2, 100], 'Number of classes (c)'),
    features: integerOption(10, [1, 1000], 'Number of features (d)'),
    drifting: integerOption(5, [0, 1000], 'How many of the weights move (p)'),
    period: integerOption(1000, [1, 2_000_000_000], 'Rows between two chances of turning round (N)'),
    change: numberOption(0.1, [0, 1000], 'Change of a moving weight per period (t)'),
    reversal: numberOption(0.2, [0, 1], 'Chance of turning round after a period (h)'),
    turn: choiceOption('together', ['together', 'each'], 'Whether the weights turn round together or each by itself'),
  },
  batchSize: 500,
  schema({ features, classes, drifting }) {
    if (drifting <= features) return numericSchema(features, classNames(classes));
    throw new UserError(`${drifting} of ${features} weights cannot move.`, `drifting (p) of at most ${features}`);
  },
  concept({ features, classes, drifting, period, change, reversal, turn }, _index, conceptRandom) {
    const weights = Float64Array.from({ length: features }, () => conceptRandom.uniform());
    const steps = Float64Array.from({ length: drifting }, () => (conceptRandom.below(2) ? change : -change) / period);
    const referenceTerms = Float64Array.from({ length: REFERENCE_POINTS * features }, () =>
      term(drawValue(conceptRandom)),
    );
    let thresholds = balancedThresholds(referenceTerms, weights, classes);
    let drawn = 0;
    const turnRound = (): void => {
      const all = conceptRandom.uniform() < reversal;
      for (let at = 0; at < drifting; at++)
        if (turn === 'each' ? conceptRandom.uniform() < reversal : all) steps[at] *= -1;
    };
    const draw: Concept = (values, random) => {
      let level = 0;
      for (let at = 0; at < features; at++) {
        values[at] = drawValue(random);
        level += weights[at] * term(values[at]);
      }
      return countBelow(thresholds, level);
    };
    return moving(draw, () => {
      for (let at = 0; at < drifting; at++) weights[at] += steps[at];
      if (++drawn % period === 0) turnRound();
      if (drawn % ROWS_PER_THRESHOLD_UPDATE === 0) thresholds = balancedThresholds(referenceTerms, weights, classes);
    });
  },
});
