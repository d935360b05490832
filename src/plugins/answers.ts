import { z } from 'zod';
import { NO_LABEL } from '../core/schema.js';
import type { NumberArray } from '../core/support/arrays.js';

const optionValue = z.union([z.number(), z.boolean(), z.string()]);
const count = z.number().nonnegative().optional();

function arrayOf<T extends NumberArray>(Type: new (length: number) => T, type: string) {
  return z.custom<T>((array) => array instanceof Type, `expected an array of ${type}`);
}

/** What a program may answer to each message. */
export const answers = {
  describe: z.object({
    type: z.literal('description'),
    variants: z.record(z.string().min(1), z.record(z.string(), optionValue)).default({}),
  }),
  start: z.object({ type: z.literal('ready'), snapshot: z.boolean().optional() }),
  predict: z.object({ type: z.literal('scores'), arrays: z.object({ scores: arrayOf(Float32Array, 'float32') }) }),
  learn: z.discriminatedUnion('type', [
    z.object({ type: z.literal('available') }),
    z.object({ type: z.literal('draw'), count: z.int().nonnegative().nullish() }),
    z.object({ type: z.literal('ask'), arrays: z.object({ rows: arrayOf(Uint32Array, 'uint32') }) }),
    z.strictObject({
      type: z.literal('learned'),
      models: count,
      rules: count,
      augmented: count,
      events: z.record(z.string(), z.number()).optional(),
      arrays: z.object({ pseudoLabels: arrayOf(Int16Array, 'int16').optional() }),
    }),
  ]),
  snapshot: z.object({
    type: z.literal('snapshot'),
    version: z.number(),
    state: z.unknown().default(null),
    arrays: z.custom<Record<string, NumberArray>>(),
  }),
};

/** What is wrong with the scores, if anything. */
export function scoresFault(scores: Float32Array, rows: number, classes: number): string | undefined {
  if (scores.length !== rows * classes) return `gave ${scores.length} scores for ${rows} rows of ${classes} classes`;
  for (let at = 0; at < scores.length; at++) {
    if (!Number.isFinite(scores[at])) return `gave the score ${scores[at]}, which is not finite,`;
  }
  return undefined;
}

export function pseudoLabelsFault(labels: Int16Array, rows: number, classes: number): string | undefined {
  if (labels.length !== rows) return `gave ${labels.length} pseudo-labels for ${rows} rows`;
  const stray = labels.find((label) => label < NO_LABEL || label >= classes);
  return stray === undefined ? undefined : `gave the pseudo-label ${stray}, which is neither a class nor -1,`;
}
