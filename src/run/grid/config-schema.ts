import { z } from 'zod';
import { sameName } from '../../core/metrics/catalogue.js';
import { optionValue, viewFields } from '../../store/result-schema.js';
import { MOST_SEEDS } from './request.js';

export const CONFIG_FORMAT = 1;

/** YAML reads `target: 3` as a number, and nobody means it differently from "3". */
const text = z.union([z.string(), z.number()], { error: 'Expected text' }).transform(String);
const settings = z.record(z.string(), optionValue);

/** One value stands for a list of one. */
function list<T extends z.ZodType>(item: T) {
  return z.preprocess((value) => (value === undefined || Array.isArray(value) ? value : [value]), z.array(item).min(1));
}

/** A bare name stands for a mapping with nothing but that name. */
function named<S extends z.ZodRawShape>(key: string, shape: S) {
  return z.preprocess((value) => (typeof value === 'string' ? { [key]: value } : value), z.strictObject(shape));
}

const STREAM_FIELDS = {
  source: z.string(),
  target: text.optional(),
  ignore: list(text).optional(),
  nominal: list(text).optional(),
  missing: list(text).optional(),
  unlabelled: list(text).optional(),
  negative: text.optional(),
  header: z.boolean().optional(),
  delimiter: z.string().optional(),
  encoding: z.string().optional(),
  limit: z.int().min(1).optional(),
  shuffle: z.boolean().optional(),
};

const LEARNER_FIELDS = {
  name: z.string(),
  alias: text.optional(),
  variant: z.string().optional(),
  set: settings.optional(),
};

/** The keys are those of the command line's flags. */
const CONFIG_FIELDS = {
  format: z.literal(CONFIG_FORMAT).optional(),
  streams: list(named('source', STREAM_FIELDS)),
  learners: list(named('name', LEARNER_FIELDS)),
  labels: list(text).optional(),
  setting: list(z.enum(['large', 'small'])).optional(),
  'batch-size': list(z.int().min(1)).optional(),
  set: settings.optional(),
  sweep: z.record(z.string(), list(optionValue)).optional(),
  seed: z.int32().min(0).default(1),
  seeds: z.int().min(1).max(MOST_SEEDS).optional(),
  partitions: z.int().min(1).max(4096).optional(),
  delay: z.int().min(0).optional(),
  query: z.string().optional(),
  folds: z.int().min(2).max(100).optional(),
  'same-chunk': z.boolean().optional(),
  timed: z.boolean().optional(),
  ...viewFields,
};

function isSweepable(name: string, sweep: string[]): boolean {
  return ['labels', 'batch-size', ...sweep].some((key) => sameName(key.slice(key.lastIndexOf('.') + 1), name));
}

export const configSchema = z
  .strictObject(CONFIG_FIELDS)
  .refine((config) => !(config.setting && config['batch-size']), {
    path: ['setting'],
    error: 'Give this or batch-size, not both',
  })
  .refine(({ x, sweep = {} }) => x === undefined || isSweepable(x, Object.keys(sweep)), {
    path: ['x'],
    error: 'Expected labels, batch-size or a key of sweep',
  });

export type Config = z.infer<typeof configSchema>;

/** The keys that a mapping may have, by the top-level key that it is under. */
export function validKeys(under?: PropertyKey): string[] {
  if (under === undefined) return Object.keys(CONFIG_FIELDS);
  return Object.keys(under === 'streams' ? STREAM_FIELDS : LEARNER_FIELDS);
}
