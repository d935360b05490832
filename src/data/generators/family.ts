import type { Feature, Schema } from '../../core/schema.js';
import {
  choiceOption,
  integerOption,
  numberOption,
  type OptionSchema,
  type OptionValues,
  resolveOptions,
  type ValuesOf,
} from '../../core/settings/options.js';
import { countBelow, sum } from '../../core/support/arrays.js';
import { distinct } from '../../core/support/collections.js';
import { UserError } from '../../core/support/errors.js';
import { Random } from '../../core/support/random.js';
import type { RowBlock } from '../table/table.js';
import type { StreamGenerator } from './generator.js';

const BLOCK_CELLS = 262_144;
const MOST_TRIES = 1_000_000;

/** The parameters that every generator has. */
export const COMMON_OPTIONS = {
  rows: integerOption(100_000, [1, 2_000_000_000], 'Length of the stream'),
  noise: numberOption(0, [0, 1], 'Fraction of the rows that get another class, chosen at random'),
  ratio: numberOption(
    0,
    [0, 1_000_000],
    'Rows of the first class for each row of the last; 0 leaves them as they come',
  ),
  drift: choiceOption(
    'none',
    ['none', 'abrupt', 'gradual', 'recurring'],
    'How the concept changes; recurring is abrupt with concepts=2',
  ),
  drifts: integerOption(3, [1, 1000], 'Changes of concept, evenly spaced, unless drift is none'),
  width: numberOption(0.25, [0.0001, 1], "Length of a gradual change, as a fraction of one concept's rows"),
  concepts: integerOption(0, [0, 1000], 'After this many concepts the first one recurs; 0 means never'),
};
type Common = ValuesOf<typeof COMMON_OPTIONS>;

/** Fills `values` with the stream's row number `row` and returns its class. Rows are asked for in ascending order, some repeatedly. */
export type Concept = (values: Float32Array, random: Random, row: number) => number;

/** For a concept that moves after each of its rows. A row that is drawn again, for its class, does not move it further. */
export function moving(draw: Concept, move: () => void): Concept {
  let last: number | undefined;
  return (values, random, row) => {
    if (last !== undefined && row !== last) move();
    last = row;
    return draw(values, random, row);
  };
}

interface Recipe<S extends OptionSchema> {
  name: string;
  summary: string;
  options: S;
  batchSize?: number;
  /** Throws when the parameters contradict each other. */
  schema(options: ValuesOf<S>): Schema;
  /** The stream's concept number `index`, from 0. `random` serves this concept alone. */
  concept(options: ValuesOf<S>, index: number, random: Random): Concept;
}

/** A kind of synthetic stream, before its parameters are chosen. */
export interface Family {
  name: string;
  summary: string;
  options: OptionSchema;
  create(name: string, given: OptionValues): StreamGenerator;
}

export function defineFamily<S extends typeof COMMON_OPTIONS>(recipe: Recipe<S>): Family {
  const create = (name: string, given: OptionValues): StreamGenerator => {
    const options = resolveOptions(recipe.name, recipe.options, given);
    const common = options as Common;
    const schema = recipe.schema(options);
    const cycle = common.concepts || (common.drift === 'recurring' ? 2 : Number.POSITIVE_INFINITY);
    const blocks = (seed: number): Iterable<RowBlock> =>
      drawBlocks(common, schema, seed, (index) =>
        recipe.concept(options, index % cycle, new Random(seed, 'concept', index % cycle)),
      );
    const drifts = cycle === 1 ? [] : driftRows(common);
    return { name, rows: common.rows, schema, drifts, batchSize: recipe.batchSize, blocks };
  };
  return { name: recipe.name, summary: recipe.summary, options: recipe.options, create };
}

/** Names that sort in the order of their numbers: 0 to 9, or c00, c01 and so on where there are more. */
export function classNames(count: number): string[] {
  return Array.from({ length: count }, (_, at) => (count <= 10 ? `${at}` : `c${String(at).padStart(2, '0')}`));
}

/** A nominal feature whose categories are `prefix` and a number. They sort in the order of their numbers. */
export function nominalFeature(name: string, count: number, prefix = name): Feature {
  const digits = String(count - 1).length;
  const categories = Array.from({ length: count }, (_, at) => prefix + String(at).padStart(digits, '0'));
  return { name, kind: 'nominal', categories };
}

/** Which concept draws a row. Around a gradual change the new one's chance follows a logistic curve, as in MOA. */
function conceptAt(row: number, { rows, drift, drifts, width }: Common, random: Random): number {
  if (drift === 'none') return 0;
  const position = (row * (drifts + 1)) / rows;
  if (drift !== 'gradual') return Math.floor(position);
  const change = Math.min(drifts, Math.max(1, Math.round(position)));
  return random.uniform() < 1 / (1 + Math.exp((-4 * (position - change)) / width)) ? change : change - 1;
}

/** The first row of each new concept. A gradual change starts half its width before its centre. */
function driftRows({ rows, drift, drifts, width }: Common): number[] {
  if (drift === 'none') return [];
  const lead = drift === 'gradual' ? width / 2 : 0;
  const starts = Array.from({ length: drifts }, (_, at) => Math.ceil(((at + 1 - lead) * rows) / (drifts + 1)));
  return distinct(starts).filter((row) => row < rows);
}

/** The shares of the classes fall by one factor from the first to the last. Returns their running sums. */
function runningShares(classes: number, ratio: number): Float64Array {
  const weights = Array.from({ length: classes }, (_, label) => ratio ** (-label / (classes - 1)));
  return Float64Array.from(weights, (_, label) => sum(weights.slice(0, label + 1)) / sum(weights));
}

/** Draws the row again until it has the wanted class. */
function drawOfClass(wanted: number, concept: Concept, values: Float32Array, random: Random, row: number): number {
  for (let tries = 0; tries < MOST_TRIES; tries++) if (concept(values, random, row) === wanted) return wanted;
  throw new UserError(
    `The generator's concept at row ${row + 1} almost never gives class ${wanted}, so the ratio cannot be met.`,
    'leave out ratio, or take another seed or concept',
  );
}

/** Noise has a random stream of its own, so that changing it leaves the features as they were. */
function* drawBlocks(options: Common, schema: Schema, seed: number, make: (index: number) => Concept) {
  const [width, classes] = [schema.features.length, schema.classes.length];
  const [random, mixing, noise, wishes] = ['rows', 'mixing', 'noise', 'ratio'].map(
    (purpose) => new Random(seed, purpose),
  );
  const concepts: (Concept | undefined)[] = new Array(options.drifts + 1).fill(undefined);
  const shares = options.ratio > 0 ? runningShares(classes, options.ratio) : undefined;
  const values = new Float32Array(width);
  const blockRows = Math.ceil(BLOCK_CELLS / width);
  for (let start = 0; start < options.rows; start += blockRows) {
    const labels = new Int16Array(Math.min(blockRows, options.rows - start));
    const features = new Float32Array(labels.length * width);
    for (let at = 0; at < labels.length; at++) {
      const index = conceptAt(start + at, options, mixing);
      const concept = concepts[index] ?? make(index);
      concepts[index] = concept;
      if (index >= 2) concepts[index - 2] = undefined;
      const label = shares
        ? drawOfClass(countBelow(shares, wishes.uniform()), concept, values, random, start + at)
        : concept(values, random, start + at);
      labels[at] = noise.uniform() < options.noise ? (label + 1 + noise.below(classes - 1)) % classes : label;
      features.set(values, at * width);
    }
    yield { features, labels };
  }
}
