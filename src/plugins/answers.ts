/** What a program may answer to each message, and the checks of its answers. */
import { z } from 'zod';
import { NO_LABEL } from '../core/schema.js';
import type { NumberArray } from '../core/support/arrays.js';
import type { Message } from './messages.js';
import type { Program } from './program.js';

const optionValue = z.union([z.number(), z.boolean(), z.string()], { error: 'expected a number, a boolean or text' });
const count = z.number().nonnegative().optional();
const namedNumbers = z.record(z.string(), z.number()).optional();
const packages = z.record(z.string(), z.string()).optional();

/** A bare value stands for an option with that default. */
const declaredOption = z.preprocess(
  (value) => (typeof value === 'object' && value !== null ? value : { default: value }),
  z.strictObject({
    default: optionValue,
    help: z.string().optional(),
    type: z.enum(['integer', 'any']).optional(),
    min: z.number().optional(),
    max: z.number().optional(),
    choices: z.array(optionValue).min(1).optional(),
  }),
);
const declaredOptions = z.record(z.string().min(1), declaredOption);

function arrayOf<T extends NumberArray>(Type: new (length: number) => T, type: string): z.ZodType<T> {
  return z.custom<T>((array) => array instanceof Type, `expected an array of ${type}`);
}

const pseudoLabelling = {
  pseudoLabelsLearned: z.int().nonnegative().optional(),
  arrays: z.object({ pseudoLabels: arrayOf(Int16Array, 'int16').optional() }),
};

export const answers = {
  describe: z.object({
    type: z.literal('description'),
    variants: z.record(z.string().min(1), z.record(z.string(), optionValue)).default({}),
    options: declaredOptions.optional(),
    tuning: z.record(z.string().min(1), z.array(optionValue).min(1)).optional(),
    tokens: z.boolean().optional(),
    readsSparseRows: z.boolean().optional(),
    packages,
  }),
  declare: z.object({ options: declaredOptions }),
  start: z.object({
    type: z.literal('ready'),
    snapshot: z.boolean().optional(),
    observe: z.boolean().optional(),
    drawsAll: z.boolean().optional(),
    grow: z.boolean().optional(),
    finish: z.boolean().optional(),
    resources: z.boolean().optional(),
    tokens: z.boolean().optional(),
    update: z.boolean().optional(),
    choose: z.boolean().optional(),
    learn: z.boolean().optional(),
  }),
  verdict: z.object({
    type: z.literal('verdict'),
    at: z.int({ error: 'expected the place of the alarm, or nothing' }).nonnegative().nullish(),
    columns: z.array(z.string()).optional(),
  }),
  choose: z.object({ type: z.literal('chosen'), arrays: z.object({ rows: arrayOf(Uint32Array, 'uint32') }) }),
  bought: z.object({ type: z.literal('learned') }),
  grow: z.object({ type: z.literal('grown') }),
  finish: z.object({ type: z.literal('finished') }),
  resources: z.object({
    type: z.literal('resources'),
    files: z.array(z.string()).default([]),
    packages,
    peakBytes: count,
  }),
  predict: z.object({ type: z.literal('scores'), arrays: z.object({ scores: arrayOf(Float32Array, 'float32') }) }),
  observe: z.strictObject({ type: z.literal('observed'), ...pseudoLabelling }),
  learn: z.discriminatedUnion('type', [
    z.object({ type: z.literal('available') }),
    z.object({ type: z.literal('draw'), count: z.int().nonnegative().nullish() }),
    z.object({ type: z.literal('ask'), arrays: z.object({ rows: arrayOf(Uint32Array, 'uint32') }) }),
    z.strictObject({
      type: z.literal('learned'),
      models: count,
      rules: count,
      augmented: count,
      modelBytes: count,
      events: namedNumbers,
      figures: namedNumbers,
      notices: z.array(z.string()).optional(),
      ...pseudoLabelling,
    }),
  ]),
  snapshot: z.object({
    type: z.literal('snapshot'),
    version: z.number(),
    state: z.unknown().default(null),
    arrays: z.custom<Record<string, NumberArray>>(),
  }),
};

export type Description = z.infer<typeof answers.describe>;
export type DeclaredOption = z.infer<typeof declaredOption>;

/** Stops the program unless its answer has the expected form. */
export function expectAnswer<T>(program: Program, answer: Message, expected: z.ZodType<T>): T | Promise<never> {
  const parsed = expected.safeParse(answer);
  if (parsed.success) return parsed.data;
  const [{ path, message }] = parsed.error.issues;
  return program.reject(`gave a wrong answer (${[...path, message].join(': ')})`);
}

/** What is wrong with the scores, if anything. */
export function scoresFault(scores: Float32Array, rows: number, classes: number): string | undefined {
  if (scores.length !== rows * classes) return `gave ${scores.length} scores for ${rows} rows of ${classes} classes`;
  for (let at = 0; at < scores.length; at++) {
    if (!Number.isFinite(scores[at])) return `gave the score ${scores[at]}, which is not finite,`;
  }
  return undefined;
}

/** What is wrong with the pseudo-labels, if anything. */
export function pseudoLabelsFault(labels: Int16Array, rows: number, classes: number): string | undefined {
  if (labels.length !== rows) return `gave ${labels.length} pseudo-labels for ${rows} rows`;
  const stray = labels.find((label) => label < NO_LABEL || label >= classes);
  return stray === undefined ? undefined : `gave the pseudo-label ${stray}, which is neither a class nor -1,`;
}
