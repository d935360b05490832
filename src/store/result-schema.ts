import { z } from 'zod';
import { CHART_KINDS, RESULT_FORMAT, type Result } from '../core/result.js';
import { UserError } from '../core/support/errors.js';

const figure = z.number().nullable();
const count = z.int().min(0);
const texts = z.array(z.string());

export const optionValue = z.union([z.number(), z.boolean(), z.string()], {
  error: 'Expected a number, a word, true or false',
});

function all<const K extends string, T>(keys: K[], type: T): Record<K, T> {
  return Object.fromEntries(keys.map((key) => [key, type])) as Record<K, T>;
}

const stream = z.object({
  ...all(['name', 'fingerprint', 'target'], z.string()),
  ...all(['rows', 'labelledRows', 'features'], count),
  ...all(['partial', 'positiveClass'], z.string().nullable()),
  kind: z.enum(['file', 'stdin', 'dataset', 'generator']),
  classes: texts,
  header: z.boolean().nullable(),
  shuffled: z.boolean(),
  request: z.object({
    source: z.string(),
    ...all(['target', 'negative', 'delimiter', 'encoding'], z.string().optional()),
    ...all(['ignore', 'nominal', 'missing', 'unlabelled'], texts.optional()),
    ...all(['header', 'shuffle'], z.boolean().optional()),
    limit: count.min(1).optional(),
  }),
});

const learner = z.object({
  ...all(['name', 'variant'], z.string()),
  ...all(['alias', 'caveat', 'hash'], z.string().optional()),
  options: z.record(z.string(), optionValue),
});

const protocol = z.object({
  ...all(['seed', 'delay', 'folds'], count),
  ...all(['batchSize', 'partitions'], count.min(1)),
  ...all(['sameChunk', 'readsHiddenLabels'], z.boolean()),
  labels: z.number().min(0).max(1),
  setting: z.enum(['large', 'small']).nullable(),
  query: z.string(),
  fromModel: z.string().optional(),
});

const summary = z.object({
  ...all(['accuracy', 'accuracyStd', 'balancedAccuracy', 'macroF1', 'gMean', 'kappa', 'kappaM', 'kappaT'], figure),
  ...all(
    ['rocAuc', 'prAuc', 'sameChunkAccuracy', 'unqueriedAccuracy', 'holdoutAccuracy', 'holdoutAccuracyStd'],
    figure,
  ),
  ...all(['majority', 'noChange', 'pseudoLabelAccuracy', 'models', 'modelsStd', 'rules'], figure),
  ...all(['rowsTested', 'batches', 'labelsUsed', 'labelsNeverArrived', 'pseudoLabels', 'augmented'], z.number()),
  recall: z.array(figure),
  support: z.array(z.number()),
  confusion: z.array(z.array(z.number())),
});

const seconds = all(['trainSeconds', 'testSeconds'], z.number());

const batch = z.object({
  ...all(['batches', 'rows', 'rowsTested', 'labels', 'pseudoLabels', 'augmented'], z.number()),
  ...all(['accuracy', 'pseudoLabelAccuracy', 'models', 'rules'], figure),
  events: z.record(z.string(), z.number()),
  timing: z.object(seconds),
});

const run = z.object({
  stream,
  learner,
  protocol,
  summary,
  batches: z.array(batch),
  timing: z.object({
    ...seconds,
    ...all(['seconds', 'parallelSeconds'], z.number()),
    contended: z.boolean().optional(),
  }),
  pinned: texts.optional(),
});

export const viewFields = {
  ...all(['title', 'metric', 'baseline', 'x', 'y'], z.string().optional()),
  charts: z.array(z.enum(CHART_KINDS)).optional(),
};

const error = z.object({ message: z.string(), remedy: z.string().optional(), exitCode: z.number() });

const result: z.ZodType<Result> = z.object({
  format: z.literal(RESULT_FORMAT),
  command: z.string(),
  environment: z.object({ ...all(['version', 'node', 'platform', 'cpu', 'engine'], z.string()), workers: z.number() }),
  runs: z.array(run).min(1),
  failures: z.array(z.object({ run: z.string(), error })).optional(),
  view: z.object(viewFields).optional(),
});

/** Refuses a stored document of a later format than `known`. */
export function checkFormat(document: unknown, known: number, path: string): void {
  const format = z.object({ format: z.number() }).safeParse(document).data?.format ?? known;
  if (format <= known) return;
  throw new UserError(
    `${path} has format ${format}, and this release reads up to format ${known}.`,
    'upgrade wescatter',
  );
}

/** Fields that this release does not know are kept. */
export function parseResult(text: string, path: string): Result {
  const refusal = (reason: string): UserError =>
    new UserError(`${path} is damaged or is no result: ${reason}.`, 'a .json file that a wescatter command saved');
  let document: unknown;
  try {
    document = JSON.parse(text);
  } catch {
    throw refusal('it is not whole JSON');
  }
  checkFormat(document, RESULT_FORMAT, path);
  const [issue] = result.safeParse(document).error?.issues ?? [];
  if (issue) throw refusal(`${z.core.toDotPath(issue.path) || 'its top'}: ${issue.message}`);
  return document as Result;
}
