import type { Schema } from '../../core/schema.js';
import {
  choiceOption,
  integerOption,
  numberOption,
  type OptionSchema,
  type OptionValues,
  resolveOptions,
  type ValuesOf,
} from '../../core/settings/options.js';
import { Random } from '../../core/support/random.js';
import type { RowBlock, StreamGenerator } from './generator.js';

const BLOCK_CELLS = 262_144;

/** The parameters that every generator has. */
export const COMMON_OPTIONS = {
  rows: integerOption(100_000, [1, 2_000_000_000], 'Length of the stream'),
  noise: numberOption(0, [0, 1], 'Share of the rows that get another class, chosen at random'),
  drift: choiceOption('none', ['none', 'abrupt', 'gradual'], 'How one concept gives way to the next'),
  drifts: integerOption(3, [1, 1000], 'Changes of concept, evenly spaced, unless drift is none'),
  width: numberOption(0.25, [0.0001, 1], "Length of a gradual change, as a share of one concept's rows"),
};
type Common = ValuesOf<typeof COMMON_OPTIONS>;

/** Fills `values` with the stream's row number `row` and returns its class. Rows are asked for in ascending order. */
export type Concept = (values: Float32Array, random: Random, row: number) => number;

interface Recipe<S extends OptionSchema> {
  name: string;
  summary: string;
  options: S;
  batchSize?: number;
  /** Throws when the parameters contradict each other. */
  schema(options: ValuesOf<S>): Schema;
  /** The stream's concept number `index`, from 0. `random` is its own. */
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
    const blocks = (seed: number): Iterable<RowBlock> =>
      drawBlocks(common, schema, seed, (index) => recipe.concept(options, index, new Random(seed, 'concept', index)));
    return { name, rows: common.rows, schema, batchSize: recipe.batchSize, blocks };
  };
  return { name: recipe.name, summary: recipe.summary, options: recipe.options, create };
}

/** Names that sort in the order of their numbers: 0 to 9, or c00, c01 and so on where there are more. */
export function classNames(count: number): string[] {
  return Array.from({ length: count }, (_, at) => (count <= 10 ? `${at}` : `c${String(at).padStart(2, '0')}`));
}

/** Which concept draws a row. Around a gradual change the new one's chance follows a logistic curve, as in MOA. */
function conceptAt(row: number, { rows, drift, drifts, width }: Common, random: Random): number {
  if (drift === 'none') return 0;
  const position = (row * (drifts + 1)) / rows;
  if (drift === 'abrupt') return Math.floor(position);
  const change = Math.min(drifts, Math.max(1, Math.round(position)));
  return random.uniform() < 1 / (1 + Math.exp((-4 * (position - change)) / width)) ? change : change - 1;
}

/** Noise has a random stream of its own, so that changing it leaves the features as they were. */
function* drawBlocks(options: Common, schema: Schema, seed: number, make: (index: number) => Concept) {
  const [width, classes] = [schema.features.length, schema.classes.length];
  const [random, mixing, noise] = ['rows', 'mixing', 'noise'].map((purpose) => new Random(seed, purpose));
  const concepts: (Concept | undefined)[] = new Array(options.drifts + 1).fill(undefined);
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
      const label = concept(values, random, start + at);
      labels[at] = noise.uniform() < options.noise ? (label + 1 + noise.below(classes - 1)) % classes : label;
      features.set(values, at * width);
    }
    yield { features, labels };
  }
}
